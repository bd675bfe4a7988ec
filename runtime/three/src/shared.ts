export interface Lease<T> {
  value: T;
  release(): void;
}

/** Things by key, each made for its first user and disposed when its last has let go. */
export class Shared<T extends { dispose(): void }, Key = string> {
  readonly #held = new Map<Key, { value: T; users: number }>();
  readonly #make: (key: Key) => T;

  constructor(make: (key: Key) => T) {
    this.#make = make;
  }

  /** Release the loan exactly once. */
  borrow(key: Key): Lease<T> {
    const entry = this.#held.get(key) ?? { value: this.#make(key), users: 0 };
    this.#held.set(key, entry);
    entry.users++;
    const release = () => {
      if (--entry.users > 0) return;
      this.#held.delete(key);
      entry.value.dispose();
    };
    return { value: entry.value, release };
  }
}
