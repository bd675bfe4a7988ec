// All the cards of one sprite, on one clock, and the controls of that clock.
import { ticksPerSecond } from '../../../runtime/three/src/sprites/format.ts';
import { button, checkbox, el, fill } from '../dom.ts';
import type { Shortcut } from '../keys.ts';
import { Card } from './card.ts';
import { tickIn, turnLength } from './script.ts';
import { Studio } from './studio.ts';
import type { Subject } from './subject.ts';

/** Which way the unit faces on the screen at each step. */
const arrows = [...'↓↘→↗↑↖←↙'];
/** A tab that comes back from the background must not jump ahead. */
const longestFrame_ms = 100;

const isOn = (label: HTMLLabelElement) => (label.control as HTMLInputElement).checked;

export class Deck {
  readonly element = el('div', { class: 'deck' });
  readonly controls: HTMLElement[];
  readonly shortcuts: Shortcut[];
  readonly studio = new Studio(() => this.#invalidate());
  readonly #steps = arrows.map((arrow, step) =>
    button(arrow, () => this.#holdStep(step), { 'aria-label': `Step ${step}`, title: `Step ${step}` }),
  );
  readonly #pause = button('Pause', () => this.#setPaused(!this.#isPaused), { title: 'Space' });
  readonly #slider = el('input', {
    type: 'range',
    'aria-label': 'Tick',
    oninput: () => this.#seek(this.#slider.valueAsNumber),
  });
  readonly #readout = el('span', { class: 'readout' });
  readonly #cycle = checkbox('Cycle', true, () => {});
  readonly #water = checkbox('In water', false, () => this.#deal());
  readonly #sight = new IntersectionObserver((entries) => this.#see(entries));
  readonly #resizes = new ResizeObserver(() => this.#invalidate());
  #subject?: Subject;
  #cards: Card[] = [];
  /** Side on, which shows most of a blow. */
  #step = 2;
  /** Since this step began, with its fraction. */
  #tick = 0;
  #turn = 1;
  #isPaused = matchMedia('(prefers-reduced-motion: reduce)').matches;
  /** The tick and the step on show; undefined when the cards must be drawn whatever those are. */
  #drawn?: string;
  #request?: number;
  #last_ms?: number;

  constructor() {
    this.controls = [
      el('div', { class: 'segmented', role: 'group', 'aria-label': 'Step' }, this.#steps),
      this.#cycle,
      this.#water,
      el('div', { class: 'transport' }, this.#pause, this.#slider, this.#readout),
    ];
    this.shortcuts = [
      { keys: ['ArrowLeft', 'ArrowRight'], does: 'Turn by a step', run: (i) => this.#holdStep(this.#step + 2 * i - 1) },
      { keys: [...'01234567'], does: 'That step', run: (step) => this.#holdStep(step) },
      { keys: ['C'], does: 'Cycle through the steps', run: () => this.#cycle.control!.click() },
      { keys: ['Space'], does: 'Pause or go on', run: () => this.#pause.click() },
      { keys: [',', '.'], does: 'A tick back or on', run: (i) => this.#seek(Math.floor(this.#tick) + 2 * i - 1) },
      { keys: ['W'], does: 'Stand in water', run: () => this.#water.control!.click() },
    ];
    this.#resizes.observe(this.element);
  }

  /** It disposes the one before. The step, the tick and the switches stay. */
  show(subject: Subject | undefined): void {
    const before = this.#subject;
    this.#subject = subject;
    this.#deal();
    before?.dispose();
  }

  dispose(): void {
    this.show(undefined);
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    this.#resizes.disconnect();
    this.studio.dispose();
  }

  #deal(): void {
    const subject = this.#subject;
    this.#sight.disconnect();
    for (const { scene } of this.#cards) scene.dispose();
    this.#cards =
      subject?.modes.map(
        ([mode, row]) => new Card(subject, mode, row, isOn(this.#water), (tick) => this.#seek(tick)),
      ) ?? [];
    // Those with a target have most to show.
    this.#cards.sort((a, b) => Number(!a.scene.target) - Number(!b.scene.target));
    this.#turn = turnLength(this.#cards.map(({ scene }) => scene.script));
    this.#tick %= this.#turn;
    this.#slider.max = String(this.#turn - 1);
    fill(
      this.element,
      this.#cards.map(({ element }) => element),
    );
    for (const { element } of this.#cards) this.#sight.observe(element);
  }

  #see(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries)
      for (const card of this.#cards) if (card.element === target) card.isInView = isIntersecting;
    this.#invalidate();
  }

  #holdStep(step: number): void {
    this.#step = step & 7;
    (this.#cycle.control as HTMLInputElement).checked = false;
    this.#invalidate();
  }

  #seek(tick: number): void {
    this.#tick = (tick + this.#turn) % this.#turn;
    this.#setPaused(true);
  }

  #setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.#invalidate();
  }

  #invalidate(): void {
    this.#drawn = undefined;
    this.#request ??= requestAnimationFrame((now_ms) => this.#frame(now_ms));
  }

  #frame(now_ms: number): void {
    const runs = !this.#isPaused && this.#cards.length > 0;
    if (runs) this.#tick += (Math.min(now_ms - (this.#last_ms ?? now_ms), longestFrame_ms) * ticksPerSecond) / 1000;
    this.#last_ms = runs ? now_ms : undefined;
    this.#request = runs ? requestAnimationFrame((next_ms) => this.#frame(next_ms)) : undefined;
    if (this.#tick >= this.#turn) {
      this.#tick -= this.#turn;
      if (isOn(this.#cycle)) this.#step = (this.#step + 1) & 7;
    }
    const [tick, step] = [Math.floor(this.#tick), this.#step];
    if (this.#drawn === `${tick} ${step}`) return;
    this.#drawn = `${tick} ${step}`;
    for (const card of this.#cards)
      if (card.isInView) card.draw(this.studio, tickIn(card.scene.script, tick, this.#turn), step);
    this.#steps.forEach((each, i) => (each.ariaPressed = String(i === step)));
    this.#pause.ariaPressed = String(this.#isPaused);
    this.#slider.valueAsNumber = tick;
    this.#readout.textContent = `step ${step} · tick ${tick}`;
  }
}
