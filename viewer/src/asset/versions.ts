import { type Child, el, emptyState } from '../dom.ts';
import type { Context } from '../page.ts';
import { commandBox, errorBox, problemList } from '../problems.ts';
import { bytesText } from '../quantities.ts';
import { type RungEntry, sourceManifest } from '../release.ts';
import type { Cast, Side } from './cast.ts';
import { builtShelf, fetchShelf, Figure, type Shelf } from './figure.ts';
import type { Viewport } from './viewport.ts';

/** Decides which version of the asset each pane shows, and loads it. The old one stays until the new one is there. */
export class Versions {
  context: Context;
  /** The manifest of a cut that is on trial. */
  preview?: string;
  hasSource = false;
  #wantedTier?: number;
  readonly #cast: Cast;
  readonly #viewport: Viewport;
  readonly #loads = [0, 0];

  constructor(context: Context, cast: Cast, viewport: Viewport) {
    this.context = context;
    this.#cast = cast;
    this.#viewport = viewport;
  }

  get rungs(): RungEntry[] {
    return this.context.release.assets.get(this.context.argument)?.models ?? [];
  }

  /** At first the best, or if that stands in for the source, the lightest. */
  get rung(): RungEntry | undefined {
    return this.rungs.find(({ tier }) => tier === this.#wantedTier) ?? this.rungs.at(this.hasSource ? 0 : -1);
  }

  choose(tier: number): Promise<void> {
    this.#wantedTier = tier;
    return this.loadRung();
  }

  loadSource(): Promise<void> {
    const { release, status } = this.context;
    if (this.hasSource)
      return this.#load(0, this.preview ? 'Cut, not saved' : 'Source', () =>
        fetchShelf(this.preview ?? sourceManifest),
      );
    const best = this.rungs.at(0);
    const why = status.src === undefined ? 'Run shipshape view with --src to see that.' : `It is not in ${status.src}.`;
    const note = el('p', { class: 'note' }, `The best rung stands in for the source. ${why}`);
    return this.#load(0, `Rung ${best?.tier ?? ''}`, best && (() => builtShelf(release, best.tier)), best, note);
  }

  loadRung(): Promise<void> {
    const { rung, context } = this;
    if (rung) return this.#load(1, `Rung ${rung.tier}`, () => builtShelf(context.release, rung.tier), rung);
    const { buildCommand } = context.status;
    const advice = buildCommand && [el('p', {}, 'Run this, and it will appear here.'), commandBox(buildCommand)];
    return this.#load(1, 'Rung', undefined, undefined, emptyState('Not built yet', advice));
  }

  /** What is on its way is dropped when it comes. */
  abandon(): void {
    this.#loads[0]++;
    this.#loads[1]++;
  }

  async #load(side: Side, title: string, shelf?: () => Shelf | Promise<Shelf>, rung?: RungEntry, note?: Child) {
    const load = ++this.#loads[side];
    const { panes, loader } = this.#viewport;
    panes[side].setBusy();
    let figure: Figure | undefined;
    let message = note;
    try {
      figure = shelf && (await Figure.load(await shelf(), this.context.argument, loader, this.#cast.random));
      if (figure?.warnings.length) message = el('div', { class: 'note' }, problemList(figure.warnings, 'warn'));
    } catch (error) {
      message = emptyState('It cannot be shown', errorBox(error));
    }
    if (load !== this.#loads[side]) return figure?.dispose();
    this.#cast.place(side, figure);
    // A pane is busy until it has been drawn.
    await this.#viewport.nextFrame();
    if (load === this.#loads[side]) panes[side].show(title, figure, rung && bytesText(rung.bytes), message);
  }
}
