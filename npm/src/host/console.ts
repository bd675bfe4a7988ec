// For src/platform/console_node.cpp.
import { createInterface } from 'node:readline';
import { isatty } from 'node:tty';

import type { Progress } from '../reports.ts';
import { paths } from './paths.ts';

export const isTerminal = ({ stream }: { stream: number }): boolean => isatty(stream);

export function write({ stream, text }: { stream: number; text: string }): Promise<boolean> {
  const target = stream === 1 ? process.stdout : process.stderr;
  if (!target.listenerCount('error')) {
    // As a native program does under `| head`.
    target.on('error', ({ code }: NodeJS.ErrnoException) => code === 'EPIPE' && process.exit(141));
  }
  return new Promise((done) => target.write(paths.toHostText(text), (error) => setImmediate(done, !error)));
}

export async function readLine(): Promise<string> {
  for await (const line of createInterface(process.stdin)) return line;
  return '';
}

export const hasParent = (): boolean => Boolean(process.connected);

export function progress(message: Progress): Promise<unknown> {
  return new Promise((done) => process.send!(message, undefined, undefined, () => done(null)));
}
