import { el, type Props } from '../dom.ts';

/** A text field that is saved on Enter or on leaving it, and that keeps what was typed when its value changes on disk. */
export class Draft {
  readonly input: HTMLInputElement;
  #saved = '';
  /** What was last handed to `save`, until it is typed over. */
  #sent?: string;

  /** `save` resolves to whether it was saved. */
  constructor(props: Props<HTMLInputElement>, save: (text: string) => Promise<boolean>) {
    const input = (this.input = el('input', { spellcheck: false, autocomplete: 'off', ...props }));
    const commit = async () => {
      if (!this.#isTyped) return;
      const text = (this.#sent = input.value);
      const isSaved = await save(text);
      if (this.#sent !== text) return;
      input.ariaInvalid = String(!isSaved);
      if (isSaved) this.#revert();
    };
    input.oninput = () => (this.#sent = undefined);
    // Another window taking the focus is not the end of the typing.
    input.onblur = () => document.hasFocus() && input.isConnected && void commit();
    input.onkeydown = (event) => {
      if (event.key === 'Enter') {
        if (input.ariaInvalid === 'true') this.#sent = undefined;
        void commit();
      }
      // While there is typing to take back, Escape and Ctrl+Z are the field's and not the page's.
      if (this.#isTyped || input.ariaInvalid === 'true') {
        event.stopPropagation();
        if (event.key === 'Escape') this.#revert();
      }
    };
  }

  show(saved: string): void {
    const isClean = this.input.value === this.#saved;
    this.#saved = saved;
    if (isClean && this.input.value !== saved) this.input.value = saved;
  }

  get #isTyped(): boolean {
    return this.input.value !== this.#saved && this.input.value !== this.#sent;
  }

  #revert(): void {
    this.#sent = undefined;
    this.input.ariaInvalid = null;
    if (this.input.value !== this.#saved) this.input.value = this.#saved;
  }
}
