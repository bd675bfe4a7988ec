// The page of one asset: its source beside a LOD, with a panel to inspect it or to edit it.
import './asset.css';

import { button, el, emptyState, fill } from '../dom.ts';
import { CutEditor } from '../edit/cut.ts';
import type { Bench, Editor } from '../edit/editor.ts';
import { PackageEditor } from '../edit/package.ts';
import type { Shortcut } from '../keys.ts';
import type { Change, Context, MountedPage, Page } from '../page.ts';
import { commandBox, problemsOf } from '../problems.ts';
import { countText } from '../quantities.ts';
import { type Inspection, type Problem, server, type Sources, type Verdict } from '../server.ts';
import { verdictBadge } from '../verdict.ts';
import { SyncedPlayback } from './synced-playback.ts';
import { failureSection, lodSection, measureSections, warningSection, warningsOf } from './findings.ts';
import { MotionPanel } from './motion.ts';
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
    () => this.#setEditing(false),
  );
  readonly #versions: Versions;
  readonly #badges = el('div', { class: 'row' });
  readonly #tabs = el('div', { class: 'tabs segmented', role: 'group', 'aria-label': 'Panel' });
  readonly #failures = el('div');
  readonly #lodTable = el('div');
  readonly #findings = el('div');
  readonly #inspector = el('div', {}, this.#failures, this.#lodTable, this.#motion.element, this.#findings);
  readonly #workspace: HTMLElement;
  readonly #missing: HTMLElement;
  #kind?: Kind;
  #editor?: Editor;
  #round = 0;
  /** A change that a later one overtakes is still to be acted on. */
  #due: Change = { built: true, sources: true };

  constructor(root: HTMLElement, context: Context) {
    const id = (this.title = context.argument);
    this.#versions = new Versions(context, this.#playback, this.#viewport);
    this.#viewport.onDrawn = () => this.#motion.follow();
    this.#viewport.onPick = (hit) => this.#viewport.isEditing && this.#editor?.pick(hit);
    const heading = el('header', { class: 'heading' }, el('h1', {}, id), this.#badges, this.#tabs);
    this.#workspace = el(
      'div',
      { class: 'workspace asset' },
      el('div', { class: 'view' }, this.#viewport.element, this.#controls.element),
      el('aside', { class: 'panel' }, heading, this.#inspector),
    );
    this.#missing = emptyState(
      'There is no such asset',
      el('code', {}, id),
      el('a', { href: '#/' }, 'Go to the gallery'),
    );
    this.#missing.hidden = true;
    root.append(this.#workspace, this.#missing);
    void this.#reload();
  }

  get shortcuts(): Shortcut[] {
    const editor = this.#editor;
    const { isEditing } = this.#viewport;
    return [
      ...(editor && isEditing ? editor.shortcuts : []),
      ...(editor ? [{ keys: ['E'], does: 'Edit, or inspect', run: () => this.#setEditing(!isEditing) }] : []),
      { keys: ['[', ']'], does: 'Better or lighter LOD', run: (i) => this.#stepLod(i === 0 ? -1 : 1) },
      ...this.#motion.shortcuts,
      ...this.#controls.shortcuts,
    ];
  }

  update(context: Context, { built, sources }: Change): void {
    this.#versions.context = context;
    this.#due = { built: built || this.#due.built, sources: sources || this.#due.sources };
    void this.#reload();
  }

  dispose(): void {
    this.#round++;
    this.#versions.abandon();
    this.#editor?.dispose();
    this.#playback.dispose();
    this.#viewport.dispose();
  }

  async #reload(): Promise<void> {
    const round = ++this.#round;
    const [id, versions] = [this.title, this.#versions];
    const errors: Problem[] = [];
    const noting = (error: unknown) => void errors.push(...problemsOf(error));
    const sources = versions.context.status.src === undefined ? undefined : await server.sources().catch(noting);
    if (round !== this.#round) return;
    const kind = errors.length > 0 ? this.#kind : sources?.assets.find((asset) => asset.id === id)?.kind;
    versions.hasSource = kind !== undefined;
    this.#missing.hidden = versions.hasSource || versions.lods.length > 0;
    this.#workspace.hidden = !this.#missing.hidden;
    if (this.#workspace.hidden) return;
    const due = kind === this.#kind ? this.#due : { built: true, sources: true };
    this.#setKind(kind);
    this.#due = { built: false, sources: false };
    if (due.sources || !versions.hasSource) void versions.loadSource();
    if (due.sources) this.#editor?.reload?.();
    if (due.built) void versions.loadLod();
    this.#showLods();

    const [verdict, inspection] = await Promise.all([
      server.verdict(id).catch(noting),
      server.inspect(id).catch(noting),
    ]);
    if (round === this.#round) this.#showFindings(verdict, inspection, errors);
  }

  #showFindings(verdict: Verdict | undefined, inspection: Inspection | undefined, errors: Problem[]): void {
    const warnings = warningsOf(verdict, inspection);
    const showWarnings = () => {
      this.#setEditing(false);
      this.#findings.scrollIntoView();
    };
    const count = countText(warnings.length, 'warning');
    fill(
      this.#badges,
      verdict && verdictBadge(verdict),
      warnings.length > 0 && button(count, showWarnings, { class: 'badge warn', 'data-key': 'warnings' }),
    );
    fill(this.#failures, failureSection(verdict, errors));
    fill(this.#findings, warningSection(warnings, verdict), inspection && measureSections(inspection));
    const { buildCommand = '' } = this.#versions.context.status;
    const advice = el('p', {}, el('b', {}, 'This LOD is older than the source.'), ' To keep it fresh, run:');
    fill(this.#viewport.panes[1].footer, verdict?.verdict === 'stale' && [advice, commandBox(buildCommand)]);
    this.#viewport.marks.fits = inspection?.fits ?? [];
    this.#viewport.invalidate();
  }

  #showLods(): void {
    const { context, lod } = this.#versions;
    fill(
      this.#lodTable,
      lodSection(context.release.assets.get(this.title), lod?.tier, (tier) => this.#chooseLod(tier)),
    );
  }

  #chooseLod(tier: number): void {
    void this.#versions.choose(tier);
    this.#showLods();
  }

  #stepLod(step: number): void {
    const { lods, lod } = this.#versions;
    const next = lod && lods[lods.indexOf(lod) + step];
    if (next) this.#chooseLod(next.tier);
  }

  #setKind(kind: Kind | undefined): void {
    if (kind === this.#kind) return;
    this.#kind = kind;
    this.#editor?.dispose();
    this.#editor?.element.remove();
    const versions = this.#versions;
    versions.preview = undefined;
    const bench: Bench = { id: this.title, playback: this.#playback, viewport: this.#viewport, versions };
    const canEdit = kind !== undefined && versions.context.status.editable;
    this.#editor = !canEdit ? undefined : kind === 'model' ? new CutEditor(bench) : new PackageEditor(bench);
    if (this.#editor) this.#inspector.after(this.#editor.element);
    // A package is there to be edited, and a model mostly to be looked at.
    this.#showPanel(canEdit && kind !== 'model');
  }

  #setEditing(isEditing: boolean): void {
    if (isEditing !== this.#viewport.isEditing) this.#showPanel(isEditing);
  }

  #showPanel(isEditing: boolean): void {
    const editor = this.#editor;
    this.#viewport.isEditing = this.#inspector.hidden = isEditing;
    this.#viewport.element.classList.toggle('editing', isEditing);
    const tab = (name: string, edits: boolean) =>
      button(name, () => this.#setEditing(edits), {
        'aria-pressed': edits === isEditing,
        'data-key': name,
        title: 'E',
      });
    fill(this.#tabs, editor && [tab('Inspect', false), tab(editor.name, true)]);
    if (editor) editor.element.hidden = !isEditing;
    this.#playback.hold(isEditing ? (this.#versions.preview ? 'turning' : 'still') : undefined);
  }

  #restaged(): void {
    this.#motion.update();
    this.#controls.update();
    this.#editor?.restaged();
    this.#viewport.invalidate();
  }
}

export const assetPage: Page = (root, context) => new AssetPage(root, context);
