// Runs a server program on a free loopback port.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';

export interface Server {
  /** With no path. */
  url: string;
  stop: () => Promise<void>;
}

/** Nothing listens there when this returns. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function answers(url: string): Promise<boolean> {
  const response = await fetch(url, { method: 'HEAD' }).catch(() => undefined);
  return response?.ok ?? false;
}

/** Waits until `readyPath` answers. Another process may take a free port first, so a failed start gets a new one. */
export async function startDaemon(
  command: (port: number) => string[],
  readyPath: string,
  env: Record<string, string> = {},
  scheme = 'http',
): Promise<Server> {
  let complaints = '';
  for (let tries = 0; tries < 3; tries++) {
    const port = await freePort();
    const [program, ...args] = command(port);
    const child = spawn(program, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    await once(child, 'spawn');
    child.stderr.on('data', (chunk) => (complaints += String(chunk)));
    const ended = once(child, 'close');
    const kill = () => child.kill('SIGKILL');
    process.once('exit', kill);
    const stop = async () => {
      kill();
      process.off('exit', kill);
      await ended;
    };
    const url = `${scheme}://127.0.0.1:${port}`;
    for (let polls = 0; polls < 1200 && child.exitCode === null; polls++) {
      if (await answers(url + readyPath)) return { url, stop };
      await setTimeout(50);
    }
    await stop();
  }
  throw new Error(`the server did not start:\n${complaints}`);
}
