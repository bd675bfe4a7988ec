/** Things that outlast one call from the C++, which names them by number. */
export class Registry<Item> {
  #items = new Map<number, Item>();
  #lastId = 0;

  add(item: Item): number {
    this.#items.set(++this.#lastId, item);
    return this.#lastId;
  }

  get(id: number): Item {
    return this.#items.get(id)!;
  }

  take(id: number): Item {
    const item = this.get(id);
    this.#items.delete(id);
    return item;
  }
}
