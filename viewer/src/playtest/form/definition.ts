// Choosing a definition, cloning it and taking it out.
import { showDialog } from '../../dialog.ts';
import { button, el, field, section } from '../../dom.ts';
import { countText } from '../../quantities.ts';
import type { Draft } from '../draft.ts';
import { sideNames } from '../sim/field.ts';
import { definitionOptions, type Editing } from './inputs.ts';

function freeName(draft: Draft, baseId: string): string {
  const stem = baseId.split('/').at(-1)!.replace(/_\d+$/, '');
  let number = 2;
  while (draft.ids.includes(`${stem}_${number}`)) number++;
  return `${stem}_${number}`;
}

/** The clone joins Blue, so that the next battle shows it. Resolves to its id, unless it was called off. */
export async function askToClone(draft: Draft, baseId: string): Promise<string | undefined> {
  const check = () => {
    const id = input.value.trim();
    input.setCustomValidity(id === '' ? 'Give it an id.' : draft.ids.includes(id) ? 'That id is taken.' : '');
  };
  const input = el('input', { value: freeName(draft, baseId), autocomplete: 'off', spellcheck: false, oninput: check });
  const body = [
    field('New id', input),
    el('p', { class: 'muted' }, 'It inherits whatever you do not override, and joins Blue.'),
  ];
  const answer = showDialog(`Clone ${baseId}`, body, 'Clone');
  input.select();
  if (!(await answer)) return;
  const id = input.value.trim();
  draft.clone(baseId, id);
  draft.enlist(0, id, 1);
  return id;
}

async function askToRemove(editing: Editing, id: string, verb: string): Promise<void> {
  const { draft } = editing;
  const clones = draft.originOf(id) === 'clone' ? draft.clonesOf(id).filter((clone) => clone !== id) : [];
  if (clones.length > 0) return void showDialog(`${id} is in use`, `Delete its clones first: ${clones.join(', ')}.`);
  const keys = Object.keys(draft.own(id));
  if (keys.length > 0 && !(await showDialog(`${verb} ${id}?`, `These overrides go: ${keys.join(', ')}.`, verb))) return;
  draft.remove(id);
  editing.changed('definition');
}

function lineageOf(draft: Draft, id: string): string {
  const count = Object.keys(draft.own(id)).length;
  const overrides = count > 0 ? `, with ${countText(count, 'override')}` : '';
  return {
    clone: `A clone of ${draft.baseIdOf(id)}${overrides}.`,
    asset: `From the built folder${overrides}.`,
    archetype: `A built-in archetype${overrides}.`,
    game: `Only the game has this one, so what it inherits here is a guess.`,
  }[draft.originOf(id)];
}

export function definitionSection(
  editing: Editing,
  id: string,
  select: (id: string) => void,
  clone: () => unknown,
): HTMLElement {
  const { draft } = editing;
  const picker = el(
    'select',
    { 'aria-label': 'Definition', 'data-key': 'definition', value: id, onchange: () => select(picker.value) },
    definitionOptions(draft),
  );
  const verb = draft.originOf(id) === 'clone' ? 'Delete' : 'Revert';
  const remove = button(verb, () => askToRemove(editing, id, verb));
  const lineage = el('p', { class: 'muted' });
  editing.watch(() => {
    const isEmptyPivot = Object.keys(draft.own(id)).length === 0;
    remove.disabled = verb === 'Revert' && isEmptyPivot;
    lineage.textContent = `${lineageOf(draft, id)}${isEmptyPivot ? ' Grey values are inherited; type over one to change it.' : ''}`;
  });
  const enlist = (side: number) => {
    draft.enlist(side, id, 3);
    editing.changed('definition');
  };
  const enlisters = sideNames.map((name, side) => button(`Add to ${name}`, () => enlist(side)));
  return section(
    'Unit',
    el('div', { class: 'picker' }, picker, button('Clone', clone, { title: 'C', 'data-key': 'clone' }), remove),
    lineage,
    !draft.isEnlisted(id) && el('div', { class: 'row' }, el('span', { class: 'badge warn' }, 'In no army'), enlisters),
  );
}
