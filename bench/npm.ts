// What WebAssembly costs: the npm package beside this checkout's native program.
import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

import { checkout, program } from '../tests/js/locations.ts';
import { type Options, realModels } from './inputs.ts';
import { ratio, table, whole } from './markdown.ts';
import { inSequence, measured, typical, type Usage } from './usage.ts';

function unpackTarball(folder: string): string {
  const [tarball] = globSync(join(checkout, 'out/release/shipshape-*.tgz'));
  if (!tarball) throw new Error('there is no npm package in out/release; run ./dev release npm');
  mkdirSync(folder);
  execFileSync('tar', ['-xf', tarball, '-C', folder]);
  return join(folder, 'package/dist/cli.js');
}

export function npmTable(options: Options): string {
  const { title, models } = realModels(options, 'generated/*.glb');
  const commands = { Native: [program], npm: [process.execPath, unpackTarball(join(options.scratch, 'npm'))] };
  const usages: Usage[][] = [[], []];
  for (const [model, source] of models.entries()) {
    for (const [i, command] of Object.values(commands).entries()) {
      const out = join(options.scratch, `npm-${model}-${i}`);
      const run = () => measured([...command, 'build', source, '-o', out, '--no-cache', '--rebake']);
      usages[i].push(typical(Array.from({ length: options.repeats }, run)));
    }
  }
  const totals = usages.map(inSequence);
  const cells = (total: Usage): string[] =>
    (['wall_s', 'cpu_s', 'peak_mb'] as const).map(
      (key) => `${whole(total[key])} (${ratio(total[key] / totals[0][key])})`,
    );
  const rows = Object.keys(commands).map((label, i) => [label, ...cells(totals[i])]);
  return `## The npm package\n\n\`build --rebake\` on ${title}.\n\n${table(['', 'Wall s', 'CPU s', 'Peak MB'], rows)}`;
}
