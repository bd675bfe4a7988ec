// Keyboard shortcuts, and the list of them.
import { showDialog } from './dialog.ts';
import { el } from './dom.ts';

export interface Shortcut {
  /** As `KeyboardEvent.key`, with letters in capitals, after any of `Ctrl+` and `Shift+`; or `Space`. Ctrl is also ⌘. */
  keys: string[];
  does: string;
  /** Gets the place in `keys` of the one pressed. Without it, the keys are only listed. */
  run?(index: number): unknown;
  /** It works in a text field too. */
  whileTyping?: boolean;
}

function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  // It takes Shift to type `?`, and on some keyboards a digit.
  const isSymbol = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  const name = key === ' ' ? 'Space' : key.length === 1 ? key.toUpperCase() : key;
  return `${ctrlKey || metaKey ? 'Ctrl+' : ''}${shiftKey && !isSymbol ? 'Shift+' : ''}${name}`;
}

/** The control that has the focus only because it was clicked. */
let clicked: EventTarget | undefined;

/** Space presses a control that Tab has led to. After a click, it is the page's again. */
export function followFocus(): void {
  let isPointing = false;
  addEventListener('keydown', () => (isPointing = false), true);
  addEventListener('pointerdown', () => (isPointing = true), true);
  addEventListener('pointerup', () => (clicked = document.activeElement ?? undefined), true);
  addEventListener('focusin', ({ target }) => {
    const key = (element: unknown) => (element as HTMLElement | undefined)?.dataset?.key;
    // A control that is made again takes the focus from the one that it replaces.
    const isSuccessor = key(target) !== undefined && key(target) === key(clicked) && !(clicked as Node).isConnected;
    clicked = isPointing || isSuccessor ? target! : undefined;
  });
}

function belongsTo(target: EventTarget | null, name: string): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches('textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file])')) return true;
  if (/(Arrow\w+|Home|End|Page\w+)$/.test(name)) return target.matches('select, [type=range], [type=radio]');
  // A dropdown goes to the option that is typed.
  if (/^(Shift\+)?[\p{L}\p{N}._-]$/u.test(name)) return target.matches('select');
  if (name === 'Space') return target !== clicked && target.matches('button, input:not([type=range]), select, summary');
  return name === 'Enter' && target.matches('a, button, input, select, summary');
}

export function dispatchKey(event: KeyboardEvent, shortcuts: Shortcut[]): void {
  if (event.defaultPrevented || event.altKey || event.isComposing || document.querySelector('dialog[open]')) return;
  const name = nameOf(event);
  const shortcut = shortcuts.find((each) => each.run !== undefined && each.keys.includes(name));
  if (!shortcut || (!shortcut.whileTyping && belongsTo(event.target, name))) return;
  event.preventDefault();
  // Some browsers press a button as Space comes up, whatever became of its going down.
  if (name === 'Space') addEventListener('keyup', (up) => up.preventDefault(), { once: true });
  shortcut.run?.(shortcut.keys.indexOf(name));
}

const arrows: Record<string, string> = { Left: '←', Right: '→', Up: '↑', Down: '↓' };

function captionsOf(keys: string[]): string[] {
  if (keys.length > 4) return [`${keys[0]}–${keys.at(-1)}`];
  if (keys.length > 3 && keys.every((key) => key.startsWith('Shift+')))
    return ['Shift', ...captionsOf(keys.map((key) => key.slice('Shift+'.length)))];
  return keys.map((key) => key.replace(/Arrow(\w+)/, (_, way: string) => arrows[way]).replace('Escape', 'Esc'));
}

export function listShortcuts(shortcuts: Shortcut[]): void {
  const rows = shortcuts.map(({ keys, does }) =>
    el('div', {}, el('dt', {}, does), el('dd', {}, ...captionsOf(keys).map((caption) => el('kbd', {}, caption)))),
  );
  void showDialog('Keys', el('dl', { class: 'keys' }, rows));
}
