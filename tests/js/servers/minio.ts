// A real S3 server, and a client for it that shares no code with the program's.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash, createHmac } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setDefaultCACertificates } from 'node:tls';

import { minioProgram } from '../locations.ts';
import { type Server, startDaemon } from './daemon.ts';

export const credentials = { AWS_ACCESS_KEY_ID: 'test-key-id-7Q2', AWS_SECRET_ACCESS_KEY: 'test/secret+key:9X4' };

export interface Minio extends Server {
  /** A signed request. `path` is `BUCKET/KEY`, unescaped. */
  send: (method: string, path: string, body?: string, query?: Record<string, string>) => Promise<Response>;
  /** Anyone may read its objects, as from a CDN. */
  makeBucket: (name: string) => Promise<void>;
  /** Sorted, and relative to the prefix. `path` is `BUCKET/PREFIX`. */
  keys: (path: string) => Promise<string[]>;
}

const escaped = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** AWS Signature Version 4. */
function signedHeaders(method: string, url: URL, body: string): Record<string, string> {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  const scope = [time.slice(0, 8), 'us-east-1', 's3', 'aws4_request'];
  const headers = { 'x-amz-content-sha256': sha256(body), 'x-amz-date': time };
  const signed = Object.entries({ host: url.host, ...headers });
  const names = signed.map(([name]) => name).join(';');
  const lines = signed.map(([name, value]) => `${name}:${value}\n`).join('');
  const request = [method, url.pathname, url.search.slice(1), lines, names, sha256(body)].join('\n');
  const signature = [...scope, ['AWS4-HMAC-SHA256', time, scope.join('/'), sha256(request)].join('\n')]
    .reduce(
      (key, text) => createHmac('sha256', key).update(text).digest(),
      Buffer.from(`AWS4${credentials.AWS_SECRET_ACCESS_KEY}`),
    )
    .toString('hex');
  const credential = [credentials.AWS_ACCESS_KEY_ID, ...scope].join('/');
  return {
    ...headers,
    authorization: `AWS4-HMAC-SHA256 Credential=${credential}, SignedHeaders=${names}, Signature=${signature}`,
  };
}

/** Makes a certificate for loopback where MinIO looks for one, and returns its path. */
export function certify(home: string): string {
  const folder = join(home, '.minio/certs');
  mkdirSync(folder, { recursive: true });
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync(join(dirname(minioProgram), 'openssl'), `${request} -keyout private.key -out public.crt`.split(' '), {
    cwd: folder,
    stdio: 'ignore',
  });
  return join(folder, 'public.crt');
}

/** `home` is an empty folder for its data. With a `certificate` from `certify`, it speaks TLS. */
export async function startMinio(home: string, certificate?: string): Promise<Minio> {
  if (certificate) setDefaultCACertificates([readFileSync(certificate)]);
  const server = await startDaemon(
    (port) => [minioProgram, 'server', '--quiet', '--address', `127.0.0.1:${port}`, join(home, 'data')],
    '/minio/health/cluster',
    {
      HOME: home,
      MINIO_ROOT_USER: credentials.AWS_ACCESS_KEY_ID,
      MINIO_ROOT_PASSWORD: credentials.AWS_SECRET_ACCESS_KEY,
      MINIO_BROWSER: 'off',
      MINIO_UPDATE: 'off',
      MINIO_CALLHOME_ENABLE: 'off',
    },
    certificate ? 'https' : 'http',
  );

  const send: Minio['send'] = (method, path, body, query = {}) => {
    const pairs = Object.entries(query).map(([name, value]) => `${name}=${escaped(value)}`);
    const url = new URL(`${server.url}/${path.split('/').map(escaped).join('/')}?${pairs.sort().join('&')}`);
    return fetch(url, { method, body, headers: signedHeaders(method, url, body ?? '') });
  };

  async function textOf(answer: Promise<Response>): Promise<string> {
    const response = await answer;
    const text = await response.text();
    assert.ok(response.ok, text);
    return text;
  }

  async function makeBucket(name: string): Promise<void> {
    const rule = { Effect: 'Allow', Principal: '*', Action: 's3:GetObject', Resource: `arn:aws:s3:::${name}/*` };
    await textOf(send('PUT', name));
    await textOf(send('PUT', name, JSON.stringify({ Version: '2012-10-17', Statement: [rule] }), { policy: '' }));
  }

  async function keys(path: string): Promise<string[]> {
    const [bucket, ...steps] = path.split('/');
    const prefix = steps.map((step) => `${step}/`).join('');
    const found: string[] = [];
    for (let more = true; more;) {
      const query = { prefix, marker: found.at(-1) ?? '', 'encoding-type': 'url' };
      const page = await textOf(send('GET', bucket, undefined, query));
      for (const [, key] of page.matchAll(/<Key>(.*?)<\/Key>/g))
        found.push(decodeURIComponent(key.replace(/\+/g, ' ')));
      more = page.includes('<IsTruncated>true');
    }
    return found.map((key) => key.slice(prefix.length)).sort();
  }
  return { ...server, send, makeBucket, keys };
}
