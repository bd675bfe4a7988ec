// What the command line chose, and the sets of models that follow from it.
import { existsSync, globSync } from 'node:fs';
import { basename, join, relative } from 'node:path';

import { checkout, corpusFolder, examplesFolder } from '../tests/js/locations.ts';
import { writeModel } from '../tests/js/scenes/wagon.ts';
import { whole } from './markdown.ts';
import { rawModel, type RawSize } from './raw-model.ts';

export interface Options {
  /** A folder to measure in place of a part's own choice. */
  models?: string;
  repeats: number;
  /** The size of a generated library, in place of a part's own choice. */
  assets?: number;
  raw: RawSize;
  scratch: string;
}

export interface ModelSet {
  title: string;
  models: string[];
}

export const folderOr = ({ models }: Options, preferred: string): string =>
  models ?? (existsSync(preferred) ? preferred : examplesFolder);

/** The GLBs of the corpus that match `pattern`, unless the user chose others or there is no corpus. */
export function realModels(options: Options, pattern: string): ModelSet {
  const folder = folderOr(options, corpusFolder);
  const models = globSync(folder === corpusFolder ? pattern : '**/*.glb', {
    cwd: folder,
    exclude: ['**/animations.glb'],
  })
    .sort()
    .map((path) => join(folder, path));
  const place = relative(checkout, folder === corpusFolder ? join(folder, pattern) : folder);
  return { title: `\`${place}\``, models };
}

/** Written once for all parts of a run. */
export async function generatedModel({ triangles, side }: RawSize, scratch: string): Promise<string> {
  const path = join(scratch, 'generated', `raw_${triangles}_${side}.glb`);
  if (existsSync(path)) return path;
  return writeModel(join(scratch, 'generated'), basename(path, '.glb'), await rawModel({ triangles, side }));
}

/** Real models and, unless the user chose some, a generated download. */
export async function modelSets(options: Options, pattern: string): Promise<ModelSet[]> {
  const real = realModels(options, pattern);
  if (options.models) return [real];
  const { triangles, side } = options.raw;
  const title = `a generated download of ${whole(triangles)} triangles and three ${side} textures`;
  return [real, { title, models: [await generatedModel(options.raw, options.scratch)] }];
}
