import { button, el, fill } from '../dom.ts';
import type { Bench, Editor } from '../edit/editor.ts';
import type { Shortcut } from '../keys.ts';

/** The side panel of an asset's page: the inspector, or one of the editors in its place. */
export class Panel {
  readonly badges = el('div', { class: 'row' });
  readonly element: HTMLElement;
  /** The one on show. */
  editor?: Editor;
  readonly #tabs = el('div', { class: 'tabs segmented', role: 'group', 'aria-label': 'Panel' });
  readonly #inspector: HTMLElement;
  readonly #bench: Bench;
  #editors: Editor[] = [];

  constructor(bench: Bench, inspector: HTMLElement) {
    this.#bench = bench;
    this.#inspector = inspector;
    const heading = el('header', { class: 'heading' }, el('h1', {}, bench.id), this.badges, this.#tabs);
    this.element = el('aside', { class: 'panel' }, heading, inspector);
  }

  get editors(): Editor[] {
    return this.#editors;
  }

  /** It disposes those that it had. */
  set editors(editors: Editor[]) {
    for (const editor of this.#editors) {
      editor.dispose();
      editor.element.remove();
    }
    this.#editors = editors;
    this.element.append(...editors.map(({ element }) => element));
  }

  get shortcuts(): Shortcut[] {
    const toggles = this.#editors.map((editor) => ({
      keys: [editor.key],
      does: `${editor.name}, or inspect`,
      run: () => this.show(editor === this.editor ? undefined : editor),
    }));
    return [...(this.editor?.shortcuts ?? []), ...toggles];
  }

  /** Without one, the inspector. */
  show(editor?: Editor): void {
    const { viewport, playback, versions } = this.#bench;
    this.editor = editor;
    viewport.isEditing = this.#inspector.hidden = editor !== undefined;
    viewport.holdsCamera = editor?.holdsCamera ?? false;
    viewport.element.classList.toggle('editing', viewport.isEditing);
    const tab = (each?: Editor) => {
      const name = each?.name ?? 'Inspect';
      const props = { 'aria-pressed': each === editor, 'data-key': name, title: each?.key };
      return button(name, () => each === this.editor || this.show(each), props);
    };
    fill(this.#tabs, this.#editors.length > 0 && [tab(), this.#editors.map(tab)]);
    for (const each of this.#editors) each.element.hidden = each !== editor;
    playback.hold(editor && (versions.preview ? 'turning' : 'still'));
  }
}
