// For src/serve/listener_node.cpp, whose threads take the requests one by one.
import { on, once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { unescape } from 'node:querystring';

import { Registry } from './registry.ts';

const exchanges = new Registry<{ request: IncomingMessage; response: ServerResponse; body: Buffer[] }>();
let server: Server;
let requests: AsyncIterator<[IncomingMessage, ServerResponse], undefined>;
let mostBodyBytes = 0;

/** Gives the port, or null if it cannot be had. */
export async function listen({
  host,
  port,
  mostBytes,
}: {
  host: string;
  port: number;
  mostBytes: number;
}): Promise<number | null> {
  server = createServer().listen(port, host);
  try {
    await once(server, 'listening');
  } catch {
    return null;
  }
  requests = on(server, 'request') as typeof requests;
  mostBodyBytes = mostBytes;
  return (server.address() as AddressInfo).port;
}

export async function stopListening(): Promise<void> {
  server.close().closeAllConnections();
  await requests.return!();
}

export async function nextRequest(): Promise<object | null> {
  const { value } = await requests.next();
  if (!value) return null;
  const [request, response] = value;
  const [, path, query] = /^([^?]*)\??(.*)/.exec(request.url!)!;
  return {
    id: exchanges.add({ request, response, body: [] }),
    method: request.method,
    path: unescape(path),
    query: Object.fromEntries(new URLSearchParams(query)),
    headers: Object.fromEntries(Object.entries(request.headersDistinct).map(([name, values]) => [name, values![0]])),
  };
}

/** Gives its size, or null when the exchange has ended without one. */
export async function receiveBody({ id }: { id: number }): Promise<number | null> {
  const { request, response, body } = exchanges.get(id);
  let size = 0;
  try {
    if (Number(request.headers['content-length']) > mostBodyBytes) throw new RangeError();
    for await (const chunk of request as AsyncIterable<Buffer>) {
      body.push(chunk);
      if ((size += chunk.length) > mostBodyBytes) throw new RangeError();
    }
    return size;
  } catch {
    exchanges.take(id);
    response.writeHead(413, { connection: 'close' }).end();
    return null;
  }
}

export function copyBody({ id }: { id: number }, buffer: Uint8Array): void {
  exchanges.get(id).body.reduce((offset, chunk) => offset + chunk.copy(buffer, offset), 0);
}

export function respond(
  { id, status, headers }: { id: number; status: number; headers: Record<string, string> },
  body: Uint8Array,
): void {
  // The C++ frees its bytes before they are sent.
  exchanges
    .take(id)
    .response.writeHead(status, { ...headers, 'Content-Length': body.length })
    .end(Buffer.from(body));
}
