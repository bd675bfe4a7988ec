import type { Card, Chore } from './card.ts';

/** A browser opens six connections to a server, and the rest of the page needs some. */
const mostAtOnce = 3;

/** Fetches pictures and verdicts, for the cards that are in view. */
export class LazyLoader {
  /** Their verdicts are needed, in view or not. */
  toJudge: Card[] = [];
  readonly #judged: () => void;
  readonly #cards = new Map<Element, Card>();
  readonly #inView = new Set<Card>();
  readonly #observer: IntersectionObserver;
  #running = 0;

  constructor(scroller: HTMLElement, judged: () => void) {
    this.#judged = judged;
    const seen = (entries: IntersectionObserverEntry[]) => {
      for (const { target, isIntersecting } of entries) {
        const card = this.#cards.get(target);
        if (card) this.#inView[isIntersecting ? 'add' : 'delete'](card);
      }
      this.run();
    };
    this.#observer = new IntersectionObserver(seen, { root: scroller, rootMargin: '100px' });
  }

  add(card: Card): void {
    this.#cards.set(card.element, card);
    this.#observer.observe(card.element);
  }

  remove(card: Card): void {
    this.#cards.delete(card.element);
    this.#inView.delete(card);
    this.#observer.unobserve(card.element);
  }

  run(): void {
    for (const card of this.#inView) for (const chore of ['picture', 'verdict'] as const) this.#begin(card, chore);
    for (const card of this.toJudge) this.#begin(card, 'verdict');
  }

  dispose(): void {
    this.#observer.disconnect();
    this.#inView.clear();
    this.toJudge = [];
  }

  #begin(card: Card, chore: Chore): void {
    if (this.#running === mostAtOnce || !card.isDue(chore)) return;
    this.#running++;
    void card.runChore(chore).then(() => {
      this.#running--;
      if (chore === 'verdict') this.#judged();
      this.run();
    });
  }
}
