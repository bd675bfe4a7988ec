import type { Viewport } from '../asset/viewport.ts';
import { button, el, fill } from '../dom.ts';
import type { Pin } from './tool.ts';

/** Buttons that follow points of the model, over the source's pane. */
export class Pins {
  readonly element = el('div', { class: 'pins' });
  readonly #viewport: Viewport;
  #shown: [Pin, HTMLElement][] = [];

  constructor(viewport: Viewport) {
    this.#viewport = viewport;
    viewport.panes[0].element.append(this.element);
  }

  show(pins: Pin[]): void {
    this.#shown = pins.map((pin) => [
      pin,
      button(pin.caption, () => pin.press(), {
        title: pin.name,
        'aria-label': pin.name,
        'aria-pressed': pin.isChosen,
        'data-key': pin.name,
      }),
    ]);
    fill(this.element, ...this.#shown.map(([, element]) => element));
    this.follow();
  }

  follow(): void {
    const { cameraRig } = this.#viewport;
    this.element.hidden = cameraRig.isGame;
    for (const [{ at }, element] of this.#shown) {
      const { x, y, z } = at.clone().project(cameraRig.orbit);
      element.hidden = !(Math.abs(z) <= 1);
      Object.assign(element.style, { left: `${50 * (1 + x)}%`, top: `${50 * (1 - y)}%` });
    }
  }
}
