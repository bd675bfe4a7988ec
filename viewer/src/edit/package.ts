// Edits a package or a scene. Each edit is saved at once, as a step of the history that the commands keep.
import './edit.css';

import type { Intersection, Object3D } from 'three';

import { showDialog } from '../dialog.ts';
import { button, el, fill, section } from '../dom.ts';
import { acceptDrops } from '../drop.ts';
import type { Shortcut } from '../keys.ts';
import { errorBox, problemList, refusal } from '../problems.ts';
import { type DroppedFile, type PackageStep, type PackageView, server } from '../server.ts';
import { carriageOf, changeOf } from './drag.ts';
import type { Bench, Editor } from './editor.ts';
import { type Entry, entriesOf, isHidden } from './entries.ts';
import { EntryForm } from './form.ts';
import { type Grab, Handles } from './handles.ts';
import { chooseModel, replaceModel } from './import.ts';
import type { Change } from './members.ts';
import { Tint } from './tint.ts';
import { Tree } from './tree.ts';

function onlyFileOf(files: DroppedFile[]): File {
  if (files.length === 1) return files[0].file;
  const names = files.slice(0, 5).map(({ path }) => path);
  throw refusal(
    `A package takes one file, and ${files.length} were dropped: ${names.join(', ')}. Nothing was changed.`,
    'drop the model alone, or a ZIP of them all',
  );
}

export class PackageEditor implements Editor {
  readonly name = 'Edit';
  readonly key = 'E';
  readonly holdsCamera = true;
  readonly element: HTMLElement;
  readonly shortcuts: Shortcut[] = [
    { keys: ['Ctrl+Z'], does: 'Undo', whileTyping: true, run: () => this.#travel('undo') },
    { keys: ['Ctrl+Shift+Z', 'Ctrl+Y'], does: 'Redo', whileTyping: true, run: () => this.#travel('redo') },
    { keys: ['P', 'N'], does: 'Previous or next part', run: (i) => this.#stepSelection(i === 0 ? -1 : 1) },
    { keys: ['H'], does: 'Hide or show the part', run: () => this.#toggleHidden() },
  ];
  readonly #bench: Bench;
  readonly #handles: Handles;
  readonly #tint = new Tint(0x3db8ff, false);
  readonly #tree = new Tree((id) => this.#select(id));
  readonly #undo = button('Undo', () => this.#travel('undo'), { disabled: true });
  readonly #redo = button('Redo', () => this.#travel('redo'), { disabled: true });
  readonly #replace = button('New model…', () => chooseModel((model) => this.#replaceModel(model)), {
    hidden: true,
  });
  /** Why the document cannot be read, for as long as that is so. */
  readonly #unreadable = el('div', { class: 'outcome' });
  readonly #outcome = el('div', { class: 'outcome', role: 'status' });
  readonly #formHolder = el('div');
  readonly #stopDrops: () => void;
  #view?: PackageView;
  #entries: Entry[] = [];
  #selectedId = '';
  readonly #forms = new Map<string, EntryForm>();
  #held?: Object3D;
  #wasUnanswered = false;
  #queue: Promise<unknown> = Promise.resolve();
  #isDisposed = false;

  constructor(bench: Bench) {
    this.#bench = bench;
    this.#handles = new Handles(bench.viewport);
    this.shortcuts.push(this.#handles.shortcut);
    const history = el('div', { class: 'row' }, this.#undo, this.#redo, el('span', { class: 'spacer' }), this.#replace);
    const parts = section('Parts', this.#tree.element, history);
    this.element = el('div', {}, parts, this.#formHolder, this.#unreadable, this.#outcome);
    this.#stopDrops = acceptDrops(bench.viewport.element, 'Drop a model to replace this one', (files) =>
      this.#replaceModel(files.then(onlyFileOf)),
    );
  }

  pick([hit]: Intersection[]): void {
    const owners = new Map(this.#entries.map((entry) => [this.#objectOf(entry), entry]));
    let object: Object3D | undefined = hit?.object;
    while (object && !owners.has(object)) object = object.parent ?? undefined;
    this.#select(object ? owners.get(object)!.id : '');
  }

  reload(): void {
    const read = async () => {
      const version = this.#view?.version;
      await this.#read();
      // What was said of another version, or of a server that was away, no longer holds.
      if (this.#view?.version !== version || this.#wasUnanswered) fill(this.#outcome);
      this.#wasUnanswered = false;
    };
    this.#queue = this.#queue.then(read).catch((error) => fill(this.#unreadable, errorBox(error)));
  }

  restaged(): void {
    const entry = !this.element.hidden && !isHidden(this.#selected) ? this.#selected : undefined;
    const object = entry && this.#objectOf(entry);
    if (this.#handles.isDragging && object === this.#held) return;
    this.#held = object;
    this.#tint.apply(object);
    this.#handles.attach(object && this.#grabOf(entry, object));
    this.#bench.viewport.invalidate();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#tint.apply(undefined);
    this.#handles.dispose();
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
    fill(this.#unreadable);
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
    if (entry && !this.#forms.has(entry.id))
      this.#forms.set(entry.id, new EntryForm(entry, (change) => this.#save(entry.id, change)));
    const form = entry && this.#forms.get(entry.id)!;
    form?.show(entry!);
    if (form?.element !== this.#formHolder.firstChild) fill(this.#formHolder, form?.element);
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

  /** The model must be at rest. */
  #grabOf(entry: Entry, object: Object3D): Grab {
    const carriage = carriageOf(entry, (each) => this.#objectOf(each));
    const dropped: Grab['dropped'] = (...drag) => {
      const change = () => changeOf(this.#entries.find(({ id }) => id === entry.id) ?? entry, carriage, ...drag);
      // The drag has moved the part on screen, where it must not stay if that is refused.
      void this.#save(entry.id, change).then(
        (isSaved) => isSaved || this.#isDisposed || this.#bench.playback.restage(),
      );
    };
    return { object, turnsAndScales: true, dropped };
  }

  #toggleHidden(): void {
    const part = this.#selectedId;
    if (part) void this.#save(part, () => ({ hidden: !this.#entries.find(({ id }) => id === part)?.hidden }));
  }

  #replaceModel(model: File | Promise<File>): void {
    void this.#step(async () => replaceModel(this.#bench.id, await model)).then((isSaved) => {
      // A drop on the panes is taken on any tab.
      if (this.element.hidden && this.#outcome.hasChildNodes())
        void showDialog(isSaved ? 'Replaced' : 'Not replaced', [...this.#outcome.childNodes]);
    });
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
        await this.#read().catch(() => (this.#wasUnanswered = true));
        fill(this.#outcome, errorBox(error));
        return false;
      }
    };
    const outcome = this.#queue.then(attempt);
    this.#queue = outcome;
    return outcome;
  }
}
