import { Euler, MathUtils, Matrix4, Quaternion, Vector3 } from 'three';

import type { Anchor, Body } from './body.ts';
import type { Sidecar, Triple } from './formats.ts';

/** As in the `attach` setting: along the holder's axes at rest. */
export interface EquipOptions {
  /** In the holder's own metres. */
  offset?: Triple;
  /** Degrees about Y, or about X, Y and Z in turn. */
  turn?: number | Triple;
  scale?: number;
}

export interface Mounting {
  /** From the thing that is held to the socket. */
  matrix: Matrix4;
  tip?: { socket: string; anchor: Anchor };
}

/** A hand takes a thing by its grip. Any other socket takes it by its origin. */
export function mount(
  holder: Body,
  socket: string,
  held: Sidecar,
  { offset = [0, 0, 0], turn = 0, scale = 1 }: EquipOptions,
): Mounting {
  const { palms = {} } = holder.sidecar;
  const anchor = holder.anchorOf(socket);
  const onNode = Array.isArray(anchor) ? undefined : anchor;
  const origin = onNode ? new Vector3().setFromMatrixPosition(onNode.node.matrixWorld) : new Vector3();
  const palm = Object.hasOwn(palms, socket) ? palms[socket] : undefined;
  const grip = socket.startsWith('hand_') ? held.grip : undefined;

  const [x, y, z] = (typeof turn === 'number' ? [0, turn, 0] : turn).map((angle) => MathUtils.degToRad(angle));
  const rotation = new Quaternion().setFromEuler(new Euler(x, y, z, 'ZYX'));
  if (grip && palm) rotation.multiply(new Quaternion(...palm.rotation).normalize());
  if (grip) rotation.multiply(new Quaternion(...grip.rotation).normalize().invert());
  const place = new Vector3(...offset).add(palm ? new Vector3(...palm.origin) : origin);
  const toModel = new Matrix4().compose(place, rotation, new Vector3().setScalar(scale));
  if (grip) toModel.multiply(new Matrix4().makeTranslation(new Vector3(...grip.origin).negate()));

  const matrix = new Matrix4().makeTranslation(origin.negate()).multiply(toModel).premultiply(holder.matrix);
  if (!grip || !onNode) return { matrix };
  const tip = new Vector3(...grip.tip).applyMatrix4(toModel).applyMatrix4(onNode.node.matrixWorld.clone().invert());
  return { matrix, tip: { socket: grip.tipSocket, anchor: { ...onNode, offset: tip } } };
}
