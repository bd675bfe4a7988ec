// Who fights, and with which dice.
import { button, el, field, section } from '../../dom.ts';
import { companyFault, seedFault } from '../plan.ts';
import type { Company } from '../roster.ts';
import { type Side, sideNames, sides } from '../sim/field.ts';
import { definitionOptions, type Editing, numberInput, remarkOn } from './inputs.ts';

function companyRow(editing: Editing, side: Side, index: number): HTMLElement {
  const { draft } = editing;
  const { id, count } = draft.armies[side][index];
  const label = `${sideNames[side]} ${index + 1}`;
  const amend = (change: Partial<Company>) => {
    const army = draft.armies[side];
    draft.setArmy(side, army.with(index, { ...army[index], ...change }));
    editing.typed();
  };
  const picker = el(
    'select',
    {
      'aria-label': `${label}: unit`,
      'data-key': `unit ${side} ${index}`,
      value: id,
      onchange: () => amend({ id: picker.value }),
    },
    !draft.ids.includes(id) && el('option', { value: id }, id),
    definitionOptions(draft),
  );
  const counter = numberInput(`count ${side} ${index}`, `${label}: count`, count, (value) =>
    amend({ count: value as number }),
  );
  const dismiss = () => {
    draft.setArmy(side, draft.armies[side].toSpliced(index, 1));
    editing.changed(`add ${side}`);
  };
  return el(
    'div',
    { class: 'company' },
    picker,
    counter,
    button('×', dismiss, { class: 'quiet', 'aria-label': `${label}: remove` }),
    remarkOn(editing, counter, () => companyFault(draft, side, index)),
  );
}

/** A new row is of the definition `id`. */
export function armySections(editing: Editing, id: string): HTMLElement[] {
  const { draft } = editing;
  const armies = sides.map((side) => {
    const add = () => {
      draft.enlist(side, id, 1);
      editing.changed(`unit ${side} ${draft.armies[side].length - 1}`);
    };
    const rows = draft.armies[side].map((_, index) => companyRow(editing, side, index));
    const adder = button('Add a unit', add, { 'data-key': `add ${side}` });
    const element = section(`${sideNames[side]} army`, rows, el('div', {}, adder));
    element.classList.add(`side-${side}`);
    return element;
  });
  const seed = numberInput('seed', 'Seed', draft.seed, (value) => {
    draft.seed = value;
    editing.typed();
  });
  const remark = remarkOn(editing, seed, () => seedFault(draft.seed));
  return [...armies, section('Dice', field('Seed: the same one gives the same battle', seed), remark)];
}
