// Runs other programs, and leaves this process free to serve them.
import assert from 'node:assert/strict';
import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

import { checkout } from '../js/locations.ts';
import type { Outcome } from '../js/program.ts';

export const toolsFolder = join(checkout, '.deps/env/bin');
export const systemPath = '/usr/local/bin:/usr/bin:/bin';

/** The environment is only a PATH unless `options` gives one, so nothing of the developer's reaches the program. */
export async function run([program, ...args]: string[], options: SpawnOptions = {}): Promise<Outcome> {
  const settings = { env: { PATH: systemPath }, timeout: 10 * 60_000, ...options };
  const child = spawn(program, args, { ...settings, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const ending = String(child.exitCode ?? child.signalCode);
  const transcript = `${[program, ...args].join(' ')} ended with ${ending}\n${stdout}${stderr}`;
  return { status: child.exitCode, stdout, stderr, transcript };
}

/** Asserts success, and returns stdout. */
export async function output(command: string[], options?: SpawnOptions): Promise<string> {
  const { status, stdout, transcript } = await run(command, options);
  assert.ok(status === 0, transcript);
  return stdout;
}
