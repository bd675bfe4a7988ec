// Time and memory of each tool on the same models, one process a model.
import { globSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

import { gltfpackScript, gltfTransformScript, program } from '../tests/js/locations.ts';
import { ratio, table, whole } from './markdown.ts';
import { inSequence, measure, sum, typical, type Usage } from './usage.ts';

interface Contender {
  label: string;
  commands: (model: string, outFolder: string) => string[][];
}

const shipshape = (flags: string): Contender => ({
  label: `shipshape build ${flags}`,
  commands: (model, out) => [[program, 'build', model, '-o', out, '--no-cache', ...flags.split(' ')]],
});

function gltfTransform(words: string): Contender {
  const [verb, ...flags] = words.split(' ');
  return {
    label: `gltf-transform ${words}`,
    commands: (model, out) => [[process.execPath, gltfTransformScript, verb, model, join(out, 'out.glb'), ...flags]],
  };
}

/** Told to keep names and extras, which is the nearest that it comes to the contract. */
function gltfpack(label: string, runs: string[][]): Contender {
  const flags = ['-cc', '-kn', '-km', '-ke'];
  return {
    label: ['gltfpack', ...flags, label].join(' ').trim(),
    commands: (model, out) =>
      runs.map((more, i) => [
        process.execPath,
        gltfpackScript,
        '-i',
        model,
        '-o',
        join(out, `${i}.glb`),
        ...flags,
        ...more,
      ]),
  };
}

/** Ours comes first in each. */
const jobs: Record<string, Contender[]> = {
  'One rung, textures kept': [shipshape('--tiers 1024 --textures keep'), gltfTransform('meshopt'), gltfpack('', [[]])],
  'Four rungs, textures kept': [
    shipshape('--textures keep'),
    gltfpack(
      '-sp -si {1,0.5,0.25,0.1}',
      ['1', '0.5', '0.25', '0.1'].map((share) => ['-sp', '-si', share]),
    ),
  ],
  'One rung, WebP textures': [
    shipshape('--tiers 1024 --textures webp'),
    gltfTransform('optimize --texture-compress webp --texture-size 1024'),
  ],
};

type Result = Usage & { bytes: number };

function runOnce(contender: Contender, model: string, out: string): Result | undefined {
  rmSync(out, { recursive: true, force: true });
  mkdirSync(out);
  const usages = contender.commands(model, out).map(measure);
  if (!usages.every((usage) => usage !== undefined)) return undefined;
  return {
    ...inSequence(usages),
    bytes: sum(globSync('**/*.glb', { cwd: out }).map((path) => statSync(join(out, path)).size)),
  };
}

/** The tools take turns, so that a change in the machine's load falls on all of them. */
function race(contenders: Contender[], model: string, repeats: number, out: string): (Result | undefined)[] {
  const rounds = Array.from({ length: repeats }, () => contenders.map((contender) => runOnce(contender, model, out)));
  return contenders.map((_, i) => {
    const runs = rounds.map((round) => round[i]);
    return runs.every((run) => run !== undefined) ? { ...typical(runs), bytes: runs[0].bytes } : undefined;
  });
}

export function* speedTables(models: string[], repeats: number, scratch: string): Generator<string> {
  for (const [title, contenders] of Object.entries(jobs)) {
    const finished: Result[][] = [];
    const notes: string[] = [];
    for (const model of models) {
      console.error(`${title}: ${basename(model)}`);
      const results = race(contenders, model, repeats, join(scratch, 'out'));
      if (results.every((result) => result !== undefined)) finished.push(results);
      else
        notes.push(`${basename(model)} is left out: \`${contenders[results.indexOf(undefined)].label}\` failed on it.`);
    }
    const totals = contenders.map((_, i) => inSequence(finished.map((results) => results[i])));
    const rows = totals.map(({ wall_s, cpu_s, peak_mb }, i) => [
      `\`${contenders[i].label}\``,
      `${wall_s.toFixed(2)} (${ratio(wall_s / totals[0].wall_s)})`,
      `${cpu_s.toFixed(2)} (${ratio(cpu_s / totals[0].cpu_s)})`,
      `${whole(peak_mb)} (${ratio(peak_mb / totals[0].peak_mb)})`,
      (sum(finished.map((results) => results[i].bytes)) / 1e6).toFixed(1),
    ]);
    yield [`### ${title}`, table(['Command', 'Wall s', 'CPU s', 'Peak MB', 'Output MB'], rows), ...notes].join('\n\n');
  }
}
