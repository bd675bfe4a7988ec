// The routes of `shipshape view`. They are private to this page; src/serve answers them.
//
//   /out/...                  the built folder, so /out/manifest.json is for `Kit.load`
//   /source/manifest.json     with --src: the sources as they now are (fixed, cut, edited and placed, but not
//                             optimised), as a release of one LOD each, with the node indices of the built LODs
//   /draft/manifest.json?id=  one LOD of that source, made in a hurry
import type { Sidecar, Triple } from '../../runtime/three/src/formats.ts';
import { parseExactly } from './exact-json.ts';

export interface Problem {
  file: string;
  rule: string;
  message: string;
  remedy: string;
}

/** What the server refused, and why. */
export class Refusal extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super(problems.map(({ message }) => message).join('; '));
    this.problems = problems;
  }
}

export interface Status {
  /** Of this run of the server. Every write must carry it. */
  token: string;
  /** As the user named them. */
  out: string;
  src?: string;
  /** The same for two runs that show the same folders. */
  folders: string;
  /** What stops the sources from being listed, such as a mistake in the settings. */
  faults: Problem[];
  /** With --watch. The errors are of the sources as they now are. */
  build?: { busy: boolean; done: number; total: number; errors: Problem[] };
  /** The source is a folder of assets, and so can be edited. */
  editable: boolean;
  /** The command that keeps the built folder fresh, for a shell. */
  buildCommand?: string;
  /** Each changes when a file of that folder does. */
  outStamp: string;
  srcStamp: string;
}

export interface Sources {
  assets: { id: string; path: string; kind: 'model' | 'package' | 'scene' }[];
  problems: Problem[];
}

export interface Verdict {
  /** `intact`: there is no source to compare with, and its files have their hashes. */
  verdict: 'passed' | 'failed' | 'stale' | 'unbuilt' | 'intact';
  failures: Problem[];
  warnings: Problem[];
}

/** As `shipshape inspect --json` prints it: of the source, or without one, of the best LOD. */
export interface Inspection extends Sidecar {
  sizes: { bytes: number; gpuBytes: number; triangles: number };
  /** In model space at rest. `offHub` is a share of the radius, and `tilt` is in degrees. */
  fits: { name: string; node: number; hub: Triple; shaft: Triple; radius: number; offHub: number; tilt: number }[];
  unsettledClips: { name: string; reason: string; setting: string }[];
  warnings: Problem[];
}

export interface Landing {
  ids: string[];
  errors: Problem[];
  warnings: Problem[];
}

/** A file, and its path from where the drop began. */
export interface DroppedFile {
  path: string;
  file: File;
}

/** Without a value, it removes that setting. */
export interface SettingChange {
  path: string[];
  value?: unknown;
}

/** All points and directions are in the model space of /source, at rest. */
export interface SettingsView {
  /** Its entry in `shipshape.json`, and what the top level and the globs say of it. */
  own: Record<string, unknown>;
  shared: Record<string, unknown>;
  version: string;
  undo: string[];
  redo: string[];
  /** Absent when it cannot be opened. */
  model?: {
    /** From the source's own coordinates, by columns. */
    placement: number[];
    /** The source's six axes, and the values that would make each its top or its front. */
    sides: { direction: Triple; up: string; faces?: string }[];
    clips: { key: string; name: string; state: string }[];
    /** Of a statue. They have places once it is rigged. */
    joints?: { name: string; at?: Triple }[];
  };
}

export interface CutRequest {
  id: string;
  /** Anywhere on the part, in the model space of /source, at rest. */
  at: Triple;
  /** By default, what `split --auto` would call it. */
  name?: string;
  /** Record it in `shipshape.json`. */
  save?: boolean;
}

export interface Cut {
  /** The `Sidecar` of `preview` has its place and axis. */
  part: { name: string; triangles: number; seams: number; pieces: number; folds?: number };
  warnings: Problem[];
  /** A manifest like that of /source, in which the cut has been made. */
  preview: string;
  savedIn?: string;
}

/** As the flags of `shipshape package part`. Without `part`, which is an id, the package itself is edited. */
export interface PartEdit {
  id: string;
  /** Of the view that it was made on. It is refused if the package has changed since. */
  version?: string;
  part?: string;
  name?: string;
  move?: Triple;
  turn?: Triple;
  scale?: Triple;
  hidden?: boolean;
  fields?: Record<string, unknown>;
  unsetFields?: string[];
  components?: Record<string, object>;
  unsetComponents?: string[];
}

/** As `shipshape package --json` prints it. */
export interface PackageStep {
  changed: boolean;
  step: string;
  version: string;
  warnings: Problem[];
  kept?: { name: string }[];
  added?: { name: string }[];
  removed?: { name: string }[];
  likelyRenames?: { from: string; to: string }[];
}

/** As `shipshape package show --json` prints it. */
export interface PackageView {
  document: Record<string, unknown>;
  undo: string[];
  redo: string[];
  version: string;
}

export interface SavedPlay {
  /** Where it is, or would be: in an editable source folder, or else in the built one. */
  file: string;
  /** Null when there is no such file yet. */
  play: unknown;
  /** Of the bytes that were read. A save is refused if the file has changed since. */
  stamp: string;
}

let run: Pick<Status, 'token' | 'folders'> | undefined;

async function ask<T>(route: string, query: Record<string, string> = {}, body?: BodyInit): Promise<T> {
  const init = body === undefined ? {} : { method: 'POST', body, headers: { 'shipshape-token': run?.token ?? '' } };
  const response = await fetch(`/api/${route}?${new URLSearchParams(query)}`, init);
  const answer = parseExactly(await response.text()) as T & { errors: Problem[] };
  if (!response.ok) throw new Refusal(answer.errors);
  return answer;
}

const send = <T>(route: string, body: object) => ask<T>(route, {}, JSON.stringify(body));

/** Each rejects with a `Refusal`, or with a `TypeError` when the server is gone. Ask for the status first. */
export const server = {
  async status(): Promise<Status> {
    const status = await ask<Status>('status');
    // A page left open must not write to the other folders of a later run.
    if (status.folders === (run ?? status).folders) run = status;
    return status;
  },
  sources: () => ask<Sources>('sources'),
  /** Of an asset or a drawn sprite. */
  verdict: (id: string) => ask<Verdict>('verdict', { id }),
  inspect: (id: string) => ask<Inspection>('inspect', { id }),
  /** A PNG of the whole asset, 256 pixels square. `stamp` lets the browser keep it. */
  pictureUrl: (id: string, stamp: string) => `/api/picture?${new URLSearchParams({ id, stamp })}`,

  clipFiles: () => ask<{ path: string; bytes: number }[]>('clip-files'),

  drop(files: DroppedFile[]): Promise<Landing> {
    const list = JSON.stringify(files.map(({ path, file }) => ({ path, size: file.size })));
    return ask<Landing>('drop', {}, new Blob([list, '\n', ...files.map(({ file }) => file)]));
  },

  settings: (id: string) => ask<SettingsView>('settings', { id }),
  /** The id '' is the top level. It is refused if that entry has changed since `version`, or the asset would break. */
  changeSettings: (id: string, label: string, changes: SettingChange[], version?: string) =>
    send<{ step: string }>('settings', { id, label, changes, version }),
  travelSettings: (id: string, way: 'undo' | 'redo', version?: string) =>
    send<{ step: string }>(`settings/${way}`, { id, version }),
  /** What a socket at that point should follow, and where that is. */
  anchor: (id: string, at: Triple) => ask<{ bone?: string; origin: Triple }>('anchor', { id, at: JSON.stringify(at) }),

  /** For a `model`. */
  cut: (request: CutRequest) => send<Cut>('cut', request),

  /** Makes the package `id`. If that would replace or hide a model, only the report is made, unless `replace` is that report's version. */
  importModel: (id: string, model: File, options: { kind?: string; replace?: string } = {}) =>
    ask<PackageStep>(
      'package/import',
      {
        id,
        name: model.name,
        kind: options.kind ?? '',
        replace: options.replace ? 'yes' : '',
        version: options.replace ?? '',
      },
      model,
    ),
  showPackage: (id: string) => ask<PackageView>('package', { id }),
  editPart: (edit: PartEdit) => send<PackageStep>('package/part', edit),
  undo: (id: string, version: string) => send<PackageStep>('package/undo', { id, version }),
  redo: (id: string, version: string) => send<PackageStep>('package/redo', { id, version }),

  readPlay: () => ask<SavedPlay>('play'),
  savePlay: (play: object, stamp: string) => ask<SavedPlay>('play', { stamp }, JSON.stringify(play)),
};
