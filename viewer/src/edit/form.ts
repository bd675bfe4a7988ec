import type { Triple } from '../../../runtime/three/src/formats.ts';
import { button, checkbox, el, field, section } from '../dom.ts';
import { refusal } from '../problems.ts';
import { Draft } from './draft.ts';
import type { Entry } from './entries.ts';
import { Members, type Save } from './members.ts';

const motions = [
  { key: 'move', caption: 'Move', unit: 'm', step: 0.1 },
  { key: 'turn', caption: 'Turn', unit: '°', step: 15 },
  { key: 'scale', caption: 'Scale', unit: '×', step: 0.1 },
] as const;

/** The edits of one entry. Its controls outlast its selection and its changes, so the focus and any typing do too. */
export class EntryForm {
  readonly element: HTMLElement;
  readonly #views: ((entry: Entry) => void)[] = [];
  #entry: Entry;

  constructor(entry: Entry, save: Save) {
    this.#entry = entry;
    const label = new Draft({}, (name) => save(() => ({ name })));
    const [fields, components] = [new Members('field', save), new Members('component', save)];
    const hide = checkbox('Hidden', entry.hidden, (hidden) =>
      save(() => ({ hidden })).then(() => this.show(this.#entry)),
    );
    const reset = button('Reset', () => save(() => ({ move: [0, 0, 0], turn: [0, 0, 0], scale: [1, 1, 1] })), {
      class: 'quiet',
      title: 'Put it back where the model has it',
    });
    this.#views.push((now) => {
      label.show(now.name);
      fields.show(now.fields);
      components.show(now.components);
      (hide.control as HTMLInputElement).checked = now.hidden;
    });
    const placing = entry.role !== 'package' && [
      motions.map((motion) => this.#motionRow(motion, save)),
      el('div', { class: 'row' }, hide, el('span', { class: 'spacer' }), reset),
    ];
    const title = { package: 'Package', part: 'Part', placement: 'Placement' }[entry.role];
    this.element = el(
      'div',
      {},
      section(title, field('Label', label.input), placing),
      fields.element,
      components.element,
    );
    this.show(entry);
  }

  show(entry: Entry): void {
    this.#entry = entry;
    for (const view of this.#views) view(entry);
  }

  #motionRow({ key, caption, unit, step }: (typeof motions)[number], save: Save): HTMLElement {
    const inputs = ['X', 'Y', 'Z'].map((name, axis) => {
      const change = (text: string) => {
        if (text.trim() === '' || !Number.isFinite(Number(text)))
          throw refusal(`${caption} ${name} is not a number.`, 'type one, or press Escape');
        return { [key]: this.#entry[key].with(axis, Number(text)) as Triple };
      };
      const props = { inputMode: 'decimal', class: `axis-${name}`, 'aria-label': `${caption} ${name}` };
      const draft = new Draft(props, (text) => save(() => change(text)));
      draft.input.addEventListener('keydown', (event) => {
        const way = ['ArrowDown', '', 'ArrowUp'].indexOf(event.key) - 1;
        if (Math.abs(way) !== 1) return;
        event.preventDefault();
        void save(() => change((this.#entry[key][axis] + way * step).toFixed(6)));
      });
      this.#views.push((entry) => draft.show(String(entry[key][axis])));
      return draft.input;
    });
    return el('div', { class: 'triple' }, el('span', {}, caption, ' ', el('span', { class: 'muted' }, unit)), inputs);
  }
}
