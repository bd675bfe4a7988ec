// Each option is the command line's flag of that name, in camel case.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, parse, resolve, sep } from 'node:path';

import { type Files, inTemporaryFolder, readFolder } from './folder.ts';
import type { BuildReport, Inspection, InspectReport, MergeReport, VerifyReport } from './reports.ts';
import { run, type RunOptions, ShipshapeError } from './run.ts';

export type * from './reports.ts';
export { type Files, type RunOptions, ShipshapeError };

export type Tier = 1024 | 512 | 256 | 128;

/** What is left out comes from `shipshape.json`, or else from the defaults. */
export interface ModelOptions extends RunOptions {
  target?: 'web' | 'godot' | 'plain';
  textures?: 'ktx2' | 'etc1s' | 'uastc' | 'webp' | 'core' | 'keep';
  tiers?: Tier[];
  /** Give lighter LODs new UVs and maps where that wins. */
  rebake?: boolean;
  embedClips?: boolean;
  sprites?: boolean;
  flatten?: boolean;
  /** Names or globs of nodes that flattening leaves alone. */
  keep?: string[];
  effort?: 'fast' | 'default' | 'best';
  /** A folder, or `s3://BUCKET/PREFIX` at `endpoint`. */
  cache?: string;
  endpoint?: string;
  noCache?: boolean;
  /** Megabytes for the assets that are open at once. */
  memory?: number;
  jobs?: number;
}

export interface BuildOptions extends ModelOptions {
  /** One model, or a folder of them. */
  source: string;
  output: string;
  /** Build afresh, write nothing, and compare with `output`. */
  check?: boolean;
  shard?: `${number}/${number}`;
}

export interface VerifyOptions extends RunOptions {
  source: string;
  /** A path or a URL: of a built folder or, for one model, of any optimiser's file. */
  shipped: string;
  deep?: boolean;
  strict?: boolean;
  diff?: string;
  origin?: string;
  pattern?: string;
  clipsPattern?: string;
  tiers?: Tier[];
  junit?: string;
  jobs?: number;
}

export interface InspectOptions extends RunOptions {
  source: string;
  /** Also list every node. */
  nodes?: boolean;
}

export interface MergeOptions extends RunOptions {
  /** A folder, a ZIP or a file. Any after the first are libraries of clips. */
  source: string | string[];
  output: string;
  character?: string;
  caster?: boolean;
  worker?: boolean;
  funIdles?: boolean;
  keepAll?: boolean;
  /** A state, or `none`, by a clip's name or its file's. */
  map?: Record<string, string>;
  inPlace?: boolean;
  inPlaceClip?: string[];
  /** A bone's usual name, by its own. */
  bone?: Record<string, string>;
  allowUnbound?: boolean;
  ground?: boolean;
  up?: `${'+' | '-'}${'X' | 'Y' | 'Z'}`;
  /** Degrees about Y, or `X,Y,Z`. */
  turn?: number | string;
  faces?: `${'+' | '-'}${'X' | 'Z'}` | 'auto';
  /** In metres. */
  height?: number;
  /** Each as `NAME=BONE@X,Y,Z`. */
  socket?: string[];
  overwrite?: boolean;
  jobs?: number;
}

/** One bad asset does not stop the others: it is in the report's `errors`, and `ok` is false. */
export function build({ source, ...options }: BuildOptions): Promise<BuildReport> {
  return run('build', [source], options);
}

/** A failed check is no exception: see the report's `ok`. */
export function verify({ source, shipped, ...options }: VerifyOptions): Promise<VerifyReport> {
  return run('verify', [source, shipped], options);
}

/** A single model is listed by its file's name, less the extension. */
export async function inspect({ source, ...options }: InspectOptions): Promise<InspectReport> {
  const found = await run<object>('inspect', [source], options);
  return 'assets' in found
    ? (found as InspectReport)
    : { assets: { [parse(source).name]: found as Inspection }, errors: [] };
}

export function merge({ source, output, ...options }: MergeOptions): Promise<MergeReport> {
  const flags = { ...options, src: source, out: output };
  return run('merge', [], flags);
}

/**
 * Builds the file `name` of `sources`, whose other files are what goes with it: a `.bin`, textures, `shipshape.json`.
 * Gives `manifest.json` and all that it names.
 */
export function buildModel(
  name: string,
  sources: Files,
  options: ModelOptions = {},
): Promise<{ files: Files; report: BuildReport }> {
  const refusal = (file: string, message: string, remedy: string): Error =>
    new ShipshapeError({ file, rule: 'bad-usage', message, remedy });
  return inTemporaryFolder(async (folder) => {
    if (!Object.hasOwn(sources, name)) throw refusal(name, 'it is not among the sources', 'name one of them');
    const [cwd, output] = [join(folder, 'sources'), join(folder, 'built')];
    for (const [path, bytes] of Object.entries(sources)) {
      const file = resolve(cwd, path);
      if (!file.startsWith(cwd + sep))
        throw refusal(path, 'it is not a path inside a folder', 'leave out any root and ..');
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, bytes);
    }
    const cache =
      options.cache && !options.cache.includes('://') ? resolve(options.cwd ?? '', options.cache) : options.cache;
    const report = await build({ ...options, source: name, output, cache, cwd });
    if (report.errors.length) throw new ShipshapeError(report.errors[0]);
    return { files: await readFolder(output), report };
  });
}
