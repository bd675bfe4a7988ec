// Moves the camera by pointer and by keyboard.
import type { Shortcut } from '../keys.ts';
import type { CameraRig } from './camera-rig.ts';

/** A press that moves no further than this is a click. */
const slop_px = 4;

export interface Steered {
  cameraRig: CameraRig;
  invalidate(): void;
  /** Something else has the pointer. */
  isGrabbed: boolean;
  clicked(event: PointerEvent): void;
}

export function steerByPointer(canvas: HTMLElement, view: Steered): void {
  const pointers = new Map<number, PointerEvent>();
  let travelled_px = 0;
  const gap = (a: PointerEvent, b: PointerEvent) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    travelled_px = pointers.size > 1 ? Infinity : 0;
  };
  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    travelled_px += gap(event, last);
    if (view.isGrabbed || travelled_px <= slop_px) return;
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const other = [...pointers.values()].find((each) => each !== event);
    if (other) {
      view.cameraRig.zoom(gap(event, other) / gap(last, other) || 1);
      view.cameraRig.pan(right / 2, down / 2);
    } else if (event.shiftKey || event.buttons !== 1) view.cameraRig.pan(right, down);
    else view.cameraRig.turn(-0.4 * right, 0.4 * down);
    view.invalidate();
  };
  canvas.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travelled_px <= slop_px && event.button === 0 && !view.isGrabbed)
      view.clicked(event);
  };
  canvas.onpointercancel = (event) => void pointers.delete(event.pointerId);
  canvas.oncontextmenu = (event) => event.preventDefault();
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    view.cameraRig.zoom(Math.exp(-event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.0015 : 0.05)));
    view.invalidate();
  };
  canvas.addEventListener('wheel', onWheel, { passive: false });
}

/** Right and down, for keys in the order left, right, up, down. */
export const ways = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

export function steeringShortcuts(view: Steered): Shortcut[] {
  const arrows = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'];
  const { cameraRig } = view;
  const shortcut = (keys: string[], does: string, move: (index: number) => void): Shortcut => ({
    keys,
    does,
    run(index) {
      move(index);
      view.invalidate();
    },
  });
  return [
    shortcut(arrows, 'Orbit', (i) => cameraRig.turn(15 * ways[i][0], -10 * ways[i][1])),
    shortcut(
      arrows.map((key) => `Shift+${key}`),
      'Pan',
      (i) => cameraRig.pan(20 * ways[i][0], 20 * ways[i][1]),
    ),
    shortcut(['+', '=', '-'], 'Zoom', (i) => cameraRig.zoom(i < 2 ? Math.SQRT2 : Math.SQRT1_2)),
  ];
}
