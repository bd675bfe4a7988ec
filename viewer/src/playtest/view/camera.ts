// An RTS camera: it looks down at a point on the ground, and can pan, zoom, turn and follow.
import { MathUtils, type Object3D, PerspectiveCamera, Vector3 } from 'three';

import type { Shortcut } from '../../keys.ts';
import { halfLength, halfWidth } from '../sim/field.ts';
import { tileSize, toWorld } from './measures.ts';

const pitch_rad = MathUtils.degToRad(44);
const up = new Vector3(0, 1, 0);
const [reachX, reachZ] = [toWorld(halfLength), toWorld(halfWidth)];
/** At a zoom of 1, the whole field is in view. */
const home = { x: 0, z: -8, zoom: 1, turn_rad: 0 };
const ways = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

export class RtsCamera extends PerspectiveCamera {
  /** Until the camera is moved by hand. */
  followed?: Object3D;
  readonly shortcuts: Shortcut[];
  readonly #goal = { ...home };
  readonly #now = { ...home };
  readonly #moved: () => void;

  /** `clicked` gets a press that was no drag, in pixels from the canvas's top left. */
  constructor(canvas: HTMLCanvasElement, moved: () => void, clicked: (x: number, y: number) => void) {
    super(28, 1, 20, 5000);
    this.#moved = moved;
    const pan = (i: number) => this.#pan(ways[i][0] * 0.12, ways[i][1] * 0.12);
    this.shortcuts = [
      { keys: ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'], does: 'Pan (or drag)', run: pan },
      { keys: ['+', '=', '-'], does: 'Zoom (or scroll)', run: (i) => this.#zoomBy(i < 2 ? 1.3 : 1 / 1.3) },
      { keys: ['Q', 'E'], does: 'Turn (or right-drag)', run: (i) => this.#turnBy(((2 * i - 1) * Math.PI) / 4) },
      { keys: ['Home'], does: 'The whole field', run: () => this.#goHome() },
    ];

    let dragged_px = 0;
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = ({ pointerId }) => {
      dragged_px = 0;
      canvas.setPointerCapture(pointerId);
    };
    canvas.onpointermove = ({ buttons, movementX, movementY, pointerId }) => {
      if (!canvas.hasPointerCapture(pointerId)) return;
      dragged_px += Math.abs(movementX) + Math.abs(movementY);
      const [x, y] = [movementX / canvas.clientWidth, movementY / canvas.clientWidth];
      if (buttons & 2) this.#turnBy(-4 * x);
      else this.#pan(-x, -y / Math.sin(pitch_rad));
    };
    canvas.onclick = ({ offsetX, offsetY }) => dragged_px < 5 && clicked(offsetX, offsetY);
    const scrolled = (event: WheelEvent) => {
      event.preventDefault();
      this.#zoomBy(Math.exp(-MathUtils.clamp(event.deltaY, -100, 100) / 500));
    };
    canvas.addEventListener('wheel', scrolled, { passive: false });
  }

  follow(object: Object3D): void {
    this.followed = object;
    this.#zoomBy(Math.max(3 / this.#goal.zoom, 1));
  }

  /** Eases toward where it was sent. */
  advance(seconds: number, aspect: number): void {
    const [now, goal] = [this.#now, this.#goal];
    if (this.followed) [goal.x, goal.z] = [this.followed.position.x, this.followed.position.z];
    for (const key of ['x', 'z', 'zoom', 'turn_rad'] as const)
      now[key] = MathUtils.damp(now[key], goal[key], 14, seconds);
    const halfHeight = Math.max((reachX + 0.3 * tileSize) / aspect, reachZ + tileSize);
    const distance = halfHeight / Math.tan(MathUtils.degToRad(this.fov / 2)) / now.zoom;
    const focus = new Vector3(now.x, 14, now.z);
    this.position.setFromSphericalCoords(distance, Math.PI / 2 - pitch_rad, now.turn_rad).add(focus);
    this.lookAt(focus);
    [this.aspect, this.near, this.far] = [aspect, distance / 5, distance + 1200];
    this.updateProjectionMatrix();
  }

  /** In widths of the picture. */
  #pan(right: number, down: number): void {
    const goal = this.#goal;
    const move = new Vector3(right, 0, down)
      .multiplyScalar((2.07 * reachX) / goal.zoom)
      .applyAxisAngle(up, goal.turn_rad);
    goal.x = MathUtils.clamp(goal.x + move.x, -reachX, reachX);
    goal.z = MathUtils.clamp(goal.z + move.z, -reachZ, reachZ);
    this.followed = undefined;
    this.#moved();
  }

  #zoomBy(factor: number): void {
    this.#goal.zoom = MathUtils.clamp(this.#goal.zoom * factor, 0.75, 7);
    this.#moved();
  }

  #turnBy(angle_rad: number): void {
    this.#goal.turn_rad += angle_rad;
    this.#moved();
  }

  #goHome(): void {
    const turns = Math.round(this.#goal.turn_rad / (2 * Math.PI));
    Object.assign(this.#goal, home, { turn_rad: 2 * Math.PI * turns });
    this.followed = undefined;
    this.#moved();
  }
}
