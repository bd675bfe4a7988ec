// A scratch checkout, a PATH with no package manager on it, and a server on loopback in place of the makers' releases.
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import type { TestContext } from 'node:test';

import { checkout } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';

export interface BareMachine {
  /** Has a space in it. */
  root: string;
  /** The only folder on the PATH. */
  bin: string;
  /** The paths that the server was asked for. */
  requests: string[];
  /** Runs a script in scripts/setup. */
  run(script: string, ...args: string[]): Promise<{ status: number; stderr: string }>;
}

const basicTools = 'bash chmod curl dirname find gzip mkdir mktemp mv rm sha256sum sort tar touch uname wget xargs';

export async function bareMachine(test: TestContext, files: Record<string, string | Buffer>): Promise<BareMachine> {
  const home = scratchFolder('setup');
  const [root, bin] = [join(home, 'my checkout'), join(home, 'bin')];
  cpSync(join(checkout, 'scripts'), join(root, 'scripts'), { recursive: true });
  mkdirSync(bin);
  const tools = execFileSync('bash', ['-c', `type -P ${basicTools} || true`], { encoding: 'utf8' });
  for (const tool of tools.trim().split('\n')) symlinkSync(tool, join(bin, basename(tool)));

  const requests: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    requests.push(url);
    // As on a forge, a release's address only leads to where the file is kept.
    if (!url.startsWith('/store/')) return response.writeHead(302, { location: `/store/${basename(url)}` }).end();
    const file = files[basename(url)] as string | Buffer | undefined;
    response.writeHead(file === undefined ? 404 : 200).end(file);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  test.after(() => server.close());

  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = {
    HOME: home,
    PATH: bin,
    MICROMAMBA_RELEASES_URL: `${origin}/micromamba`,
  };
  const run = (script: string, ...args: string[]) =>
    new Promise<{ status: number; stderr: string }>((done) => {
      execFile(join(root, 'scripts/setup', script), args, { env }, (error, _, stderr) =>
        done({ status: error ? Number(error.code) : 0, stderr }),
      );
    });
  return { root, bin, requests, run };
}
