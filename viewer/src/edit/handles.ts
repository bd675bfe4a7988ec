import { type Object3D, Quaternion, Vector3 } from 'three';
import { TransformControls } from 'three/addons/controls/TransformControls.js';

import type { Viewport } from '../asset/viewport.ts';
import { button, el } from '../dom.ts';
import type { Shortcut } from '../keys.ts';

export type HandleMode = 'translate' | 'rotate' | 'scale';

export interface Pose {
  place: Vector3;
  turn: Quaternion;
  /** Its own; the others are in the world. */
  scale: Vector3;
}

export interface Grab {
  object: Object3D;
  /** Without this, it can only be moved. */
  turnsAndScales?: boolean;
  onlyUpright?: boolean;
  /** At each step of a drag. */
  moving?(): void;
  dropped(before: Pose, after: Pose, mode: HandleMode): void;
}

/** A turn is about X, then Y, then Z, all fixed, which three.js names the other way round. */
export const turnOrder = 'ZYX';

const modes: [HandleMode, caption: string, key: string][] = [
  ['translate', 'Move', 'M'],
  ['rotate', 'Turn', 'T'],
  ['scale', 'Scale', 'R'],
];

const poseOf = (object: Object3D): Pose => ({
  place: object.getWorldPosition(new Vector3()),
  turn: object.getWorldQuaternion(new Quaternion()),
  scale: object.scale.clone(),
});

/** Handles in the source's pane, to move, turn or scale one object at a time. */
export class Handles {
  readonly shortcut: Shortcut = {
    keys: modes.map(([, , key]) => key),
    does: 'Handles to move, turn, scale',
    run: (i) => this.#use(modes[i][0]),
  };
  readonly #buttons = modes.map(([mode, caption, title]) => button(caption, () => this.#use(mode), { title }));
  readonly #toolbox = el('div', { class: 'segmented toolbox', role: 'group', 'aria-label': 'Handles' }, this.#buttons);
  readonly #controls: TransformControls;
  readonly #viewport: Viewport;
  #grab?: Grab;
  #mode: HandleMode = 'translate';

  constructor(viewport: Viewport) {
    this.#viewport = viewport;
    const controls = (this.#controls = new TransformControls(viewport.cameraRig.orbit, viewport.stage.canvas));
    viewport.tools.add(controls.getHelper());
    viewport.panes[0].element.append(this.#toolbox);
    controls.addEventListener('change', () => viewport.invalidate());
    controls.addEventListener('objectChange', () => this.#grab?.moving?.());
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
      if (hasMoved) this.#grab?.dropped(before, after, controls.mode);
    });
    for (const type of ['pointerdown', 'pointermove']) viewport.element.addEventListener(type, this.#fitPane, true);
    this.attach(undefined);
  }

  get isDragging(): boolean {
    return this.#controls.dragging && this.#viewport.isGrabbed;
  }

  /** A drag that is under way is dropped. */
  attach(grab: Grab | undefined): void {
    const controls = this.#controls;
    if (this.isDragging) this.#viewport.isGrabbed = false;
    controls.dragging = false;
    this.#grab = grab;
    controls.showX = controls.showZ = !grab?.onlyUpright;
    this.#toolbox.hidden = !grab?.turnsAndScales;
    if (grab) controls.attach(grab.object);
    else controls.detach();
    this.#use(this.#mode);
  }

  dispose(): void {
    this.attach(undefined);
    for (const type of ['pointerdown', 'pointermove'])
      this.#viewport.element.removeEventListener(type, this.#fitPane, true);
    this.#toolbox.remove();
    this.#controls.getHelper().removeFromParent();
    this.#controls.dispose();
  }

  readonly #fitPane = () => {
    this.#controls.viewport = this.#viewport.areaOf(this.#viewport.panes[0]);
    this.#controls.enabled = !this.#viewport.cameraRig.isGame;
  };

  #use(mode: HandleMode): void {
    if (this.isDragging) return;
    this.#mode = mode;
    this.#controls.mode = this.#grab?.turnsAndScales ? mode : 'translate';
    this.#buttons.forEach((control, i) => (control.ariaPressed = String(modes[i][0] === mode)));
  }
}
