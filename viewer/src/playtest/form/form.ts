// The side panel: one definition or the armies, and the file that both are saved in.
import './form.css';

import { showDialog } from '../../dialog.ts';
import { button, type Child, el, fill } from '../../dom.ts';
import { errorBox } from '../../problems.ts';
import type { PlayDocument } from '../file.ts';
import { type Fault, guessWarning, leftOutRemark, savingFaults } from '../plan.ts';
import { armySections } from './armies.ts';
import { askToClone, definitionSection } from './definition.ts';
import type { Editing } from './inputs.ts';
import { keySections } from './keys.ts';

type Tab = 'Definition' | 'Armies';

export class Form {
  readonly element: HTMLElement;
  /** The id of the definition on show. */
  selected = '';
  readonly #file: PlayDocument;
  readonly #body = el('div', { class: 'form-body' });
  readonly #trouble = el('div', { class: 'trouble' });
  /** Why the file cannot be read, for as long as that is so. */
  readonly #unreadable = el('div', { class: 'trouble' });
  readonly #leftOut = el('p', { class: 'trouble remark muted' });
  readonly #guess = el('p', { class: 'trouble remark warn' });
  readonly #status = el('span', { class: 'badge', role: 'status', 'aria-label': 'File' });
  readonly #name = el('code', { class: 'clipped' }, '.play.json');
  readonly #tabs = (['Definition', 'Armies'] as const).map((tab) => button(tab, () => this.#turnTo(tab)));
  #tab: Tab = 'Definition';
  #watchers: (() => void)[] = [];
  #isSaving = false;

  constructor(file: PlayDocument) {
    this.#file = file;
    this.element = el(
      'aside',
      { class: 'panel play-form' },
      el('div', { class: 'toolbar' }, el('div', { class: 'segmented' }, this.#tabs)),
      this.#body,
      this.#leftOut,
      this.#guess,
      this.#unreadable,
      this.#trouble,
      el(
        'footer',
        {},
        this.#name,
        this.#status,
        el('span', { class: 'spacer' }),
        button('Reload', () => this.#discard(), { class: 'quiet', title: 'Read the file again' }),
        button('Save', () => this.save(), { title: 'Ctrl+S' }),
      ),
    );
  }

  select(id: string): void {
    this.selected = id;
    this.#turnTo('Definition');
  }

  turn(): void {
    this.#turnTo(this.#tab === 'Armies' ? 'Definition' : 'Armies');
  }

  async clone(): Promise<void> {
    const id = await askToClone(this.#file.draft, this.selected);
    if (id !== undefined) this.select(id);
  }

  /** Goes to the first of them, if there is any, and returns whether there is. */
  refuse(faults: Fault[], what: string): boolean {
    const first = faults.at(0);
    if (!first) {
      this.#say(undefined);
      return false;
    }
    this.#say(errorBox(new Error(`${what} ${first.message}`)));
    if (first.control === undefined) return true;
    this.selected = first.id ?? this.selected;
    this.#tab = first.id === undefined ? 'Armies' : 'Definition';
    this.draw(first.control);
    return true;
  }

  /** Takes up what is on disk, unless that would lose a change. */
  async read(discards = false): Promise<void> {
    try {
      if (this.#isSaving) return;
      const isReplaced = await this.#file.read(discards);
      fill(this.#unreadable);
      if (!isReplaced) return;
      this.#say(undefined);
      this.draw();
    } catch (error) {
      fill(this.#unreadable, errorBox(error));
    }
  }

  /** What was refused for want of a server or an asset may not be now. */
  forgetRefusal(): void {
    this.#say(undefined);
  }

  async save(): Promise<void> {
    if (this.#isSaving || this.refuse(savingFaults(this.#file.draft, this.#file.saved), 'Not saved.')) return;
    this.#isSaving = true;
    await this.#file.save().catch((error) => this.#say(errorBox(error)));
    this.#isSaving = false;
    this.#refresh();
  }

  /** `focus` is the `data-key` of a control. */
  draw(focus?: string): void {
    const { draft } = this.#file;
    const { ids } = draft;
    if (!ids.includes(this.selected))
      this.selected = draft.armies.flat().find(({ id }) => ids.includes(id))?.id ?? ids[0];
    this.#watchers = [];
    const editing: Editing = {
      draft,
      typed: () => {
        this.#say(undefined);
        this.#refresh();
      },
      changed: (key) => {
        this.#say(undefined);
        this.draw(key);
      },
      watch: (refresh) => this.#watchers.push(refresh),
    };
    const id = this.selected;
    fill(
      this.#body,
      this.#tab === 'Armies'
        ? armySections(editing, id)
        : [
            definitionSection(
              editing,
              id,
              (other) => this.select(other),
              () => this.clone(),
            ),
            keySections(editing, id),
          ],
    );
    for (const tab of this.#tabs) tab.ariaPressed = String(tab.textContent === this.#tab);
    this.#refresh();
    if (focus !== undefined) this.#body.querySelector<HTMLElement>(`[data-key="${focus}"]`)?.focus();
  }

  #turnTo(tab: Tab): void {
    this.#tab = tab;
    this.draw();
  }

  #refresh(): void {
    for (const refresh of this.#watchers) refresh();
    const { draft, isUnsaved, source } = this.#file;
    this.#guess.textContent = guessWarning(draft) ?? '';
    this.#leftOut.textContent = leftOutRemark(draft) ?? '';
    const isThere = (source?.play ?? null) !== null;
    this.#name.title = source?.file ?? '';
    this.#status.className = `badge ${isUnsaved ? 'warn' : isThere ? 'good' : ''}`;
    this.#status.textContent = isUnsaved ? 'Unsaved' : isThere ? 'Saved' : source ? 'New' : '';
  }

  #say(message: Child): void {
    fill(this.#trouble, message);
  }

  async #discard(): Promise<void> {
    const ask = () => showDialog('Read .play.json again?', 'Your unsaved changes will be lost.', 'Discard them');
    if (!this.#file.isChanged || (await ask())) await this.read(true);
  }
}
