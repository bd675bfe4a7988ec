import { type Child, el, fill } from '../dom.ts';
import { countText } from '../quantities.ts';
import type { Figure } from './figure.ts';
import { Overlay } from './overlay.ts';

/** All that lies over one half of the canvas. */
export class Pane {
  readonly overlay = new Overlay();
  readonly element: HTMLElement;
  /** For what is to be done about it. */
  readonly footer = el('footer');
  readonly #title = el('h2');
  readonly #facts = el('span', { class: 'facts' });
  readonly #clip = el('span', { class: 'clip' });
  readonly #message = el('div', { class: 'message' });

  constructor(name: string) {
    const header = el('header', {}, this.#title, this.#facts, this.#clip);
    const children = [this.overlay.element, header, this.#message, this.footer];
    this.element = el('section', { class: 'pane', 'aria-label': name, 'aria-busy': true }, children);
  }

  setBusy(): void {
    this.element.ariaBusy = 'true';
  }

  show(title: string, figure: Figure | undefined, size: string | undefined, message?: Child): void {
    this.element.ariaBusy = 'false';
    this.#title.textContent = title;
    this.#facts.textContent = [figure && countText(figure.triangles, 'triangle'), size].filter(Boolean).join(' · ');
    fill(this.#message, message);
  }

  showClip(clip?: { name: string; time: number }): void {
    const text = clip ? `${clip.name} ${clip.time.toFixed(2)} s` : '';
    if (text !== this.#clip.textContent) this.#clip.textContent = text;
  }
}
