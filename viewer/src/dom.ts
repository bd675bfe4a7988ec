// Builds elements. Strings become text nodes or attribute values and are never parsed, so any name from a file is safe.

export type Child = Node | string | number | false | null | undefined | readonly Child[];

type Listeners = { [Type in keyof HTMLElementEventMap as `on${Type}`]?: (event: HTMLElementEventMap[Type]) => void };

/** The element's own properties and listeners, and as attributes, `class`, `role`, `aria-*` and `data-*`. */
export type Props<E> = Partial<Omit<E, 'innerHTML' | 'outerHTML' | 'style' | 'role' | keyof Listeners>> &
  Listeners & { class?: string; role?: string } & {
    [name: `${'aria' | 'data'}-${string}`]: string | number | boolean | undefined;
  };

function nodesOf(child: Child): (Node | string)[] {
  if (child === false || child === null || child === undefined) return [];
  if (child instanceof Node) return [child];
  return typeof child === 'object' ? child.flatMap(nodesOf) : [String(child)];
}

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  props: Props<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  // A select can take its value only once it has its options.
  element.append(...nodesOf(children));
  for (const [name, value] of Object.entries(props) as [string, string | number | boolean | undefined][]) {
    if (value === undefined) continue;
    if (/^(class$|role$|aria-|data-)/.test(name)) element.setAttribute(name, String(value));
    else Reflect.set(element, name, value);
  }
  return element;
}

/** Replaces the children. If a control with a `data-key` had the focus, its successor with that key gets it. */
export function fill(parent: Element, ...children: Child[]): void {
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && parent.contains(focused) ? focused.dataset.key : undefined;
  parent.replaceChildren(...nodesOf(children));
  if (key === undefined) return;
  const keyed = [...parent.querySelectorAll<HTMLElement>('[data-key]')];
  keyed.find(({ dataset }) => dataset.key === key)?.focus({ preventScroll: true });
}

export const button = (label: Child, onclick: () => unknown, props: Props<HTMLButtonElement> = {}) =>
  el('button', { type: 'button', onclick: () => void onclick(), ...props }, label);

/** A control under its caption. */
export const field = (caption: string, control: Child) =>
  el('label', { class: 'field' }, el('span', {}, caption), control);

export const checkbox = (caption: Child, checked: boolean, change: (checked: boolean) => unknown, key?: string) => {
  const input = el('input', { type: 'checkbox', checked, 'data-key': key, onchange: () => void change(input.checked) });
  return el('label', { class: 'check' }, input, caption);
};

/** A titled part of a side panel. */
export const section = (title: string, ...children: Child[]) =>
  el('section', { class: 'section', 'aria-label': title }, el('h2', {}, title), children);

/** What a page shows when it has nothing to show. */
export const emptyState = (title: string, ...children: Child[]) =>
  el('div', { class: 'empty' }, el('h2', {}, title), children);
