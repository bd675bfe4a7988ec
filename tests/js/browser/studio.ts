// Draws model files in headless Chromium.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { stripTypeScriptTypes } from 'node:module';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join, resolve, sep } from 'node:path';

import { checkout } from '../locations.ts';
import { launchChromium } from './chromium.ts';
import type { Comparison, Likeness } from './likeness-page.ts';
import type { Pictures, Shot } from './page.ts';

export interface Studio {
  /** Takes file paths in `shot`. Rejects if three.js logs an error, as it does for a texture that it cannot read. */
  shoot(shot: Shot): Promise<Pictures>;
  /** Takes file paths too. Many copies of one source in a row are quickest. */
  compare(comparison: Comparison): Promise<Likeness>;
  close(): Promise<void>;
}

const imports = {
  three: '/node_modules/three/build/three.module.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
};
const html = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`;

/** Serves each of `folders` under its key, and TypeScript as JavaScript. */
function serve(folders: Map<string, string>): Server {
  return createServer((request, response) => {
    const [, key, ...rest] = decodeURIComponent(request.url ?? '/').split('/');
    if (!key) return response.setHeader('content-type', 'text/html').end(html);
    const folder = folders.get(key);
    const path = join(folder ?? '', ...rest);
    if (!folder || !path.startsWith(folder + sep) || !existsSync(path)) return response.writeHead(404).end();
    if (/\.[jt]s$/.test(path)) response.setHeader('content-type', 'text/javascript');
    response.end(path.endsWith('.ts') ? stripTypeScriptTypes(readFileSync(path, 'utf8')) : readFileSync(path));
  }).listen(0, '127.0.0.1');
}

export async function openStudio(): Promise<Studio> {
  const browser = await launchChromium();
  const folders = new Map(['node_modules', 'tests'].map((name) => [name, join(checkout, name)]));
  const server = serve(folders);
  await once(server, 'listening');
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on('console', (message) => {
    if (message.type() === 'error' || message.text().includes('GL_INVALID')) errors.push(message.text());
  });
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);

  function publish(path: string): string {
    const key = createHash('sha1')
      .update(dirname(resolve(path)))
      .digest('hex');
    folders.set(key, dirname(resolve(path)));
    return `/${key}/${encodeURIComponent(basename(path))}`;
  }

  return {
    async shoot(shot) {
      errors.length = 0;
      const served = { ...shot, model: publish(shot.model), animations: shot.animations && publish(shot.animations) };
      const pictures = await page.evaluate(
        async ([url, request]) => ((await import(url)) as typeof import('./page.ts')).shoot(request),
        ['/tests/js/browser/page.ts', served] as const,
      );
      if (errors.length > 0) throw new Error(`${shot.model}: ${errors.join('\n')}`);
      return pictures;
    },
    compare: (comparison) =>
      page.evaluate(
        async ([url, request]) => ((await import(url)) as typeof import('./likeness-page.ts')).compare(request),
        [
          '/tests/js/browser/likeness-page.ts',
          { ...comparison, source: publish(comparison.source), copy: publish(comparison.copy) },
        ] as const,
      ),
    async close() {
      await browser.close();
      server.close();
    },
  };
}
