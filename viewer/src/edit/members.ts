// The fields, or the components, of one entry.
import { button, el, section } from '../dom.ts';
import { parseExactly } from '../exact-json.ts';
import { refusal } from '../problems.ts';
import type { PartEdit } from '../server.ts';
import { Draft } from './draft.ts';

export type Change = Omit<PartEdit, 'id' | 'part' | 'version'>;

/** The change is made when its turn comes, and may throw. Resolves to whether it was saved. */
export type Save = (change: () => Change) => Promise<boolean>;

/** As on the command line: JSON, or else text. */
function valueOf(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return text;
  }
}

const textOf = (value: unknown) =>
  typeof value === 'string' && valueOf(value) === value ? value : JSON.stringify(value);

function componentOf(text: string): object {
  const value = valueOf(text.trim() || '{}');
  if (typeof value === 'object' && value !== null && /^\s*(\{|$)/.test(text)) return value;
  throw refusal('A component is a JSON object.', 'write it like {"path": "door.gd"}');
}

export class Members {
  readonly element: HTMLElement;
  readonly #noun: 'field' | 'component';
  readonly #save: Save;
  readonly #list = el('div', { class: 'members' });
  readonly #rows = new Map<string, { row: HTMLElement; draft: Draft }>();
  readonly #newName: HTMLInputElement;

  constructor(noun: 'field' | 'component', save: Save) {
    this.#noun = noun;
    this.#save = save;
    const name = el('input', { placeholder: 'name', required: true, 'aria-label': `Name of a new ${noun}` });
    const value = el('input', {
      placeholder: noun === 'field' ? 'value' : '{ }',
      'aria-label': `Value of a new ${noun}`,
    });
    this.#newName = name;
    const add = async () => {
      const [key, text] = [name.value.trim(), value.value];
      if (!(await this.#set(key, text, true)) || name.value.trim() !== key) return;
      form.reset();
      if (form.contains(document.activeElement)) name.focus();
    };
    const onsubmit = (event: Event) => {
      event.preventDefault();
      void add();
    };
    const onkeydown = (event: KeyboardEvent) => (name.value || value.value) && event.stopPropagation();
    const form = el(
      'form',
      { class: 'member', onsubmit, onkeydown },
      name,
      value,
      el('button', { 'aria-label': `Add ${noun}`, title: 'Add' }, '+'),
    );
    this.element = section(noun === 'field' ? 'Fields' : 'Components', this.#list, form);
  }

  show(members: Record<string, unknown>): void {
    for (const [key, { row }] of this.#rows) {
      if (Object.hasOwn(members, key)) continue;
      this.#rows.delete(key);
      if (row.contains(document.activeElement)) this.#newName.focus();
      row.remove();
    }
    for (const [key, value] of Object.entries(members))
      (this.#rows.get(key) ?? this.#addRow(key)).draft.show(textOf(value));
  }

  #set(key: string, text: string, isNew = false): Promise<boolean> {
    return this.#save(() => {
      if (isNew && this.#rows.has(key))
        throw refusal(
          `There is a ${this.#noun} called ${key} already.`,
          'change its value above, or choose another name',
        );
      return this.#noun === 'field'
        ? { fields: { [key]: valueOf(text) } }
        : { components: { [key]: componentOf(text) } };
    });
  }

  #addRow(key: string): { row: HTMLElement; draft: Draft } {
    const draft = new Draft({ 'aria-label': key }, (text) => this.#set(key, text));
    const unset = () =>
      this.#save(() => (this.#noun === 'field' ? { unsetFields: [key] } : { unsetComponents: [key] }));
    const remove = button('×', unset, { class: 'quiet', 'aria-label': `Remove ${key}`, title: 'Remove' });
    const row = el('div', { class: 'member' }, el('span', { class: 'clipped', title: key }, key), draft.input, remove);
    this.#list.append(row);
    this.#rows.set(key, { row, draft });
    return { row, draft };
  }
}
