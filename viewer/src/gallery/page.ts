// The gallery: all that is built, and every source that is not yet.
import './gallery.css';

import { button, el, emptyState, fill } from '../dom.ts';
import { acceptDrops, chooseModel, importModel } from '../edit/import.ts';
import type { Shortcut } from '../keys.ts';
import type { Context, MountedPage, Page } from '../page.ts';
import { commandBox, problemList, problemsOf } from '../problems.ts';
import { countText } from '../quantities.ts';
import { linkTo } from '../routes.ts';
import { server, type Sources } from '../server.ts';
import { Card, type Kind } from './card.ts';
import { LazyLoader } from './lazy-loader.ts';

/** So that coming back finds it as it was left. */
const memory = { query: '', id: '' };

const byName = new Intl.Collator('en', { numeric: true });

class Gallery implements MountedPage {
  readonly title = 'Gallery';
  readonly shortcuts: Shortcut[] = [
    { keys: ['/'], does: 'Search', run: () => this.#search.select() },
    {
      keys: ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'],
      does: 'Move among the assets',
      run: (i) => this.#move(i),
    },
    { keys: ['Home', 'End'], does: 'First or last', run: (i) => this.#shown.at(-i)?.element.focus() },
    { keys: ['Enter'], does: 'Open' },
  ];
  readonly #search = el('input', {
    type: 'search',
    placeholder: 'Search  /',
    value: memory.query,
    'aria-label': 'Search',
  });
  readonly #count = el('span', { class: 'muted spacer', role: 'status' });
  readonly #problems = el('div');
  readonly #grid = el('div', { class: 'grid' });
  readonly #nothing = el('div', { class: 'nothing' });
  readonly #scroller = el('div', { class: 'gallery' }, this.#problems, this.#grid, this.#nothing);
  readonly #loader = new LazyLoader(this.#scroller);
  #context: Context;
  /** By kind and id, in order. */
  #cards = new Map<string, Card>();
  #shown: Card[] = [];
  #round = 0;

  constructor(root: HTMLElement, context: Context) {
    this.#context = context;
    const { editable } = context.status;
    const choose = () => chooseModel((model) => void this.#import(model));
    const bar = el(
      'div',
      { class: 'toolbar gallery-bar' },
      this.#search,
      this.#count,
      editable && button('Import model…', choose),
    );
    root.append(bar, this.#scroller);
    if (editable) {
      this.shortcuts.push({ keys: ['I'], does: 'Import a model', run: choose });
      acceptDrops(root, 'Drop a model to import it into a package', (model) => void this.#import(model));
    }
    this.#search.oninput = () => {
      Object.assign(memory, { query: this.#search.value, id: '' });
      this.#filter();
      this.#scroller.scrollTop = 0;
    };
    this.#search.onkeydown = (event) => {
      if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
      event.preventDefault();
      this.#shown.at(0)?.element[event.key === 'Enter' ? 'click' : 'focus']();
    };
    this.#grid.addEventListener('focusin', ({ target }) => {
      memory.id = (target as HTMLElement).dataset.id ?? '';
      this.#markTabStop();
    });
    void this.#list().then(() => {
      if (document.activeElement === document.body) this.#shown.find(({ id }) => id === memory.id)?.element.focus();
    });
  }

  update(context: Context): void {
    this.#context = context;
    void this.#list();
  }

  dispose(): void {
    this.#round++;
    this.#loader.dispose();
  }

  async #list(): Promise<void> {
    const round = ++this.#round;
    const { release, status } = this.#context;
    const failed = (error: unknown): Sources => ({ assets: [], problems: problemsOf(error) });
    const sources = status.src === undefined ? undefined : await server.sources().catch(failed);
    if (round !== this.#round) return;
    const kinds = new Map<string, Kind>([...release.assets.keys()].map((id) => [id, 'built']));
    for (const { id, kind } of sources?.assets ?? []) kinds.set(id, kind);
    const listed = [...kinds, ...[...release.sprites.keys()].map((id) => [id, 'sprite'] as const)];
    const before = this.#cards;
    this.#cards = new Map();
    for (const [id, kind] of listed.sort(([a], [b]) => byName.compare(a, b))) {
      const key = `${kind} ${id}`;
      const card = before.get(key) ?? new Card(id, kind);
      if (!before.delete(key)) this.#loader.add(card);
      card.update(this.#context);
      this.#cards.set(key, card);
    }
    for (const card of before.values()) {
      this.#loader.remove(card);
      card.element.remove();
    }
    // A card that stays is not moved, or it would lose the focus.
    let next = this.#grid.firstElementChild;
    for (const { element } of this.#cards.values()) {
      if (element === next) next = next.nextElementSibling;
      else this.#grid.insertBefore(element, next);
    }
    const fault = release.fault && {
      file: 'manifest.json',
      rule: 'unreadable',
      message: release.fault,
      remedy: 'build again',
    };
    const problems = [...(fault ? [fault] : []), ...(sources?.problems ?? [])];
    fill(this.#problems, problems.length > 0 && problemList(problems, 'warn'));
    this.#filter();
    this.#loader.run();
  }

  #filter(): void {
    const words = memory.query.toLowerCase().split(/\s+/);
    const cards = [...this.#cards.values()];
    for (const { id, kind, element } of cards)
      element.hidden = !words.every((word) => id.toLowerCase().includes(word) || word === kind);
    this.#shown = cards.filter(({ element }) => !element.hidden);
    const all = countText(cards.length, 'asset');
    this.#count.textContent = this.#shown.length === cards.length ? all : `${this.#shown.length} of ${all}`;
    this.#markTabStop();
    const { buildCommand, editable } = this.#context.status;
    const advice = [
      el(
        'p',
        {},
        editable
          ? 'Drop a model here, or put models among your sources, and build them.'
          : 'Build some models into this folder.',
      ),
      buildCommand && commandBox(buildCommand),
    ];
    const noMatch = emptyState('Nothing matches', el('p', {}, `No id has “${memory.query}” in it.`));
    fill(this.#nothing, cards.length === 0 ? emptyState('No assets yet', advice) : this.#shown.length === 0 && noMatch);
  }

  /** The grid is one stop for Tab, however many cards it has. */
  #markTabStop(): void {
    const stop = this.#shown.find(({ id }) => id === memory.id) ?? this.#shown.at(0);
    for (const { element } of this.#cards.values()) element.tabIndex = element === stop?.element ? 0 : -1;
  }

  /** Left, right, up or down. */
  #move(way: number): void {
    const place = this.#shown.findIndex(({ element }) => element === document.activeElement);
    const columns = getComputedStyle(this.#grid).gridTemplateColumns.split(' ').length;
    const wanted = place < 0 ? 0 : place + [-1, 1, -columns, columns][way];
    if (wanted < 0) this.#search.focus();
    else this.#shown.at(Math.min(wanted, this.#shown.length - 1))?.element.focus();
  }

  async #import(model: File): Promise<void> {
    const id = await importModel(model);
    if (id === undefined) return;
    await this.#context.refresh();
    location.hash = linkTo('asset', id);
  }
}

export const galleryPage: Page = (root, context) => new Gallery(root, context);
