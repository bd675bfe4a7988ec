import type { Card } from './card.ts';

/** A browser opens six connections to a server, and the rest of the page needs some. */
const mostAtOnce = 3;

/** Fetches pictures and verdicts, for the cards that are in view. */
export class LazyLoader {
  readonly #cards = new Map<Element, Card>();
  readonly #inView = new Set<Card>();
  readonly #observer: IntersectionObserver;
  #running = 0;

  constructor(scroller: HTMLElement) {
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
    for (const card of this.#inView) {
      if (this.#running === mostAtOnce) return;
      if (!card.hasChore) continue;
      this.#running++;
      void card.runChore().then(() => {
        this.#running--;
        this.run();
      });
    }
  }

  dispose(): void {
    this.#observer.disconnect();
    this.#inView.clear();
  }
}
