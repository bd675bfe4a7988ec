// Click a rotor, see it cut free and turning, and save the cut.
import './edit.css';

import type { Intersection } from 'three';

import type { Triple } from '../../../runtime/three/src/formats.ts';
import { button, type Child, el, field, fill, section } from '../dom.ts';
import type { Shortcut } from '../keys.ts';
import { errorBox, problemList } from '../problems.ts';
import { countText } from '../quantities.ts';
import { type Cut, server } from '../server.ts';
import { Crosshair } from './crosshair.ts';
import type { Bench, Editor } from './editor.ts';
import { SavedCuts } from './saved-cuts.ts';
import { Tint } from './tint.ts';

const keyCaps = (...keys: string[]) => keys.map((key) => [el('kbd', {}, key), ' ']);

export class CutEditor implements Editor {
  readonly name = 'Split';
  readonly key = 'E';
  readonly element: HTMLElement;
  readonly shortcuts: Shortcut[];
  readonly #bench: Bench;
  readonly #aim: Crosshair;
  readonly #saved: SavedCuts;
  readonly #tint = new Tint(0xff6a1a, true);
  readonly #form = el('div');
  readonly #outcome = el('div', { class: 'stack', role: 'status' });
  #trial?: Cut;
  #isBusy = false;
  #isDisposed = false;

  constructor(bench: Bench) {
    this.#bench = bench;
    this.#aim = new Crosshair(bench.viewport, 'Cut what is aimed at');
    this.#saved = new SavedCuts(bench.settings);
    this.element = el('div', {}, section('Split a part', this.#form, this.#outcome), this.#saved.element);
    this.shortcuts = [
      ...this.#aim.shortcuts,
      { keys: ['Escape'], does: 'Discard the cut', whileTyping: true, run: () => this.#trial && this.#discard() },
    ];
    this.#showAdvice();
  }

  pick([hit]: Intersection[]): void {
    // A trial turns, so a point on it is not where it is at rest.
    if (this.#isBusy || this.#trial) return;
    if (!hit) return fill(this.#outcome, el('p', { class: 'muted' }, 'There is nothing there. Aim at the model.'));
    const at = hit.point.toArray();
    void this.#work('Looking for the seam…', async () => {
      const cut = await server.cut({ id: this.#bench.id, at });
      await this.#try(cut);
      this.#showTrial(cut, at);
      return problemList(cut.warnings, 'warn');
    });
  }

  reload(): void {
    if (!this.#isBusy && this.#outcome.querySelector('[role=alert]')) fill(this.#outcome);
  }

  restaged(): void {
    if (this.element.hidden) this.#aim.element.hidden = true;
    const source = this.#bench.playback.figures[0];
    this.#tint.apply(this.#trial && source?.unit.part(this.#trial.part.name));
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#tint.apply(undefined);
    this.#aim.element.remove();
    this.#saved.dispose();
  }

  async #work(caption: string, work: () => Promise<Child>): Promise<void> {
    this.#isBusy = true;
    fill(this.#outcome, el('p', { class: 'muted' }, caption));
    fill(this.#outcome, await work().catch(errorBox));
    this.#isBusy = false;
  }

  /** Shows that cut in the source's pane, or the source itself again. */
  async #try(cut?: Cut): Promise<void> {
    if (this.#isDisposed) return;
    const { versions, playback } = this.#bench;
    this.#trial = cut;
    this.#aim.element.hidden = true;
    versions.preview = cut?.preview;
    await versions.loadSource();
    if (this.#isDisposed || this.element.hidden) return;
    playback.isPlaying ||= cut !== undefined;
    playback.hold(cut ? 'turning' : 'still');
  }

  #discard(): void {
    if (!this.#isBusy) void this.#work('Discarding…', () => this.#finish().then(() => undefined));
  }

  async #finish(): Promise<void> {
    await this.#try();
    this.#showAdvice();
    this.#bench.viewport.stage.canvas.focus();
  }

  #showAdvice(): void {
    const keys = ['Or aim with ', keyCaps('I', 'J', 'K', 'L'), 'and press ', keyCaps('Enter')];
    fill(
      this.#form,
      el(
        'div',
        { class: 'stack' },
        el('p', {}, 'Click a rotor, a propeller or a wheel in the source, near its hub, to cut it free.'),
        el('p', { class: 'muted' }, keys),
        el('p', { class: 'muted' }, 'You see the cut before it is saved. The model’s own file is never changed.'),
      ),
    );
  }

  #showTrial({ part }: Cut, at: Triple): void {
    const name = el('input', { value: part.name, required: true, spellcheck: false });
    const save = async () => {
      const { id, versions } = this.#bench;
      const saved = await server.cut({ id, at, name: name.value.trim(), save: true });
      await this.#finish();
      await versions.context.refresh();
      return el('p', { class: 'saved' }, `Saved ${saved.part.name} in `, el('code', {}, saved.savedIn));
    };
    const onsubmit = (event: Event) => {
      event.preventDefault();
      if (!this.#isBusy) void this.#work('Saving…', save);
    };
    const facts = [
      countText(part.triangles, 'triangle'),
      countText(part.seams, 'seam'),
      countText(part.pieces, 'piece'),
      ...(part.folds ? [`repeats ${part.folds} times`] : []),
    ];
    fill(
      this.#form,
      el(
        'form',
        { class: 'stack', onsubmit },
        el('p', { class: 'trial' }, facts.join(' · ')),
        field('Name', name),
        el('p', { class: 'muted' }, 'A name that begins with wheel_ rolls with the ground; rotor_ and prop_ spin.'),
        el(
          'div',
          { class: 'row' },
          el('button', { class: 'primary' }, 'Save cut'),
          button('Discard', () => this.#discard()),
        ),
      ),
    );
    name.focus();
    name.select();
  }
}
