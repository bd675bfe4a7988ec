import { type Child, el, fill } from '../dom.ts';
import { countText } from '../quantities.ts';
import type { Figure } from './figure.ts';
import { hottestShare } from './heat-map.ts';
import { Overlay } from './overlay.ts';

/** All that lies over one half of the canvas. */
export class Pane {
  readonly overlay = new Overlay();
  readonly element: HTMLElement;
  /** For what is to be done about it. */
  readonly footer = el('footer');
  readonly legend = el(
    'p',
    { class: 'legend', hidden: true },
    'Differs by 0',
    el('i'),
    `${100 * hottestShare}% or more`,
  );
  readonly #title = el('h2');
  readonly #facts = el('span', { class: 'facts' });
  readonly #size = el('span', { class: 'size' });
  readonly #clip = el('span', { class: 'clip' });
  readonly #message = el('div', { class: 'message' });

  constructor(name: string) {
    const header = el('header', {}, this.#title, this.#facts, this.#size, this.#clip);
    const children = [this.overlay.element, header, this.legend, this.#message, this.footer];
    this.element = el('section', { class: 'pane', 'aria-label': name, 'aria-busy': true }, children);
  }

  setBusy(): void {
    this.element.ariaBusy = 'true';
  }

  /** What it weighs, which may be known only later. */
  set size(size: string | undefined) {
    this.#size.textContent = size ?? '';
  }

  show(title: string, figure: Figure | undefined, message?: Child): void {
    this.element.ariaBusy = 'false';
    this.#title.textContent = title;
    this.#facts.textContent = figure ? countText(figure.triangles, 'triangle') : '';
    fill(this.#message, message);
  }

  showClip(clip?: { name: string; time: number }): void {
    const text = clip ? `${clip.name} ${clip.time.toFixed(2)} s` : '';
    if (text !== this.#clip.textContent) this.#clip.textContent = text;
  }
}
