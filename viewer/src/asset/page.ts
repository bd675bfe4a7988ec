// The page of one asset: its source beside a LOD, with a panel to inspect it or to edit it.
import './asset.css';

import { button, el, emptyState, fill } from '../dom.ts';
import { CutEditor } from '../edit/cut.ts';
import type { Bench } from '../edit/editor.ts';
import { PackageEditor } from '../edit/package.ts';
import type { Shortcut } from '../keys.ts';
import type { Change, Context, MountedPage, Page } from '../page.ts';
import { commandBox, problemsOf } from '../problems.ts';
import { bytesText, countText } from '../quantities.ts';
import { linkTo } from '../routes.ts';
import { type Inspection, type Problem, server, type Sources, type Verdict } from '../server.ts';
import { SetupEditor } from '../setup/editor.ts';
import { AssetSettings } from '../setup/settings.ts';
import { verdictBadge } from '../verdict.ts';
import { failureSection, lodSection, measureSections, warningSection, warningsOf } from './findings.ts';
import { MotionPanel } from './motion.ts';
import { Panel } from './panel.ts';
import { SyncedPlayback } from './synced-playback.ts';
import { viewControls } from './toolbar.ts';
import { Versions } from './versions.ts';
import { Viewport } from './viewport.ts';

type Kind = Sources['assets'][number]['kind'];

class AssetPage implements MountedPage {
  readonly title: string;
  readonly #playback = new SyncedPlayback(() => this.#restaged());
  readonly #viewport = new Viewport(this.#playback);
  readonly #controls = viewControls(this.#playback, this.#viewport);
  readonly #motion = new MotionPanel(
    this.#playback,
    () => this.#viewport.invalidate(),
    () => this.#inspect(),
  );
  readonly #bench: Bench;
  readonly #panel: Panel;
  readonly #failures = el('div');
  readonly #lodTable = el('div');
  readonly #findings = el('div');
  readonly #workspace: HTMLElement;
  readonly #missing: HTMLElement;
  #kind?: Kind;
  #setup?: SetupEditor;
  #round = 0;
  /** A change that a later one overtakes is still to be acted on. */
  #due: Change = { built: true, sources: true };

  constructor(root: HTMLElement, context: Context) {
    const id = (this.title = context.argument);
    const [playback, viewport] = [this.#playback, this.#viewport];
    const versions = new Versions(context, playback, viewport);
    const settings = new AssetSettings(id, () => versions.context.refresh());
    this.#bench = { id, playback, viewport, versions, settings, sources: [] };
    const inspector = el('div', {}, this.#failures, this.#lodTable, this.#motion.element, this.#findings);
    this.#panel = new Panel(this.#bench, inspector);
    viewport.onDrawn = () => {
      this.#motion.follow();
      this.#panel.editor?.drawn?.();
    };
    viewport.onPick = (hits) => this.#panel.editor?.pick(hits);
    const view = el('div', { class: 'view' }, viewport.element, this.#controls.element);
    this.#workspace = el('div', { class: 'workspace asset' }, view, this.#panel.element);
    const back = el('a', { href: '#/' }, 'Go to the gallery');
    this.#missing = Object.assign(emptyState('There is no such asset', el('code', {}, id), back), { hidden: true });
    root.append(this.#workspace, this.#missing);
    void this.#reload();
  }

  get shortcuts(): Shortcut[] {
    return [
      ...this.#panel.shortcuts,
      ...(this.#setup ? this.#bench.settings.shortcuts : []),
      { keys: ['[', ']'], does: 'Better or lighter LOD', run: (i) => this.#stepLod(i === 0 ? -1 : 1) },
      ...this.#motion.shortcuts,
      ...this.#controls.shortcuts,
    ];
  }

  update(context: Context, { built, sources }: Change): void {
    this.#bench.versions.context = context;
    this.#due = { built: built || this.#due.built, sources: sources || this.#due.sources };
    void this.#reload();
  }

  dispose(): void {
    this.#round++;
    this.#bench.versions.abandon();
    this.#panel.editors = [];
    this.#playback.dispose();
    this.#viewport.dispose();
  }

  async #reload(): Promise<void> {
    const round = ++this.#round;
    const { id, versions, settings } = this.#bench;
    const errors: Problem[] = [];
    const noting = (error: unknown) => void errors.push(...problemsOf(error));
    const sources = versions.context.status.src === undefined ? undefined : await server.sources().catch(noting);
    if (round !== this.#round) return;
    const isListed = errors.length === 0;
    if (isListed) this.#bench.sources = sources?.assets ?? [];
    const kind = isListed ? sources?.assets.find((asset) => asset.id === id)?.kind : this.#kind;
    versions.hasSource = kind !== undefined || !isListed;
    this.#missing.hidden = versions.hasSource || versions.lods.length > 0;
    this.#workspace.hidden = !this.#missing.hidden;
    if (this.#workspace.hidden) return;
    const due = kind === this.#kind ? this.#due : { built: true, sources: true };
    this.#setKind(kind);
    this.#due = { built: false, sources: false };
    if (due.sources || !versions.hasSource) void versions.loadSource();
    if (due.sources) for (const editor of this.#panel.editors) editor.reload?.();
    if (due.sources && this.#setup) settings.reload();
    if (due.built) void versions.loadLod();
    this.#showLods();

    const [verdict, inspection] = await Promise.all([
      server.verdict(id).catch(noting),
      server.inspect(id).catch(noting),
    ]);
    if (round !== this.#round) return;
    if (verdict) versions.takeVerdict(verdict, kind === 'model');
    this.#showFindings(verdict, inspection, errors);
  }

  #showFindings(verdict: Verdict | undefined, inspection: Inspection | undefined, errors: Problem[]): void {
    const { id, versions } = this.#bench;
    const warnings = warningsOf(verdict, inspection);
    const showWarnings = () => {
      this.#inspect();
      this.#findings.scrollIntoView();
    };
    const count = countText(warnings.length, 'warning');
    fill(
      this.#panel.badges,
      verdict && verdictBadge(verdict),
      warnings.length > 0 && button(count, showWarnings, { class: 'badge warn', 'data-key': 'warnings' }),
      el('span', { class: 'spacer' }),
      versions.lod && el('a', { href: linkTo('playtest', id) }, 'Playtest it'),
    );
    const fixOf = (problem: Problem) => this.#setup?.fixButton(problem, () => this.#panel.show(this.#setup));
    fill(this.#failures, failureSection(verdict, errors, fixOf));
    fill(this.#findings, warningSection(warnings, verdict, fixOf), inspection && measureSections(inspection));
    const { build, buildCommand = '' } = versions.context.status;
    const advice = el('p', {}, el('b', {}, 'This LOD is older than the source.'), ' To keep it fresh, run:');
    fill(this.#viewport.panes[1].footer, verdict?.verdict === 'stale' && !build && [advice, commandBox(buildCommand)]);
    if (versions.hasSource) this.#viewport.panes[0].size = inspection && bytesText(inspection.sizes.bytes);
    this.#viewport.marks.fits = inspection?.fits ?? [];
    this.#viewport.invalidate();
  }

  #showLods(): void {
    const { context, lod } = this.#bench.versions;
    fill(
      this.#lodTable,
      lodSection(context.release.assets.get(this.title), lod?.tier, (tier) => this.#chooseLod(tier)),
    );
  }

  #chooseLod(tier: number): void {
    void this.#bench.versions.choose(tier);
    this.#showLods();
  }

  #stepLod(step: number): void {
    const { lods, lod } = this.#bench.versions;
    const next = lod && lods[lods.indexOf(lod) + step];
    if (next) this.#chooseLod(next.tier);
  }

  #setKind(kind: Kind | undefined): void {
    if (kind === this.#kind) return;
    this.#kind = kind;
    const bench = this.#bench;
    bench.versions.preview = undefined;
    const canEdit = kind !== undefined && bench.versions.context.status.editable;
    this.#panel.editors = [];
    this.#setup = canEdit && kind !== 'scene' ? new SetupEditor(bench) : undefined;
    const own = !canEdit ? undefined : kind === 'model' ? new CutEditor(bench) : new PackageEditor(bench);
    this.#panel.editors = [this.#setup, own].filter((editor) => editor !== undefined);
    this.#panel.element.append(bench.settings.outcome);
    // A package is there to be edited, and a model mostly to be looked at.
    this.#panel.show(kind === 'model' ? undefined : own);
  }

  #inspect(): void {
    if (this.#panel.editor) this.#panel.show();
  }

  #restaged(): void {
    this.#motion.update();
    this.#controls.update();
    for (const editor of this.#panel.editors) editor.restaged();
    this.#viewport.invalidate();
  }
}

export const assetPage: Page = (root, context) => new AssetPage(root, context);
