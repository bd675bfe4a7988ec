import { MathUtils } from 'three';

import { ways } from '../asset/steering.ts';
import type { Viewport } from '../asset/viewport.ts';
import { el } from '../dom.ts';
import type { Shortcut } from '../keys.ts';

const [coarse_px, fine_px] = [16, 2];

/** A crosshair, to click with the keyboard. It appears when it is first used. */
export class Crosshair {
  readonly element = el('div', { class: 'aim', hidden: true });
  readonly shortcuts: Shortcut[];
  readonly #viewport: Viewport;
  /** In shares of the pane. */
  #x = 0.5;
  #y = 0.5;

  /** `does` says what Enter does. */
  constructor(viewport: Viewport, does: string) {
    this.#viewport = viewport;
    viewport.panes[0].element.append(this.element);
    const keys = ['J', 'L', 'I', 'K'];
    this.shortcuts = [
      { keys, does: 'Aim left, right, up, down', run: (i) => this.#move(ways[i], coarse_px) },
      { keys: keys.map((key) => `Shift+${key}`), does: 'Aim finely', run: (i) => this.#move(ways[i], fine_px) },
      { keys: ['Enter'], does, run: () => this.#fire() },
    ];
  }

  #move([right, down]: number[], step_px: number): void {
    const { panes, stage } = this.#viewport;
    const { clientWidth, clientHeight } = panes[0].element;
    this.#x = MathUtils.clamp(this.#x + (right * step_px) / clientWidth, 0, 1);
    this.#y = MathUtils.clamp(this.#y + (down * step_px) / clientHeight, 0, 1);
    Object.assign(this.element.style, { left: `${100 * this.#x}%`, top: `${100 * this.#y}%` });
    this.element.hidden = false;
    // Enter would otherwise press whichever button has the focus.
    stage.canvas.focus();
  }

  #fire(): void {
    if (this.element.hidden) this.#move([0, 0], 0);
    else this.#viewport.pickAt(this.#x, this.#y);
  }
}
