// Handles to drag a part by, and the edit that a drag amounts to.
import { Euler, MathUtils, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { TransformControls } from 'three/addons/controls/TransformControls.js';

import type { Triple } from '../../../runtime/three/src/formats.ts';
import type { Viewport } from '../asset/viewport.ts';
import { rounded } from '../quantities.ts';
import type { Entry } from './entries.ts';
import type { Change } from './members.ts';

export type Handles = 'translate' | 'rotate' | 'scale';

/** A turn is about X, then Y, then Z, all fixed, which three.js names the other way round. */
const order = 'ZYX';

const turnOf = ({ turn }: Entry) =>
  new Quaternion().setFromEuler(new Euler(...(turn.map((angle) => MathUtils.degToRad(angle)) as Triple), order));

const linearOf = (object: Object3D) => object.matrixWorld.clone().setPosition(0, 0, 0);

/** An edit is along the axes of the unedited model. This is what the edits above an entry do to those axes. */
function carriageOf({ parent }: Entry, objectOf: (entry: Entry) => Object3D | undefined): Matrix4 {
  const object = parent?.role === 'part' ? objectOf(parent) : undefined;
  if (!parent || !object) return new Matrix4();
  const turned = carriageOf(parent, objectOf).multiply(new Matrix4().makeRotationFromQuaternion(turnOf(parent)));
  const unscaled = linearOf(object).multiply(new Matrix4().makeScale(...parent.scale).invert());
  const unedited = turned.invert().multiply(unscaled);
  return linearOf(object).multiply(unedited.invert());
}

interface Pose {
  place: Vector3;
  turn: Quaternion;
  /** Its own; the others are in the world. */
  scale: Vector3;
}

const poseOf = (object: Object3D): Pose => ({
  place: object.getWorldPosition(new Vector3()),
  turn: object.getWorldQuaternion(new Quaternion()),
  scale: object.scale.clone(),
});

const tidy = (vector: Vector3, decimals: number) => vector.toArray().map((value) => rounded(value, decimals)) as Triple;

export class Gizmo {
  readonly #controls: TransformControls;
  readonly #viewport: Viewport;
  #target?: { entry: Entry; carriage: Matrix4 };

  constructor(viewport: Viewport, dragged: (entry: Entry, change: Change) => void) {
    this.#viewport = viewport;
    const { canvas } = viewport.stage;
    const controls = (this.#controls = new TransformControls(viewport.cameraRig.orbit, canvas));
    viewport.tools.add(controls.getHelper());
    controls.addEventListener('change', () => viewport.invalidate());
    let before: Pose;
    controls.addEventListener('mouseDown', () => {
      viewport.isGrabbed = true;
      before = poseOf(controls.object);
    });
    controls.addEventListener('mouseUp', () => {
      viewport.isGrabbed = false;
      const after = poseOf(controls.object);
      const hasMoved =
        !after.place.equals(before.place) || !after.turn.equals(before.turn) || !after.scale.equals(before.scale);
      if (this.#target && hasMoved) dragged(this.#target.entry, this.#changeBetween(before, after));
    });
    for (const type of ['pointerdown', 'pointermove']) viewport.element.addEventListener(type, this.#fitPane, true);
  }

  get handles(): Handles {
    return this.#controls.mode;
  }

  set handles(handles: Handles) {
    this.#controls.mode = handles;
  }

  /** The model must be at rest. A drag that is under way is dropped. */
  attach(entry: Entry | undefined, objectOf: (entry: Entry) => Object3D | undefined): void {
    const object = entry && objectOf(entry);
    this.#viewport.isGrabbed = this.#controls.dragging = false;
    this.#target = object && { entry, carriage: carriageOf(entry, objectOf) };
    if (object) this.#controls.attach(object);
    else this.#controls.detach();
  }

  dispose(): void {
    for (const type of ['pointerdown', 'pointermove'])
      this.#viewport.element.removeEventListener(type, this.#fitPane, true);
    this.#controls.getHelper().removeFromParent();
    this.#controls.dispose();
  }

  readonly #fitPane = () => {
    this.#controls.viewport = this.#viewport.areaOf(this.#viewport.panes[0]);
    this.#controls.enabled = !this.#viewport.cameraRig.isGame;
  };

  #changeBetween(before: Pose, after: Pose): Change {
    const { entry, carriage } = this.#target!;
    if (this.handles === 'scale')
      return { scale: tidy(after.scale.divide(before.scale).multiply(new Vector3(...entry.scale)), 3) };
    if (this.handles === 'translate') {
      const shift = after.place.sub(before.place).applyMatrix4(carriage.clone().invert());
      return { move: tidy(shift.add(new Vector3(...entry.move)), 4) };
    }
    const carried = new Quaternion();
    carriage.decompose(new Vector3(), carried, new Vector3());
    const turn = carried.clone().invert().multiply(after.turn).multiply(before.turn.invert()).multiply(carried);
    const angles = new Vector3().setFromEuler(new Euler().setFromQuaternion(turn.multiply(turnOf(entry)), order));
    return { turn: tidy(angles.multiplyScalar(MathUtils.RAD2DEG), 1) };
  }
}
