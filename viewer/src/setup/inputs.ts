import { el, field } from '../dom.ts';

/** It is handed over on Enter, or on leaving it. */
export function textField(
  caption: string,
  text: string,
  take: (text: string) => unknown,
  placeholder = '',
): HTMLElement {
  const input = el('input', {
    defaultValue: text,
    placeholder,
    spellcheck: false,
    autocomplete: 'off',
    'data-key': caption,
  });
  input.onchange = () => {
    if (input.value !== input.defaultValue) void take((input.defaultValue = input.value).trim());
  };
  // While there is typing to take back, Ctrl+Z is the field's.
  input.onkeydown = (event) => {
    if (input.value !== input.defaultValue) event.stopPropagation();
  };
  return field(caption, input);
}

/** `options` are values, each with its caption. */
export function dropdown(label: string, options: string[][], value: string, take: (value: string) => unknown) {
  const select = el(
    'select',
    { value, 'aria-label': label, 'data-key': label, onchange: () => void take(select.value) },
    options.map(([each, caption = each]) => el('option', { value: each }, caption)),
  );
  return select;
}

export const hint = (text: string) => el('p', { class: 'muted' }, text);
