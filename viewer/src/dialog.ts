import { button, type Child, el } from './dom.ts';

/** A modal dialog. With `action`, it is a question, and resolves to whether that was chosen. */
export function showDialog(title: string, body: Child, action?: string): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const end = (isChosen: boolean) => {
    dialog.close();
    dialog.remove();
    resolve(isChosen);
  };
  const onsubmit = (event: Event) => {
    event.preventDefault();
    end(true);
  };
  const dialog = el(
    'dialog',
    { 'aria-label': title, onclose: () => end(false) },
    el(
      'form',
      { onsubmit },
      el('h2', {}, title),
      el('div', { class: 'dialog-body stack' }, body),
      el(
        'footer',
        { class: 'row' },
        button(action ? 'Cancel' : 'Close', () => end(false)),
        action && el('button', { class: 'primary' }, action),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return promise;
}
