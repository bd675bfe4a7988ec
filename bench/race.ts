// Runs tools in turn on the same models, one process a model, and judges what they wrote with code of neither.
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

import { deviationFrom, percent } from '../tests/js/oracle/deviation.ts';
import { loadRig } from '../tests/js/oracle/load.ts';
import { surfaceOf } from '../tests/js/oracle/surface.ts';
import type { ModelSet, Options } from './inputs.ts';
import { ratio, table, whole } from './markdown.ts';
import { type Product, productsIn } from './products.ts';
import { decode, imagesIn, isKtx2 } from './texels.ts';
import { type Loss, psnr_db, readOriginals } from './texture-loss.ts';
import { inSequence, measure, sum, typical, type Usage } from './usage.ts';

export interface Job {
  model: string;
  /** As drawn. */
  triangles: number;
  /** An empty folder. */
  out: string;
  /** Where the first contender has written, so that a peer can be asked for the same. */
  ours: string;
}

export interface Contender {
  label: string;
  commands: (job: Job) => string[][] | Promise<string[][]>;
}

interface Totals extends Usage {
  bytes: number;
  imageBytes: number;
  triangles: number;
  /** The mean over the LODs of each one's largest, as a share of the diagonal. */
  error: number;
  psnr_db: number;
}

export interface Race {
  title: string;
  /** Ours comes first. */
  contenders: Contender[];
  judged: { surface: boolean; textures: boolean };
  /** How the contenders' work differs. */
  caveat: string;
}

interface Result extends Usage {
  bytes: number;
  imageBytes: number;
  shapes: { triangles: number; error: number }[];
  losses: Loss[];
}

async function runOnce({ label, commands }: Contender, job: Job): Promise<Usage> {
  rmSync(job.out, { recursive: true, force: true });
  mkdirSync(job.out, { recursive: true });
  const usages = (await commands(job)).map((command) => measure(command));
  if (!usages.every((usage) => usage !== undefined)) throw new Error(`${label} failed on it`);
  return inSequence(usages);
}

/** Only the textures that every contender wrote count, since a tool may turn a plain one into a factor. */
async function textureLosses(model: string, outputs: Product[][]): Promise<Loss[][]> {
  const originals = await readOriginals(model);
  const found: Map<string, Loss>[] = [];
  for (const products of outputs) {
    const losses = new Map<string, Loss>();
    for (const { tier, path } of products) {
      for (const image of imagesIn(path)) {
        const copy = await decode(image);
        const index = originals.indexOf(copy);
        losses.set(`${tier}:${index}`, await originals.lossOf(copy, index));
      }
    }
    found.push(losses);
  }
  const common = [...found[0].keys()].filter((key) => found.every((losses) => losses.has(key)));
  return found.map((losses) => common.map((key) => losses.get(key)!));
}

async function runOn(model: string, { contenders, judged }: Race, { repeats, scratch }: Options): Promise<Result[]> {
  if (judged.textures && imagesIn(model).some(isKtx2)) throw new Error('the peers do not encode its KTX2 images again');
  const source = await loadRig({ model });
  const triangles = surfaceOf(source).length;
  const outs = contenders.map((_, i) => join(scratch, 'race', String(i)));
  const usages: Usage[][] = contenders.map(() => []);
  // The tools take turns, so that a change in the machine's load falls on all of them.
  for (let round = 0; round < repeats; round++) {
    for (const [i, out] of outs.entries()) {
      usages[i].push(await runOnce(contenders[i], { model, triangles, out, ours: outs[0] }));
    }
  }

  const outputs = outs.map(productsIn);
  const losses = judged.textures ? await textureLosses(model, outputs) : [];
  const errorOf = judged.surface ? deviationFrom(source) : undefined;
  const results: Result[] = [];
  for (const [i, products] of outputs.entries()) {
    const shapes: Result['shapes'] = [];
    for (const { path } of errorOf ? products : []) {
      const copy = await loadRig({ model: path });
      shapes.push({ triangles: surfaceOf(copy).length, error: errorOf!(copy) });
    }
    results.push({
      ...typical(usages[i]),
      bytes: sum(products.map(({ path }) => statSync(path).size)),
      imageBytes: sum(products.flatMap(({ path }) => imagesIn(path)).map((image) => image.length)),
      shapes,
      losses: losses[i] ?? [],
    });
  }
  return results;
}

function totalsOf(results: Result[]): Totals {
  const shapes = results.flatMap((result) => result.shapes);
  return {
    ...inSequence(results),
    bytes: sum(results.map((result) => result.bytes)),
    imageBytes: sum(results.map((result) => result.imageBytes)),
    triangles: sum(shapes.map((shape) => shape.triangles)),
    error: sum(shapes.map((shape) => shape.error)) / shapes.length,
    psnr_db: psnr_db(results.flatMap((result) => result.losses)),
  };
}

function totalsTable({ contenders, judged }: Race, totals: Totals[]): string {
  const beside = (figure: keyof Usage, digits: number) => (row: Totals) =>
    `${row[figure].toFixed(digits)} (${ratio(row[figure] / totals[0][figure])})`;
  const columns: Record<string, (row: Totals) => string> = {
    'Wall s': beside('wall_s', 2),
    'CPU s': beside('cpu_s', 2),
    'Peak MB': beside('peak_mb', 0),
    'Textures MB': (row) => (row.imageBytes / 1e6).toFixed(2),
    ...(judged.textures && { 'PSNR dB': (row) => row.psnr_db.toFixed(2) }),
    'The rest MB': (row) => ((row.bytes - row.imageBytes) / 1e6).toFixed(2),
    ...(judged.surface && {
      Triangles: (row) => whole(row.triangles),
      Error: (row) => percent(row.error),
    }),
  };
  const rows = totals.map((row, i) => [contenders[i].label, ...Object.values(columns).map((cell) => cell(row))]);
  return table(['Command', ...Object.keys(columns)], rows);
}

export async function raceSection(race: Race, sets: ModelSet[], options: Options): Promise<string> {
  const blocks = [`### ${race.title}`];
  for (const { title, models } of sets) {
    const finished: Result[][] = [];
    const notes: string[] = [];
    for (const model of models) {
      console.error(`${race.title}: ${basename(model)}`);
      try {
        finished.push(await runOn(model, race, options));
      } catch (error) {
        notes.push(`${basename(model)} is left out: ${(error as Error).message}.`);
      }
    }
    blocks.push([`On ${title}${models.length > 1 ? ` (${finished.length} models)` : ''}.`, ...notes].join(' '));
    if (finished.length === 0) continue;
    const totals = race.contenders.map((_, i) => totalsOf(finished.map((results) => results[i])));
    blocks.push(totalsTable(race, totals));
  }
  return [...blocks, race.caveat].join('\n\n');
}
