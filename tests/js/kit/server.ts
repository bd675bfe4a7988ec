// Serves a built folder under /units, and the checkout's code beside it, with TypeScript as JavaScript.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import { stripTypeScriptTypes } from 'node:module';
import type { AddressInfo } from 'node:net';
import { join, normalize } from 'node:path';

import { checkout } from '../locations.ts';

const imports = {
  three: '/node_modules/three/build/three.module.js',
  'three/webgpu': '/node_modules/three/build/three.webgpu.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
};
const html = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`;

/** Answers a request in place of the file, whose bytes it is given. */
export type Answer = (response: ServerResponse, bytes: Buffer) => unknown;

export interface GameServer {
  url: string;
  /** For the paths that they match. */
  answers: Map<RegExp, Answer>;
  close(): void;
}

export async function serveGame(unitsFolder: string): Promise<GameServer> {
  const answers = new Map<RegExp, Answer>();
  const server = createServer((request, response) => {
    const path = normalize(decodeURIComponent(request.url ?? '/'));
    if (path === '/') return response.setHeader('content-type', 'text/html').end(html);
    const file = path.startsWith('/units/') ? join(unitsFolder, path.slice('/units'.length)) : join(checkout, path);
    const bytes = existsSync(file) ? readFileSync(file) : undefined;
    const answer = [...answers].find(([pattern]) => pattern.test(path))?.[1];
    if (answer) return answer(response, bytes ?? Buffer.alloc(0));
    if (!bytes) return response.writeHead(404).end();
    if (/\.[jt]s$/.test(path)) response.setHeader('content-type', 'text/javascript');
    response.end(path.endsWith('.ts') ? stripTypeScriptTypes(bytes.toString()) : bytes);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return { url, answers, close: () => server.close().closeAllConnections() };
}
