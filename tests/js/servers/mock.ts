// Servers in this process, for behaviour that a sound one does not show on request.
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { TestContext } from 'node:test';

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Listens on loopback until the test ends. Returns its URL. */
export async function startMock(test: TestContext, handle: Handler): Promise<string> {
  const server = createServer((request, response) => void handle(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Passes a request on with its own Host header, so that its signature holds. */
export function forward(incoming: IncomingMessage, upstream: string): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const { method, headers, url: path } = incoming;
    const outgoing = request(upstream, { method, headers, path }, resolve).on('error', reject);
    incoming.on('error', (error) => outgoing.destroy(error)).pipe(outgoing);
  });
}

/** Answers as `upstream` does. */
export async function relay(incoming: IncomingMessage, response: ServerResponse, upstream: string): Promise<void> {
  const answer = await forward(incoming, upstream).catch(() => undefined);
  if (answer) answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
  else response.destroy();
}
