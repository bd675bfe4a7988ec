// The gallery: all that is built, and every source that is not yet.
import './gallery.css';

import { button, type Child, el, emptyState, fill } from '../dom.ts';
import { addDownloads, chooseFiles } from '../drop.ts';
import { chooseModel, importModel } from '../edit/import.ts';
import type { Shortcut } from '../keys.ts';
import type { Context, MountedPage, Page } from '../page.ts';
import { commandBox, problemsOf } from '../problems.ts';
import { countText } from '../quantities.ts';
import { linkTo } from '../routes.ts';
import { server, type Sources, type Status } from '../server.ts';
import { verdictCaptions } from '../verdict.ts';
import { Card, type Kind } from './card.ts';
import { LazyLoader } from './lazy-loader.ts';
import { LibraryProblems } from './library-problems.ts';
import { search } from './search.ts';

/** So that coming back, or a reload, finds it as it was left. */
const memory = { query: '', verdict: '', id: '', ...(JSON.parse(sessionStorage.getItem('gallery') ?? '{}') as object) };
addEventListener('pagehide', () => sessionStorage.setItem('gallery', JSON.stringify(memory)));

const byName = new Intl.Collator('en', { numeric: true });

function howToBegin({ build, buildCommand, editable, faults }: Status): Child {
  const drop = 'Drop a download here: a GLB, FBX, OBJ, VRM or ZIP, or a folder or several files.';
  return (
    faults.length === 0 &&
    emptyState(
      'No assets yet',
      el('p', {}, editable ? drop : 'Build some models into this folder.'),
      !build && buildCommand && [editable && 'Then build it:', commandBox(buildCommand)],
    )
  );
}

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
  readonly #verdicts = el(
    'select',
    { 'aria-label': 'Verdict', value: memory.verdict },
    el('option', { value: '' }, 'Any verdict'),
    verdictCaptions.map(({ verdict, caption }) => el('option', { value: verdict }, caption)),
  );
  readonly #count = el('span', { class: 'muted spacer', role: 'status' });
  readonly #problems = new LibraryProblems(() => this.#context.refresh());
  readonly #grid = el('div', { class: 'grid' });
  readonly #nothing = el('div', { class: 'nothing' });
  readonly #scroller = el('div', { class: 'gallery' }, this.#problems.element, this.#grid, this.#nothing);
  readonly #loader = new LazyLoader(this.#scroller, () => memory.verdict && this.#filter());
  #context: Context;
  /** By kind and id, in order. */
  #cards = new Map<string, Card>();
  #shown: Card[] = [];
  #sources?: Sources;
  #round = 0;

  constructor(root: HTMLElement, context: Context) {
    this.#context = context;
    const { editable } = context.status;
    const choose = () => chooseModel((model) => void this.#import(model));
    const add = () => chooseFiles({ multiple: true }, (files) => void addDownloads(files, this.#context));
    const bar = el(
      'div',
      { class: 'toolbar gallery-bar' },
      this.#search,
      this.#verdicts,
      this.#count,
      editable && button('Add files…', add, { class: 'primary', title: 'As a drop does (A)' }),
      editable && button('Import model…', choose, { title: 'Into a package (I)' }),
    );
    root.append(bar, this.#scroller);
    if (editable) {
      this.shortcuts.push(
        { keys: ['A'], does: 'Add files to the sources', run: add },
        { keys: ['I'], does: 'Import a model into a package', run: choose },
      );
    }
    this.#search.oninput = this.#verdicts.onchange = () => {
      Object.assign(memory, { query: this.#search.value, verdict: this.#verdicts.value, id: '' });
      this.#filter();
      this.#loader.run();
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
    // The shell shows a fault, and meanwhile the sources are taken to be what they were.
    const failed = (error: unknown): Sources => ({
      assets: this.#sources?.assets ?? [],
      problems: status.faults.length > 0 ? [] : problemsOf(error),
    });
    const sources = status.src === undefined ? undefined : await server.sources().catch(failed);
    if (round !== this.#round) return;
    this.#sources = sources;
    const paths = new Map(sources?.assets.map(({ id, path }) => [id, path]));
    const kinds = new Map<string, Kind>([...release.assets.keys()].map((id) => [id, 'built']));
    for (const { id, kind } of sources?.assets ?? []) kinds.set(id, kind);
    const listed = [...kinds, ...[...release.sprites.keys()].map((id) => [id, 'sprite'] as const)];
    const before = this.#cards;
    this.#cards = new Map();
    for (const [id, kind] of listed.sort(([a], [b]) => byName.compare(a, b))) {
      const key = `${kind} ${id}`;
      const card = before.get(key) ?? new Card(id, kind);
      if (!before.delete(key)) this.#loader.add(card);
      card.path = paths.get(id) ?? release.assets.get(id)?.source.path ?? id;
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
    this.#problems.show([...(fault ? [fault] : []), ...(sources?.problems ?? [])], status.editable);
    this.#filter();
    this.#loader.run();
  }

  #filter(): void {
    const cards = [...this.#cards.values()];
    const found = search(cards, memory.query);
    this.#loader.toJudge = memory.verdict ? found : [];
    this.#shown = found.filter(({ verdict }) => !memory.verdict || verdict === memory.verdict);
    const shown = new Set(this.#shown);
    for (const card of cards) card.element.hidden = !shown.has(card);
    const unjudged = this.#loader.toJudge.filter(({ verdict }) => !verdict).length;
    const all = countText(cards.length, 'asset');
    const count = this.#shown.length === cards.length ? all : `${this.#shown.length} of ${all}`;
    this.#count.textContent = count + (unjudged > 0 ? `; ${unjudged} still to check` : '');
    this.#markTabStop();
    const why = found.length === 0 ? `No id or file has “${memory.query}” in it.` : 'None has that verdict.';
    const noMatch = this.#shown.length + unjudged === 0 && emptyState('Nothing matches', el('p', {}, why));
    fill(this.#nothing, cards.length === 0 ? howToBegin(this.#context.status) : noMatch);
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
