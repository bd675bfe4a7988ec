// Runs the real program.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';

import { program } from './locations.ts';

export interface Outcome {
  /** Null if a signal ended the program. */
  status: number | null;
  /** The command, then stdout and stderr. */
  transcript: string;
  stdout: string;
}

export function shipshape(...args: string[]): Outcome {
  const { error, status, signal, stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: 30 * 60_000,
  });
  if (error) throw error;
  return {
    status,
    stdout,
    transcript: `shipshape ${args.join(' ')} ended with ${status ?? signal}\n${stdout}${stderr}`,
  };
}

export function assertStatus(outcome: Outcome, expected: number): void {
  assert.ok(outcome.status === expected, outcome.transcript);
}
