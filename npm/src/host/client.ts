// For src/net/transfer_node.cpp. `fetch` would not do: it cannot leave an answer as it is stored.
import { readFileSync } from 'node:fs';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { createSecureContext, type SecureContext } from 'node:tls';
import { createUnzip } from 'node:zlib';

import { paths } from './paths.ts';
import { Registry } from './registry.ts';
import { signed, type Signer } from './signature.ts';

interface Request {
  method: string;
  url: string;
  headers: string[];
  decodes: boolean;
  /** A file of certificates; empty for those of Node.js. */
  authorities: string;
  signer?: Signer;
  mostRedirects: number;
  stallSeconds: number;
}

interface Fault {
  fault: string;
  mayPass: boolean;
}

interface Download {
  response: IncomingMessage;
  chunks: AsyncIterator<Buffer, undefined>;
  unread: Buffer;
  received: number;
}

const downloads = new Registry<Download>();
let trust: SecureContext | undefined;

function faultOf(error: unknown): Fault {
  const { code = '', message } = error as NodeJS.ErrnoException;
  // The message of a bad URL may hold its password.
  return {
    fault: code === 'ERR_INVALID_URL' ? code : message || code,
    mayPass: /^(ECONN|EPIPE|ETIMEDOUT|EPROTO|E(HOST|NET)UNREACH)/.test(code),
  };
}

function exchange(request: Request, url: URL, body: Buffer): Promise<IncomingMessage> {
  const { method, decodes, authorities, signer, stallSeconds } = request;
  const own = Object.fromEntries(
    request.headers.map((line) => /^(.*?): *(.*)/.exec(line)!).map(([, name, value]) => [name.toLowerCase(), value]),
  );
  const headers = {
    ...(signer ? signed(signer, method, url, own, body) : own),
    'accept-encoding': decodes ? 'deflate, gzip' : 'identity',
    'user-agent': 'shipshape',
  };
  const isSecure = url.protocol === 'https:';
  if (isSecure && authorities) trust ??= createSecureContext({ ca: readFileSync(paths.toHost(authorities)) });
  const options = { method, headers, secureContext: trust, timeout: 1000 * stallSeconds };
  return new Promise((done, fail) => {
    const sent = (isSecure ? https : http).request(url, options, done).on('error', fail);
    sent.on('timeout', () => sent.destroy(Object.assign(new Error('it timed out'), { code: 'ETIMEDOUT' })));
    sent.end(method === 'PUT' ? body : undefined);
  });
}

function begin(response: IncomingMessage, decodes: boolean): number {
  const isPacked = decodes && /^(x-)?(gzip|deflate)$/i.test(response.headers['content-encoding'] ?? '');
  async function* counted(source: Readable): AsyncGenerator<Buffer, undefined> {
    for await (const chunk of source as AsyncIterable<Buffer>) {
      download.received += chunk.length;
      yield chunk;
    }
  }
  // What fails in a pipeline is thrown to the reader of its end.
  const body = isPacked ? pipeline(counted(response), createUnzip(), () => {}) : counted(response);
  const download: Download = { response, chunks: body[Symbol.asyncIterator](), unread: Buffer.alloc(0), received: 0 };
  return downloads.add(download);
}

export async function sendRequest(request: Request, body: Uint8Array): Promise<object | Fault> {
  try {
    for (let url = new URL(request.url), redirects = 0; redirects <= request.mostRedirects; redirects++) {
      const response = await exchange(request, url, Buffer.from(body));
      const { statusCode: status = 0, headers } = response;
      if (!request.signer && status >= 300 && status < 400 && headers.location) {
        response.resume();
        url = new URL(headers.location, url);
        continue;
      }
      return {
        id: begin(response, request.decodes),
        status,
        headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)])),
        length: Number(headers['content-length'] ?? -1),
        redirects,
      };
    }
    return { fault: 'it redirects too many times', mayPass: false };
  } catch (error) {
    return faultOf(error);
  }
}

/** A size of 0 is the end. */
export async function readResponse({ id }: { id: number }, buffer: Uint8Array): Promise<{ size: number } | Fault> {
  const download = downloads.get(id);
  try {
    if (!download.unread.length) download.unread = (await download.chunks.next()).value ?? download.unread;
  } catch (error) {
    return faultOf(error);
  }
  const size = download.unread.copy(buffer);
  download.unread = download.unread.subarray(size);
  return { size };
}

/** Gives the bytes that came. */
export function closeResponse({ id }: { id: number }): number {
  const { response, received } = downloads.take(id);
  response.destroy();
  return received;
}
