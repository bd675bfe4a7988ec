// Hands model files to `page.ts` in headless Chromium.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import sharp from 'sharp';

import { launchChromium } from '../browser/chromium.ts';
import { serveGame } from '../kit/server.ts';
import { selfContainedGlb } from '../oracle/load.ts';
import type { Sitting } from './page.ts';
import { decode, type Picture } from './picture.ts';

type Page = typeof import('./page.ts');

/** Takes file paths in a sitting. */
export interface ReferenceRenderer {
  photograph(sitting: Sitting): Promise<Picture[]>;
  time(sitting: Sitting): Promise<number>;
  close(): Promise<void>;
}

/** `folder` is an empty one, from which copies of the models are served. */
export async function openReferenceRenderer(folder: string): Promise<ReferenceRenderer> {
  const [browser, server] = await Promise.all([launchChromium(), serveGame(folder)]);
  const page = await browser.newPage();
  await page.goto(server.url);

  let published = 0;
  async function publish(path: string): Promise<string> {
    const name = `${++published}.glb`;
    writeFileSync(join(folder, name), await selfContainedGlb(path));
    return `/units/${name}`;
  }

  async function call(name: keyof Page, sitting: Sitting): Promise<string[] | number> {
    const animations = sitting.animations && (await publish(sitting.animations));
    const served = { ...sitting, model: await publish(sitting.model), animations };
    return page.evaluate(async ([url, verb, request]) => ((await import(url)) as Page)[verb](request), [
      '/tests/js/sprites/page.ts',
      name,
      served,
    ] as const);
  }

  return {
    async photograph(sitting) {
      const pngs = (await call('photograph', sitting)) as string[];
      return Promise.all(pngs.map((png) => decode(sharp(Buffer.from(png, 'base64')))));
    },
    time: (sitting) => call('time', sitting) as Promise<number>,
    async close() {
      await browser.close();
      server.close();
    },
  };
}
