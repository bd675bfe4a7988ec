// The keys of one definition, each either inherited or overridden.
import { button, el, section } from '../../dom.ts';
import { definitionFaults, lookWarning } from '../plan.ts';
import type { Catalogue } from '../roster.ts';
import { limits, spells } from '../sim/stats.ts';
import { type Editing, numberInput, remarkOn, textOf } from './inputs.ts';

interface Key {
  key: string;
  caption: string;
  hint?: string;
  /** Without them, it is a number. */
  choices?: unknown[];
}

const yesOrNo = [true, false];

function groupsOf({ assets, drawn }: Catalogue): Record<string, Key[]> {
  return {
    Look: [
      { key: 'modelId', caption: 'Model', choices: [...assets, null] },
      {
        key: 'spriteKey',
        caption: 'Sprite',
        hint: 'Shown when there is no model',
        choices: [...new Set([...drawn, ...assets]), null],
      },
      { key: 'renderScale', caption: 'Scale' },
      { key: 'baseRotationY', caption: 'Turn, radians', hint: '1.5708 turns a model that faces +X to face forward' },
    ],
    Stats: [
      { key: 'hp', caption: 'Health' },
      { key: 'armor', caption: 'Armour', hint: 'Taken off each wound' },
      { key: 'speed', caption: 'Speed, tiles/s' },
      { key: 'damage', caption: 'Damage' },
      { key: 'range', caption: 'Range, tiles', hint: 'Above 1, it shoots' },
      { key: 'cooldown', caption: 'Cooldown, s', hint: 'From one blow to the next' },
      { key: 'windUp', caption: 'Wind-up, s', hint: 'From the start of a blow until it lands or is loosed' },
      { key: 'gatherRate', caption: 'Gathers, mana/s' },
      { key: 'spell', caption: 'Spell', choices: [...spells, null] },
      { key: 'spellPower', caption: 'Spell power' },
      { key: 'spellCost', caption: 'Spell cost, mana' },
    ],
    Body: [
      { key: 'gridWidth', caption: 'Width, tiles' },
      { key: 'gridHeight', caption: 'Length, tiles' },
      { key: 'canHop', caption: 'Hops', hint: 'Or else it wades', choices: yesOrNo },
      { key: 'isFlying', caption: 'Flies', choices: yesOrNo },
      { key: 'isNaval', caption: 'Floats', hint: 'It rocks, and leaves a wake', choices: yesOrNo },
      { key: 'deathStyle', caption: 'Death style', choices: ['shatter', null] },
    ],
  };
}

const usualValues: Record<string, unknown> = {
  ...Object.fromEntries(Object.entries(limits).map(([key, { usual }]) => [key, usual])),
  ...{ renderScale: 1, baseRotationY: 0, canHop: false, isFlying: false, isNaval: false },
};

const wordFor = (value: unknown) => (typeof value === 'boolean' ? (value ? 'yes' : 'no') : textOf(value) || 'none');

function choice(
  { key, caption, choices = [] }: Key,
  own: unknown,
  inherited: unknown,
  change: (value: unknown) => void,
): HTMLElement {
  // A value that the file has is kept on offer, though it may be the game's own.
  const values = [undefined, ...choices, ...(own === undefined || choices.includes(own) ? [] : [own])];
  const select = el(
    'select',
    {
      'aria-label': caption,
      'data-key': key,
      selectedIndex: values.indexOf(own),
      onchange: () => change(values[select.selectedIndex]),
    },
    el('optgroup', { label: 'Inherit' }, el('option', { value: '' }, wordFor(inherited))),
    el(
      'optgroup',
      { label: 'Override' },
      values.slice(1).map((value) => el('option', { value: wordFor(value) }, wordFor(value))),
    ),
  );
  return select;
}

function keyField(editing: Editing, id: string, entry: Key): HTMLElement {
  const { draft } = editing;
  const { key, caption, hint } = entry;
  const [own, inherited] = [draft.own(id)[key], draft.inherited(id)[key] ?? usualValues[key]];
  const change = (value: unknown) => {
    draft.set(id, key, value);
    editing.typed();
  };
  const control = entry.choices
    ? choice(entry, own, inherited, change)
    : Object.assign(numberInput(key, caption, own, change), {
        placeholder: textOf(own === null ? usualValues[key] : inherited),
      });
  const inherit = () => {
    draft.set(id, key, undefined);
    editing.changed(key);
  };
  const reset = button('↺', inherit, {
    class: 'quiet',
    title: `Inherit ${wordFor(inherited)}`,
    'aria-label': `Inherit ${key}`,
  });
  const element = el(
    'div',
    { class: 'key', title: hint ? `${key}: ${hint}` : key },
    el('label', { class: 'field' }, el('span', { class: 'clipped' }, caption), control),
    reset,
    remarkOn(
      editing,
      control,
      () => definitionFaults(draft, id).get(key),
      () => lookWarning(draft, key, draft.definition(id)[key]),
    ),
  );
  editing.watch(() => {
    reset.hidden = !element.classList.toggle('overridden', key in draft.own(id));
  });
  return element;
}

export function keySections(editing: Editing, id: string): HTMLElement[] {
  const groups = Object.entries(groupsOf(editing.draft.catalogue));
  const known = groups.flatMap(([, keys]) => keys.map(({ key }) => key));
  const others = Object.entries(editing.draft.own(id)).filter(([key]) => !known.includes(key));
  const sections = groups.map(([title, keys]) =>
    section(
      title,
      el(
        'div',
        { class: `key-grid ${title.toLowerCase()}` },
        keys.map((key) => keyField(editing, id, key)),
      ),
    ),
  );
  if (others.length === 0) return sections;
  const lines = others.map(([key, value]) =>
    el('code', { class: 'clipped muted' }, `${key}: ${JSON.stringify(value)}`),
  );
  return [...sections, section('Other keys, kept as they are', lines)];
}
