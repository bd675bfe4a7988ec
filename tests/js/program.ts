// Runs the real program.
import assert from 'node:assert/strict';
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

import { program } from './locations.ts';

export interface Outcome {
  /** Null if a signal ended the program. */
  status: number | null;
  /** The command, then stdout and stderr. */
  transcript: string;
  stdout: string;
  stderr: string;
}

function outcomeOf(args: string[], status: number | null, signal: unknown, stdout: string, stderr: string): Outcome {
  const transcript = `shipshape ${args.join(' ')} ended with ${String(status ?? signal)}\n${stdout}${stderr}`;
  return { status, stdout, stderr, transcript };
}

export function shipshape(...args: string[]): Outcome {
  const { error, status, signal, stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: 30 * 60_000,
  });
  if (error) throw error;
  return outcomeOf(args, status, signal, stdout, stderr);
}

/**
 * Leaves this process free to answer the program's requests. `env` is its whole environment, so no proxy or credential
 * of the developer's reaches it.
 */
export function startShipshape(
  args: string[],
  env: Record<string, string> = {},
): { child: ChildProcess; outcome: Promise<Outcome> } {
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'], timeout: 10 * 60_000 });
  const outcome = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(([stdout, stderr]) =>
    outcomeOf(args, child.exitCode, child.signalCode, stdout, stderr),
  );
  return { child, outcome };
}

export function assertStatus(outcome: Outcome, expected: number): void {
  assert.ok(outcome.status === expected, outcome.transcript);
}
