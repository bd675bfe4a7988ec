import { el, fill } from '../dom.ts';
import { type Entry, isEdited, isHidden } from './entries.ts';

/** The parts of a package. The tree has the focus, and its arrow keys move the selection. */
export class Tree {
  readonly element = el('div', { class: 'tree', role: 'tree', tabIndex: 0, 'aria-label': 'Parts' });
  readonly #select: (id: string) => void;
  #entries: Entry[] = [];
  #selected?: Entry;

  constructor(select: (id: string) => void) {
    this.#select = select;
    this.element.onkeydown = (event) => {
      const place = this.#selected ? this.#entries.indexOf(this.#selected) : -1;
      const targets: Record<string, Entry | undefined> = {
        ArrowDown: this.#entries[place + 1],
        ArrowUp: this.#entries[place - 1],
        ArrowLeft: this.#selected?.parent,
        ArrowRight: this.#entries.find(({ parent }) => parent === this.#selected),
        Home: this.#entries[0],
        End: this.#entries.at(-1),
      };
      if (!Object.hasOwn(targets, event.key)) return;
      event.preventDefault();
      const target = targets[event.key];
      if (target) select(target.id);
    };
  }

  /** `title` stands for a package that has no name. */
  show(entries: Entry[], selected: Entry | undefined, title: string): void {
    const hasMoved = selected?.id !== this.#selected?.id;
    this.#entries = entries;
    this.#selected = selected;
    const rows = entries.map((entry, place) => {
      const name = entry.name || (entry.role === 'package' ? title : 'Unnamed');
      const row = el(
        'div',
        {
          id: `part-${place}`,
          role: 'treeitem',
          class: isHidden(entry) ? 'unseen' : undefined,
          title: name,
          'aria-label': name,
          'aria-level': entry.depth + 1,
          'aria-selected': entry === selected,
          // The press ends any typing, and the rows may be made again before it is a click.
          onpointerup: () => this.#select(entry.id),
        },
        el('span', { class: 'clipped spacer' }, name),
        entry.role !== 'part' && el('span', { class: 'badge' }, entry.role === 'package' ? entry.origin : 'placed'),
        entry.hidden
          ? el('span', { class: 'badge' }, 'hidden')
          : isEdited(entry) && el('span', { class: 'edited', title: 'Edited' }),
      );
      row.style.setProperty('--depth', String(Math.min(entry.depth, 10)));
      return row;
    });
    fill(this.element, rows);
    const row = selected && rows[entries.indexOf(selected)];
    this.element.ariaActiveDescendantElement = row ?? null;
    if (hasMoved) row?.scrollIntoView({ block: 'nearest' });
  }
}
