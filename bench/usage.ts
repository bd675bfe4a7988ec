// What a whole process costs, start-up included, as a user pays it.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

import { checkout } from '../tests/js/locations.ts';

export interface Usage {
  wall_s: number;
  cpu_s: number;
  peak_mb: number;
}

/** Undefined if the command fails. */
export function measure(command: string[], statuses = [0]): Usage | undefined {
  const started = performance.now();
  const { status, stderr } = spawnSync(join(checkout, '.deps/env/bin/time'), ['--format=\\n%U %S %M', ...command], {
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const wall_s = (performance.now() - started) / 1000;
  if (!statuses.includes(status!)) return undefined;
  const [user_s, system_s, peak_kib] = stderr.trim().split('\n').at(-1)!.split(' ').map(Number);
  return { wall_s, cpu_s: user_s + system_s, peak_mb: (peak_kib * 1024) / 1e6 };
}

export function measured(command: string[], statuses = [0]): Usage {
  const usage = measure(command, statuses);
  if (!usage) throw new Error(`${command.join(' ')} failed`);
  return usage;
}

function combine(usages: Usage[], ofTimes: (values: number[]) => number, ofPeaks: (values: number[]) => number): Usage {
  return {
    wall_s: ofTimes(usages.map((usage) => usage.wall_s)),
    cpu_s: ofTimes(usages.map((usage) => usage.cpu_s)),
    peak_mb: ofPeaks(usages.map((usage) => usage.peak_mb)),
  };
}

export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const inSequence = (usages: Usage[]) => combine(usages, sum, (peaks) => Math.max(0, ...peaks));
export const typical = (usages: Usage[]) => combine(usages, median, median);
