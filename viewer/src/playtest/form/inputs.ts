// What the parts of the form share.
import { el } from '../../dom.ts';
import type { Draft, Origin } from '../draft.ts';

export interface Editing {
  draft: Draft;
  /** Something was typed. The controls stay, and with them the caret. */
  typed(): void;
  /** The form is to be drawn afresh, with the focus on the control of that `data-key`. */
  changed(focus: string): void;
  /** Run now and after each edit. */
  watch(refresh: () => void): void;
}

/** Text that is no plain decimal stays text, and so is a fault. Nothing at all is `undefined`. */
export function valueOf(typed: string): unknown {
  const text = typed.trim();
  if (text === '') return undefined;
  return /^[+-]?(\d{1,15}\.?\d*|\.\d+)$/.test(text) ? Number(text) : text;
}

export function textOf(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function numberInput(
  key: string,
  label: string,
  value: unknown,
  change: (value: unknown) => void,
): HTMLInputElement {
  const input = el('input', {
    value: textOf(value),
    inputMode: 'decimal',
    autocomplete: 'off',
    'aria-label': label,
    'data-key': key,
    oninput: () => change(valueOf(input.value)),
  });
  return input;
}

let remarks = 0;

/** The line under a control that says what is wrong with it. */
export function remarkOn(
  editing: Editing,
  control: HTMLElement,
  fault: () => string | undefined,
  warning?: () => string | undefined,
): HTMLElement {
  const remark = el('p', { id: `remark-${remarks++}`, 'aria-live': 'polite' });
  control.setAttribute('aria-describedby', remark.id);
  editing.watch(() => {
    const remedy = fault();
    control.ariaInvalid = String(remedy !== undefined);
    remark.className = `remark ${remedy ? 'bad' : 'warn'}`;
    remark.textContent = remedy ?? warning?.() ?? '';
  });
  return remark;
}

const headings: [Origin, string][] = [
  ['clone', 'Clones'],
  ['asset', 'From the built folder'],
  ['archetype', 'Archetypes'],
  ['game', 'The game’s own'],
];

/** For a `select`. */
export function definitionOptions(draft: Draft): HTMLElement[] {
  const byOrigin = Map.groupBy(draft.ids, (id) => draft.originOf(id));
  return headings
    .filter(([origin]) => byOrigin.has(origin))
    .map(([origin, label]) =>
      el(
        'optgroup',
        { label },
        byOrigin.get(origin)!.map((id) => el('option', { value: id }, id)),
      ),
    );
}
