// What it costs to start a program that only prints its usage.
import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';

import { program } from '../tests/js/locations.ts';
import { times } from '../tests/js/scenes/dice.ts';
import { nativeGltfpackProgram } from './contenders.ts';
import { ratio, table } from './markdown.ts';
import { sum } from './usage.ts';

const starts = 100;

// As its script runs it, without the time that a shell takes to start.
const system = join(dirname(nativeGltfpackProgram), 'system');
const libraries = join(system, 'usr/lib/x86_64-linux-gnu');
const gltfpack = [
  join(libraries, 'ld-linux-x86-64.so.2'),
  '--library-path',
  libraries,
  join(system, 'usr/bin/gltfpack'),
];

/** From a shell's loop, since Node.js takes longer to start a process than these do to run. */
function start_ms(command: string[]): number {
  const began = performance.now();
  spawnSync('bash', ['-c', `for i in {1..${starts}}; do "$@"; done`, 'bash', ...command], { stdio: 'ignore' });
  return (performance.now() - began) / starts;
}

export function startTable(): string {
  const rounds = times(5, () => [start_ms([program, 'build', '--help']), start_ms([...gltfpack, '-h'])]);
  const [ours, theirs] = times(2, (i) => sum(rounds.map((round) => round[i])) / rounds.length);
  const row = ['Milliseconds', ours.toFixed(1), theirs.toFixed(1), ratio(ours / theirs)];
  return table(['To start', 'Shipshape', 'Native gltfpack', 'Ratio'], [row]);
}
