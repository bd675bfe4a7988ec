// AWS Signature Version 4, for S3.
import { createHash, createHmac } from 'node:crypto';

export interface Signer {
  region: string;
  keyId: string;
  secret: string;
}

const sha256 = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('hex');

/** `headers`, whose names are in lower case, with those that sign them. The URL's path and query are already canonical. */
export function signed(
  { region, keyId, secret }: Signer,
  method: string,
  url: URL,
  headers: Record<string, string>,
  body: Uint8Array,
): Record<string, string> {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  const bodyHash = sha256(body);
  const all: Record<string, string> = {
    ...headers,
    host: url.host,
    'x-amz-content-sha256': bodyHash,
    'x-amz-date': time,
  };
  const names = Object.keys(all).sort();
  const lines = names.map((name) => `${name}:${all[name].trim().replace(/ +/g, ' ')}`);
  const request = [method, url.pathname, url.search.slice(1), ...lines, '', names.join(';'), bodyHash].join('\n');

  const scope = [time.slice(0, 8), region, 's3', 'aws4_request'];
  const signature = [...scope, ['AWS4-HMAC-SHA256', time, scope.join('/'), sha256(request)].join('\n')]
    .reduce((key, text) => createHmac('sha256', key).update(text).digest(), Buffer.from(`AWS4${secret}`))
    .toString('hex');
  const credential = [keyId, ...scope].join('/');
  return {
    ...all,
    authorization: `AWS4-HMAC-SHA256 Credential=${credential}, SignedHeaders=${names.join(';')}, Signature=${signature}`,
  };
}
