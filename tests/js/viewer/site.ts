// A running `shipshape view`, and pages on it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

import type { Browser, BrowserContextOptions, Page } from 'playwright-core';

import { examplesFolder, program } from '../locations.ts';
import { onceIn } from '../once.ts';
import { assertStatus, shipshape } from '../program.ts';
import { runFolder, scratchFolder } from '../run-folder.ts';

export interface Folders {
  src: string;
  out: string;
}

export interface Site {
  /** Without a slash at the end. */
  origin: string;
  stop(): Promise<void>;
}

/** For a busy machine. Only a test that fails waits this long, so lower it while you fix one. */
const patience_ms = Number(process.env.SHIPSHAPE_TEST_PATIENCE_MS ?? 90_000);

export const quickFlags = ['--textures', 'webp', '--tiers', '256,128'];

export const watchFlags = ['--watch', '--no-cache', ...quickFlags];

/** Builds once in a run, whichever test files ask, from the sources that `write` makes. Change nothing in it. */
export async function sharedBuild(name: string, write: (src: string) => void, flags = quickFlags): Promise<Folders> {
  const folder = join(runFolder(), `viewer-${name}`);
  const [src, out] = [join(folder, 'src'), join(folder, 'out')];
  const outcome = await onceIn(folder, () => {
    write(src);
    return shipshape('build', src, '-o', out, '--no-cache', ...flags);
  });
  assertStatus(outcome, 0);
  return { src, out };
}

/** The gyrocopter, the knight and the drawn skirmisher. */
export const builtExamples = () => sharedBuild('examples', (src) => cpSync(examplesFolder, src, { recursive: true }));

/** For a test that writes. */
export function copyOf({ src, out }: Folders): Folders {
  const folder = scratchFolder('viewer');
  const copy = { src: join(folder, 'src'), out: join(folder, 'out') };
  cpSync(src, copy.src, { recursive: true });
  cpSync(out, copy.out, { recursive: true });
  return copy;
}

export async function startSite(
  { out, src }: { out: string; src?: string },
  port = 0,
  flags: string[] = [],
): Promise<Site> {
  const args = ['view', out, ...(src === undefined ? [] : ['--src', src]), '--port', String(port), '--json', ...flags];
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], timeout: 20 * 60_000 });
  const [closed, stderr] = [once(child, 'close'), text(child.stderr)];
  const { promise, resolve } = Promise.withResolvers<{ url?: string }>();
  let printed = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    printed += chunk;
    try {
      resolve(JSON.parse(printed) as { url?: string });
    } catch {
      // The rest of the document is on its way.
    }
  });
  const url = (await Promise.race([promise, closed.then(() => undefined)]))?.url;
  if (url === undefined) assert.fail(`shipshape ${args.join(' ')} did not serve:\n${printed}${await stderr}`);
  const stop = async () => {
    child.kill();
    await closed;
  };
  return { origin: new URL(url).origin, stop };
}

/** One tab can serve a whole file of tests, which saves a second for each. */
export async function openTab(browser: Browser, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 800, height: 520 }, ...options });
  context.setDefaultTimeout(patience_ms);
  return context.newPage();
}

/** Opens `hash` for `use`. It fails on any error in the page, any script that is refused, and any request elsewhere. */
export async function browse<T>(page: Page, site: Site, hash: string, use: (page: Page) => Promise<T>): Promise<T> {
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
  page.on('request', (request) => {
    const url = new URL(request.url());
    if (!/^(data|about):$/.test(url.protocol) && url.origin !== site.origin) faults.push(`a request for ${url.href}`);
  });
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) faults.push(message.text());
  });
  try {
    await page.goto(`${site.origin}/${hash}`);
    return await use(page);
  } finally {
    if (!page.isClosed()) await page.goto('about:blank');
    for (const event of ['pageerror', 'request', 'console']) page.removeAllListeners(event);
    // A fault in the page says more than the timeout that follows from it.
    assert.deepEqual(faults, []);
  }
}

/** As `browse`, in a tab of its own. */
export async function visit<T>(
  browser: Browser,
  site: Site,
  hash: string,
  use: (page: Page) => Promise<T>,
  options: BrowserContextOptions & { prepare?: (page: Page) => Promise<unknown> } = {},
): Promise<T> {
  const { prepare, ...contextOptions } = options;
  const page = await openTab(browser, contextOptions);
  try {
    await prepare?.(page);
    return await browse(page, site, hash, use);
  } finally {
    await page.context().close();
  }
}

/** Runs `check` until it no longer throws. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + patience_ms;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(40);
    }
  }
}
