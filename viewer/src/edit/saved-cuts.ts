import { button, el, fill, section } from '../dom.ts';
import { refusal } from '../problems.ts';
import type { AssetSettings } from '../setup/settings.ts';
import { Draft } from './draft.ts';

/** The cuts that the settings have for a model, to rename or remove. */
export class SavedCuts {
  readonly element: HTMLElement;
  readonly dispose: () => void;
  readonly #list = el('div', { class: 'stack' });
  readonly #settings: AssetSettings;
  #names = '';

  constructor(settings: AssetSettings) {
    this.#settings = settings;
    this.element = section('Saved cuts', this.#list, settings.historyRow());
    this.dispose = settings.follow(() => this.#show());
  }

  #show(): void {
    const names = Object.keys(this.#settings.table('split'));
    // Rows that stay keep what is being typed in them.
    if (JSON.stringify(names) === this.#names) return;
    this.#names = JSON.stringify(names);
    fill(
      this.#list,
      names.length === 0 ? el('p', { class: 'muted' }, 'None yet.') : names.map((name) => this.#row(name)),
    );
  }

  #row(name: string): HTMLElement {
    const settings = this.#settings;
    const rename = (text: string) =>
      settings.save(`rename the cut ${name}`, () => {
        const [cuts, parts, next] = [settings.table('split'), settings.table('parts'), text.trim()];
        if (next === name) return [];
        if (Object.hasOwn(cuts, next)) throw refusal(`A cut is called ${next} already.`, 'choose another name');
        const moved = (key: string, value: unknown) => [settings.without(key, name), { path: [key, next], value }];
        return [...moved('split', cuts[name]), ...(Object.hasOwn(parts, name) ? moved('parts', parts[name]) : [])];
      });
    const draft = new Draft({ 'aria-label': `Rename ${name}`, class: 'spacer' }, rename);
    draft.show(name);
    const remove = () =>
      settings.save(`remove the cut ${name}`, () => [settings.without('split', name), { path: ['parts', name] }]);
    return el('div', { class: 'row' }, draft.input, button('Remove', remove, { 'aria-label': `Remove ${name}` }));
  }
}
