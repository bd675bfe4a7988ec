// For src/platform/process_node.cpp.
import { type ChildProcess, spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

import { paths } from './paths.ts';
import { Registry } from './registry.ts';

interface Invocation {
  words: string[];
  folder: string;
  environment: Record<string, string>;
  mostOutput: number;
}

interface Result {
  ending: 'succeeded' | 'failed' | 'crashed' | 'not started';
  output: string;
}

const children = new Registry<{ child: ChildProcess; result: Promise<Result> }>();

export function startProcess({ words, folder, environment, mostOutput }: Invocation): number {
  const [program, ...args] = words.map(paths.toHost);
  const env = { ...process.env };
  for (const [name, value] of Object.entries(environment)) env[name] = paths.toHost(value);
  const child = spawn(program, args, {
    cwd: paths.toHost(folder),
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output += output.length < mostOutput ? text : ''));
  const result = new Promise<Result>((done) => {
    child.on('error', ({ message }) => done({ ending: 'not started', output: message }));
    child.on('close', (status, signal) => {
      done({ ending: signal ? 'crashed' : status ? 'failed' : 'succeeded', output: output.replaceAll('\r', '') });
    });
  });
  return children.add({ child, result });
}

/** Null while it runs. */
export async function awaitProcess({ id, kills }: { id: number; kills: boolean }): Promise<Result | null> {
  const { child, result } = children.get(id);
  if (kills) {
    child.kill('SIGKILL');
    // Its own children may hold these open.
    for (const stream of child.stdio) stream?.destroy();
  }
  const outcome = await Promise.race([result, sleep(50, null)]);
  if (outcome) children.take(id);
  return outcome;
}
