// The edit that a drag of a part amounts to.
import { Euler, MathUtils, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';

import type { Triple } from '../../../runtime/three/src/formats.ts';
import { tidy } from '../quantities.ts';
import type { Entry } from './entries.ts';
import { type HandleMode, type Pose, turnOrder } from './handles.ts';
import type { Change } from './members.ts';

export const turnOf = ({ turn }: { turn: Triple }) =>
  new Quaternion().setFromEuler(new Euler(...(turn.map((angle) => MathUtils.degToRad(angle)) as Triple), turnOrder));

const linearOf = (object: Object3D) => object.matrixWorld.clone().setPosition(0, 0, 0);

/** An edit is along the axes of the unedited model. This is what the edits above an entry do to those axes. */
export function carriageOf({ parent }: Entry, objectOf: (entry: Entry) => Object3D | undefined): Matrix4 {
  const object = parent?.role === 'part' ? objectOf(parent) : undefined;
  if (!parent || !object) return new Matrix4();
  const turned = carriageOf(parent, objectOf).multiply(new Matrix4().makeRotationFromQuaternion(turnOf(parent)));
  const unscaled = linearOf(object).multiply(new Matrix4().makeScale(...parent.scale).invert());
  const unedited = turned.invert().multiply(unscaled);
  return linearOf(object).multiply(unedited.invert());
}

export const anglesOf = (turn: Quaternion) =>
  tidy(new Vector3().setFromEuler(new Euler().setFromQuaternion(turn, turnOrder)).multiplyScalar(MathUtils.RAD2DEG), 1);

/** It goes on from what `entry` has now, which may not be what it had when the drag began. */
export function changeOf(entry: Entry, carriage: Matrix4, before: Pose, after: Pose, mode: HandleMode): Change {
  if (mode === 'scale')
    return { scale: tidy(after.scale.divide(before.scale).multiply(new Vector3(...entry.scale)), 3) };
  if (mode === 'translate') {
    const shift = after.place.sub(before.place).applyMatrix4(carriage.clone().invert());
    return { move: tidy(shift.add(new Vector3(...entry.move)), 4) };
  }
  const carried = new Quaternion();
  carriage.decompose(new Vector3(), carried, new Vector3());
  const turn = carried.clone().invert().multiply(after.turn).multiply(before.turn.invert()).multiply(carried);
  return { turn: anglesOf(turn.multiply(turnOf(entry))) };
}
