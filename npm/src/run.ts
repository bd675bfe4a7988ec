// Each command runs in a process of its own, so that it never holds up the caller, and can be ended at once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

import type { Problem, Progress } from './reports.ts';

export interface RunOptions {
  /** Called as each asset ends; for `merge`, as each file is read. */
  onProgress?: (progress: Progress) => void;
  /** Ends the work, and rejects with its reason. What was built before stays whole. */
  signal?: AbortSignal;
  /** What relative paths start from. */
  cwd?: string;
}

export const describeProblem = ({ file, message, remedy }: Problem): string =>
  `${file && `${file}: `}${message}${remedy && `\n  fix: ${remedy}`}`;

/** Bad usage or input that stopped the whole command. */
export class ShipshapeError extends Error {
  override name = 'ShipshapeError';
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(describeProblem(problem));
    this.problem = problem;
  }
}

/** A list is a flag that is repeated, and so is a record, as `KEY=VALUE`. */
type Value = undefined | boolean | number | string | (number | string)[] | Record<string, string>;

function flagsOf([name, value]: [string, Value]): string[] {
  const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  if (value === undefined || value === false || value === '') return [];
  if (value === true) return [flag];
  if (typeof value !== 'object') return [`${flag}=${value}`];
  const items = Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join('='));
  return items.map((item) => `${flag}=${item}`);
}

export async function run<Report>(command: string, operands: string[], options: RunOptions): Promise<Report> {
  const { onProgress, signal, cwd, ...flags } = options;
  signal?.throwIfAborted();
  const words = [command, '--json', ...Object.entries(flags as Record<string, Value>).flatMap(flagsOf)];
  if (operands.length) words.push('--', ...operands);
  const child = spawn(process.execPath, [fileURLToPath(new URL('cli.js', import.meta.url)), ...words], {
    cwd,
    // Under Electron, the program that runs this is not plain Node.js.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    windowsHide: true,
  });
  child.on('message', (progress) => onProgress?.(progress as Progress));
  const cancel = (): boolean => child.kill();
  signal?.addEventListener('abort', cancel);
  const [json, log] = await Promise.all([text(child.stdout!), text(child.stderr!), once(child, 'close')]);
  signal?.removeEventListener('abort', cancel);
  signal?.throwIfAborted();

  if (!json) throw new Error(`shipshape ${command} ended with ${child.exitCode ?? child.signalCode}\n${log}`);
  const report = JSON.parse(json) as { errors: Problem[] };
  if (Object.keys(report).join() === 'ok,errors') throw new ShipshapeError(report.errors[0]);
  return report as Report;
}
