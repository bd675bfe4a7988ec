import { button, el, fill } from '../dom.ts';
import type { Shortcut } from '../keys.ts';
import { errorBox } from '../problems.ts';
import { server, type SettingChange, type SettingsView } from '../server.ts';

type Table = Record<string, unknown>;
type Way = 'undo' | 'redo';

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const tableIn = (layer: Table | undefined, key: string) => (isTable(layer?.[key]) ? layer[key] : {});

/** One asset's part of `shipshape.json`. Each change is saved at once, as a step that can be undone. */
export class AssetSettings {
  /** Undefined until it has been read. */
  view?: SettingsView;
  /** What became of the last step. */
  readonly outcome = el('div', { class: 'outcome', role: 'status', 'aria-label': 'Settings' });
  readonly shortcuts: Shortcut[] = [
    { keys: ['Ctrl+Z'], does: 'Undo a setting', whileTyping: true, run: () => this.#travel('undo') },
    { keys: ['Ctrl+Shift+Z', 'Ctrl+Y'], does: 'Redo a setting', whileTyping: true, run: () => this.#travel('redo') },
  ];
  readonly #id: string;
  readonly #refresh: () => Promise<void>;
  readonly #followers = new Set<() => void>();
  #queue: Promise<unknown> = Promise.resolve();
  #wasUnanswered = false;

  constructor(id: string, refresh: () => Promise<void>) {
    this.#id = id;
    this.#refresh = refresh;
  }

  /** Its own value, or else the one that it shares. */
  value(key: string): unknown {
    return this.view?.own[key] ?? this.view?.shared[key];
  }

  /** Of a setting whose layers add up, without the members that are turned off. */
  table(key: string): Table {
    const members = Object.entries({ ...tableIn(this.view?.shared, key), ...tableIn(this.view?.own, key) });
    return Object.fromEntries(members.filter(([, value]) => value !== false));
  }

  /** Turns off a setting, or a member of one. What it shares must be overruled, and the rest is only removed. */
  without(key: string, member?: string): SettingChange {
    const shared = this.view?.shared;
    if (member === undefined) return { path: [key], value: shared?.[key] ? false : undefined };
    return { path: [key, member], value: Object.hasOwn(tableIn(shared, key), member) ? false : undefined };
  }

  /** `show` is called now, and after each reading. Returns what ends that. */
  follow(show: () => void): () => void {
    this.#followers.add(show);
    show();
    return () => this.#followers.delete(show);
  }

  historyRow(): HTMLElement {
    const buttons = (['undo', 'redo'] as const).map((way) => {
      const control = button(way === 'undo' ? 'Undo' : 'Redo', () => this.#travel(way));
      this.follow(() => {
        const step = this.view?.[way].at(0);
        Object.assign(control, { disabled: step === undefined, title: step ?? `Nothing to ${way}` });
      });
      return control;
    });
    return el('div', { class: 'row' }, buttons);
  }

  /** The page says why, if it cannot be read. */
  reload(): void {
    const read = async () => {
      const version = this.view?.version;
      await this.#read();
      if (this.view?.version !== version || this.#wasUnanswered) fill(this.outcome);
      this.#wasUnanswered = false;
    };
    this.#queue = this.#queue.then(read).catch(() => undefined);
  }

  /** The changes are worked out when their turn comes, and that may throw. Resolves to whether they were saved. */
  save(label: string, changes: () => SettingChange[] | Promise<SettingChange[]>): Promise<boolean> {
    return this.#step('Saved', async () => server.changeSettings(this.#id, label, await changes(), this.view?.version));
  }

  async #read(): Promise<void> {
    this.view = await server.settings(this.#id);
    for (const show of this.#followers) show();
  }

  #travel(way: Way): void {
    void this.#step(way === 'undo' ? 'Undid' : 'Redid', async () =>
      this.view?.[way].length ? server.travelSettings(this.#id, way, this.view.version) : undefined,
    );
  }

  /** One at a time, each from the settings that the last one left. */
  #step(verb: string, take: () => Promise<{ step: string } | undefined>): Promise<boolean> {
    const attempt = async () => {
      fill(this.outcome, el('p', { class: 'muted' }, 'Saving…'));
      try {
        const taken = await take();
        await Promise.all([this.#read(), this.#refresh()]);
        const undo = verb === 'Saved' && button('Undo this', () => this.#travel('undo'), { class: 'quiet' });
        fill(
          this.outcome,
          taken && el('p', { class: 'row' }, el('span', { class: 'spacer' }, `${verb}: ${taken.step}`), undo),
        );
        return true;
      } catch (error) {
        // A refusal may mean that it has changed elsewhere.
        await this.#read().catch(() => (this.#wasUnanswered = true));
        fill(this.outcome, el('p', {}, 'Not saved.'), errorBox(error));
        return false;
      }
    };
    const outcome = this.#queue.then(attempt);
    this.#queue = outcome;
    return outcome;
  }
}
