// Shows what went wrong, always with the way out.
import { button, type Child, el } from './dom.ts';
import { type Problem, Refusal } from './server.ts';

export type Tone = 'bad' | 'warn';

/** One of the page's own. */
export const refusal = (message: string, remedy: string) => new Refusal([{ file: '', rule: '', message, remedy }]);

export function problemsOf(error: unknown): Problem[] {
  if (error instanceof Refusal) return error.problems;
  const message = error instanceof Error ? error.message : String(error);
  const isUnanswered = error instanceof TypeError && /fetch|network|load failed/i.test(message);
  if (!isUnanswered) return [{ file: '', rule: '', message, remedy: '' }];
  return [{ file: '', rule: '', message: 'The server did not answer.', remedy: 'run shipshape view again' }];
}

/** `fixOf` gives a problem its button, if it has one. */
export const problemList = (problems: Problem[], tone: Tone = 'bad', fixOf?: (problem: Problem) => Child) =>
  el(
    'ul',
    { class: 'problems' },
    problems.map(({ file, rule, message, remedy }) =>
      el(
        'li',
        { class: tone, 'data-rule': rule },
        (rule || file) && el('header', {}, el('b', {}, rule), el('span', { title: file }, file.split(/[/\\]/).at(-1))),
        el('p', {}, message),
        remedy && el('p', { class: 'remedy' }, el('b', {}, 'Fix: '), remedy),
        fixOf?.({ file, rule, message, remedy }),
      ),
    ),
  );

/** For a `catch`. A screen reader says it at once. */
export const errorBox = (error: unknown) => el('div', { role: 'alert' }, problemList(problemsOf(error)));

/** A shell command, with a button that copies it. */
export function commandBox(command: string): HTMLElement {
  const code = el('code', {}, command);
  const copy = button('Copy', async () => {
    getSelection()?.selectAllChildren(code);
    copy.textContent = await navigator.clipboard.writeText(command).then(
      () => 'Copied',
      () => 'Press Ctrl+C',
    );
  });
  copy.onblur = () => (copy.textContent = 'Copy');
  return el('div', { class: 'command' }, code, copy);
}
