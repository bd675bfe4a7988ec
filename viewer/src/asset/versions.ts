import { type Child, el, emptyState } from '../dom.ts';
import type { Context } from '../page.ts';
import { commandBox, errorBox, problemList } from '../problems.ts';
import { downloadText } from '../quantities.ts';
import { draftManifest, type LodEntry, sourceManifest } from '../release.ts';
import type { Verdict } from '../server.ts';
import type { SyncedPlayback, Side } from './synced-playback.ts';
import { builtAssets, fetchAssets, Figure, type AssetSet } from './figure.ts';
import type { Viewport } from './viewport.ts';

/** Decides which version of the asset each pane shows, and loads it. The old one stays until the new one is there. */
export class Versions {
  context: Context;
  /** The manifest of a cut that is on trial. */
  preview?: string;
  hasSource = false;
  #wantedTier?: number;
  /** The build that is running, or a fix of what stops one. */
  #awaits?: 'draft' | 'fix';
  #draftStamp = '';
  readonly #playback: SyncedPlayback;
  readonly #viewport: Viewport;
  readonly #loads = [0, 0];

  constructor(context: Context, playback: SyncedPlayback, viewport: Viewport) {
    this.context = context;
    this.#playback = playback;
    this.#viewport = viewport;
  }

  get lods(): LodEntry[] {
    return this.context.release.assets.get(this.context.argument)?.models ?? [];
  }

  /** At first the best, or if that stands in for the source, the lightest. */
  get lod(): LodEntry | undefined {
    return this.lods.find(({ tier }) => tier === this.#wantedTier) ?? this.lods.at(this.hasSource ? 0 : -1);
  }

  choose(tier: number): Promise<void> {
    this.#wantedTier = tier;
    this.#awaits = undefined;
    return this.loadLod();
  }

  loadSource(): Promise<void> {
    const { release, status } = this.context;
    if (this.hasSource)
      return this.#load(0, this.preview ? 'Cut, not saved' : 'Source', () =>
        fetchAssets(this.preview ?? sourceManifest),
      );
    const best = this.lods.at(0);
    const why = status.src === undefined ? 'Run shipshape view with --src to see that.' : `It is not in ${status.src}.`;
    const note = el('p', { class: 'note' }, `The best LOD stands in for the source. ${why}`);
    const size = best && this.#sizeOf(best);
    return this.#load(0, `LOD ${best?.tier ?? ''}`, best && (() => builtAssets(release, best.tier)), note, size);
  }

  loadLod(): Promise<void> {
    const { lod, context } = this;
    if (this.#awaits === 'draft') {
      const note = el('p', { class: 'note' }, 'A quick one, while the LODs are built.');
      return this.#load(1, 'Draft LOD', () => fetchAssets(draftManifest(context.argument)), note, '');
    }
    if (!lod) return this.#load(1, 'LOD', undefined, this.#whyNoLod(), '');
    return this.#load(1, `LOD ${lod.tier}`, () => builtAssets(context.release, lod.tier), undefined, this.#sizeOf(lod));
  }

  /** The LOD's pane shows a draft, or why there is no LOD, where the verdict calls for that. */
  takeVerdict({ verdict }: Verdict, mayDraft: boolean): void {
    const { build } = this.context.status;
    const isDue = build !== undefined && (verdict === 'unbuilt' || verdict === 'stale');
    const awaits = isDue && mayDraft ? 'draft' : verdict === 'failed' && !this.lod ? 'fix' : undefined;
    const isChanged =
      awaits !== this.#awaits || (awaits === 'draft' && this.#draftStamp !== this.context.status.srcStamp);
    [this.#awaits, this.#draftStamp] = [awaits, this.context.status.srcStamp];
    if (isChanged) void this.loadLod();
  }

  /** What is on its way is dropped when it comes. */
  abandon(): void {
    this.#loads[0]++;
    this.#loads[1]++;
  }

  #sizeOf({ bytes }: LodEntry): string {
    return downloadText(bytes, this.context.release.assets.get(this.context.argument)?.clipBytes);
  }

  #whyNoLod(): Child {
    const { build, buildCommand = '' } = this.context.status;
    if (this.#awaits === 'fix') return emptyState('It cannot be built', el('p', {}, 'The cause is under Failures.'));
    if (build) return emptyState('Building', el('p', {}, 'It will appear here.'));
    return emptyState('Not built yet', el('p', {}, 'Run this, and it will appear here.'), commandBox(buildCommand));
  }

  async #load(side: Side, title: string, assetSet?: () => AssetSet | Promise<AssetSet>, note?: Child, size?: string) {
    const load = ++this.#loads[side];
    const { panes, loader } = this.#viewport;
    panes[side].setBusy();
    let figure: Figure | undefined;
    let message = note;
    try {
      figure = assetSet && (await Figure.load(await assetSet(), this.context.argument, loader, this.#playback.random));
      if (figure?.warnings.length) message = el('div', { class: 'note' }, problemList(figure.warnings, 'warn'));
    } catch (error) {
      message = emptyState('It cannot be shown', errorBox(error));
    }
    // A new figure would take the part out of the user's hand.
    await this.#viewport.released();
    if (load !== this.#loads[side]) return figure?.dispose();
    this.#playback.place(side, figure);
    // A pane is busy until it has been drawn.
    await this.#viewport.nextFrame();
    if (load !== this.#loads[side]) return;
    panes[side].show(title, figure, message);
    if (size !== undefined) panes[side].size = size;
  }
}
