// Edits a package or a scene. Each edit is saved at once, as a step of the history that the commands keep.
import './edit.css';

import type { Intersection, Object3D } from 'three';

import { button, el, fill, section } from '../dom.ts';
import type { Shortcut } from '../keys.ts';
import { errorBox, problemList } from '../problems.ts';
import { type PackageStep, type PackageView, server } from '../server.ts';
import type { Bench, Editor } from './editor.ts';
import { type Entry, entriesOf, isHidden } from './entries.ts';
import { EntryForm } from './form.ts';
import { Gizmo, type Handles } from './gizmo.ts';
import { acceptDrops, chooseModel, replaceModel } from './import.ts';
import type { Change } from './members.ts';
import { Tint } from './tint.ts';
import { Tree } from './tree.ts';

const tools: [Handles, caption: string, key: string][] = [
  ['translate', 'Move', 'M'],
  ['rotate', 'Turn', 'T'],
  ['scale', 'Scale', 'R'],
];

export class PackageEditor implements Editor {
  readonly name = 'Edit';
  readonly element: HTMLElement;
  readonly shortcuts: Shortcut[] = [
    { keys: ['Ctrl+Z'], does: 'Undo', whileTyping: true, run: () => this.#travel('undo') },
    { keys: ['Ctrl+Shift+Z', 'Ctrl+Y'], does: 'Redo', whileTyping: true, run: () => this.#travel('redo') },
    { keys: ['P', 'N'], does: 'Previous or next part', run: (i) => this.#stepSelection(i === 0 ? -1 : 1) },
    { keys: ['H'], does: 'Hide or show the part', run: () => this.#toggleHidden() },
    {
      keys: tools.map(([, , key]) => key),
      does: 'Handles to move, turn, scale',
      run: (i) => this.#useTool(tools[i][0]),
    },
  ];
  readonly #bench: Bench;
  readonly #gizmo: Gizmo;
  readonly #tint = new Tint(0x3db8ff, false);
  readonly #tree = new Tree((id) => this.#select(id));
  readonly #undo = button('Undo', () => this.#travel('undo'), { disabled: true });
  readonly #redo = button('Redo', () => this.#travel('redo'), { disabled: true });
  readonly #replace = button('New model…', () => chooseModel((model) => this.#replaceModel(model)), {
    hidden: true,
  });
  readonly #tools = tools.map(([handles, caption, title]) => button(caption, () => this.#useTool(handles), { title }));
  readonly #toolbox = el('div', { class: 'segmented toolbox', role: 'group', 'aria-label': 'Handles' }, this.#tools);
  readonly #outcome = el('div', { class: 'outcome', role: 'status' });
  readonly #formHolder = el('div');
  readonly #stopDrops: () => void;
  #view?: PackageView;
  #entries: Entry[] = [];
  #selectedId = '';
  #form?: EntryForm;
  #queue: Promise<unknown> = Promise.resolve();
  #isDisposed = false;

  constructor(bench: Bench) {
    this.#bench = bench;
    this.#gizmo = new Gizmo(bench.viewport, ({ id }, change) => {
      // The drag has moved the part on screen, where it must not stay if that is refused.
      void this.#save(id, () => change).then((isSaved) => isSaved || this.#isDisposed || bench.playback.restage());
    });
    const history = el('div', { class: 'row' }, this.#undo, this.#redo, el('span', { class: 'spacer' }), this.#replace);
    this.element = el('div', {}, section('Parts', this.#tree.element, history), this.#formHolder, this.#outcome);
    bench.viewport.panes[0].element.append(this.#toolbox);
    this.#stopDrops = acceptDrops(bench.viewport.element, 'Drop a model to replace this one', (model) =>
      this.#replaceModel(model),
    );
    this.#useTool('translate');
  }

  pick(hit?: Intersection): void {
    const owners = new Map(this.#entries.map((entry) => [this.#objectOf(entry), entry]));
    let object = hit?.object;
    while (object && !owners.has(object)) object = object.parent ?? undefined;
    this.#select(object ? owners.get(object)!.id : '');
  }

  reload(): void {
    this.#queue = this.#queue.then(() => this.#read()).catch((error) => fill(this.#outcome, errorBox(error)));
  }

  restaged(): void {
    const entry = this.#bench.viewport.isEditing && !isHidden(this.#selected) ? this.#selected : undefined;
    const object = entry && this.#objectOf(entry);
    this.#tint.apply(object);
    this.#gizmo.attach(entry, (each) => this.#objectOf(each));
    this.#toolbox.hidden = !object;
    this.#bench.viewport.invalidate();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#tint.apply(undefined);
    this.#gizmo.dispose();
    this.#toolbox.remove();
    this.#stopDrops();
  }

  get #selected(): Entry | undefined {
    return this.#entries.find(({ id }) => id === this.#selectedId);
  }

  #objectOf({ id, role }: Entry): Object3D | undefined {
    const unit = this.#bench.playback.figures[0]?.unit;
    if (role !== 'placement') return role === 'part' ? unit?.packagePart(id)?.object : undefined;
    return unit?.placements.find(({ placement }) => placement?.id === id)?.parent ?? undefined;
  }

  async #read(): Promise<void> {
    const view = await server.showPackage(this.#bench.id);
    if (this.#isDisposed) return;
    this.#view = view;
    this.#entries = entriesOf(view.document);
    if (!this.#selected) this.#selectedId = '';
    this.#replace.hidden = Array.isArray(view.document);
    for (const [control, way, keys] of [
      [this.#undo, 'undo', 'Ctrl+Z'],
      [this.#redo, 'redo', 'Ctrl+Shift+Z'],
    ] as const) {
      control.disabled = !this.#canTravel(way);
      control.title = `${view[way].at(0) ?? `Nothing to ${way}`} (${keys})`;
    }
    this.#show();
  }

  #show(): void {
    const entry = this.#selected;
    this.#tree.show(this.#entries, entry, this.#bench.id);
    if (entry && this.#form?.id === entry.id) this.#form.show(entry);
    else {
      this.#form = entry && new EntryForm(entry, (change) => this.#save(entry.id, change));
      fill(this.#formHolder, this.#form?.element);
    }
    this.restaged();
  }

  #select(id: string): void {
    if (id === this.#selectedId) return;
    this.#selectedId = id;
    fill(this.#outcome);
    this.#show();
  }

  #stepSelection(step: number): void {
    const place = this.#entries.findIndex(({ id }) => id === this.#selectedId);
    const next = this.#entries.at((place + step) % this.#entries.length);
    if (next) this.#select(next.id);
  }

  #useTool(handles: Handles): void {
    this.#gizmo.handles = handles;
    this.#tools.forEach((control, i) => (control.ariaPressed = String(tools[i][0] === handles)));
  }

  #toggleHidden(): void {
    const part = this.#selectedId;
    if (part) void this.#save(part, () => ({ hidden: !this.#entries.find(({ id }) => id === part)?.hidden }));
  }

  #replaceModel(model: File): void {
    void this.#step(() => replaceModel(this.#bench.id, model));
  }

  #save(part: string, change: () => Change): Promise<boolean> {
    return this.#step(() =>
      server.editPart({ id: this.#bench.id, version: this.#view?.version, part: part || undefined, ...change() }),
    );
  }

  /** The first step made the package. Without it there would be no asset, and so no page to redo it from. */
  #canTravel(way: 'undo' | 'redo'): boolean {
    const steps = this.#view?.[way] ?? [];
    return steps.length > (way === 'undo' && /^(import|place) /.test(steps.at(-1) ?? '') ? 1 : 0);
  }

  #travel(way: 'undo' | 'redo'): void {
    void this.#step(
      async () => (this.#canTravel(way) ? server[way](this.#bench.id, this.#view!.version) : undefined),
      way === 'undo' ? 'Undid' : 'Redid',
    );
  }

  /** One at a time, each from the document that the last one left. With a `verb`, the step is named after it. */
  #step(take: () => Promise<PackageStep | undefined>, verb?: string): Promise<boolean> {
    const attempt = async () => {
      try {
        const { step, warnings = [] } = (await take()) ?? {};
        fill(
          this.#outcome,
          verb && step && el('p', {}, `${verb}: ${step}`),
          warnings.length > 0 && problemList(warnings, 'warn'),
        );
        await this.#read();
        void this.#bench.versions.context.refresh();
        return true;
      } catch (error) {
        // A refusal may mean that it has changed elsewhere.
        await this.#read().catch(() => undefined);
        fill(this.#outcome, errorBox(error));
        return false;
      }
    };
    const outcome = this.#queue.then(attempt);
    this.#queue = outcome;
    return outcome;
  }
}
