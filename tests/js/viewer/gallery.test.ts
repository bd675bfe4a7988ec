import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import type { Page } from 'playwright-core';
import sharp from 'sharp';

import { launchChromium } from '../browser/chromium.ts';
import { examplesFolder } from '../locations.ts';
import { cottage, rebuiltCottage } from '../package/draft.ts';
import { readJson, readRelease } from '../release.ts';
import { scratchFolder } from '../run-folder.ts';
import { paused, press } from './panes.ts';
import { browse, copyOf, eventually, openTab, type Site, startSite } from './site.ts';
import { assetOf, build, builtTown, builtYard, markup, oddIds, put } from './yard.ts';

const [yard, browser] = await Promise.all([builtYard(), launchChromium()]);
const tab = await openTab(browser, {
  ...paused,
  viewport: { width: 1000, height: 640 },
  permissions: ['clipboard-read', 'clipboard-write'],
});
const site = await startSite(yard);
after(() => Promise.all([browser.close(), site.stop()]));

const cardOf = (page: Page, id: string) => page.locator('.card').and(page.getByTitle(id, { exact: true }));
const verdictOf = (page: Page, id: string) => cardOf(page, id).locator('[data-verdict]').getAttribute('data-verdict');
const idsShown = (page: Page) => page.locator('.card:visible .name').allTextContents();
const focusedId = (page: Page) => page.evaluate(() => (document.activeElement as HTMLElement).dataset.id);

async function serving(folders: { out: string; src?: string }, use: (site: Site) => Promise<unknown>): Promise<void> {
  const own = await startSite(folders);
  await use(own).finally(() => own.stop());
}

test('every asset has its picture, its sizes and its verdict, under its name as text', () =>
  browse(tab, site, '#/', async (page) => {
    const assets = readRelease(yard.src, yard.out);
    assert.ok(oddIds.every((odd) => assets.some(({ id }) => id === odd)));
    for (const { id, lods } of assets) {
      const card = cardOf(page, id);
      assert.equal(await verdictOf(page, id), 'passed');
      assert.equal(await card.locator('.name').textContent(), id);
      const { model, animations } = lods[0];
      const size = (path: string) => `${Math.round(statSync(path).size / 1000)} kB`;
      assert.equal(
        await card.locator('.sizes').textContent(),
        `${size(model)}${animations ? ` + ${size(animations)} of clips` : ''} · ${lods[0].triangles.toLocaleString('en')} triangles`,
      );
      const picture = await page.request.get(site.origin + (await card.locator('img').getAttribute('src'))!);
      const cover = (await sharp(await picture.body()).stats()).channels[3].mean / 255;
      assert.ok(cover > 0.04 && cover < 0.9, `${id} covers ${cover} of its picture`);
    }
    assert.equal(await page.locator('img').count(), assets.length);

    const sprite = cardOf(page, 'skirmisher');
    assert.equal(await verdictOf(page, 'skirmisher'), 'passed');
    assert.match((await sprite.getAttribute('href'))!, /^#\/sprites/);
    assert.ok(Number(await sprite.locator('canvas').getAttribute('width')) > 20);
  }));

test('the keyboard searches, moves, opens, and finds its place again', () =>
  browse(tab, site, '#/', async (page) => {
    await cardOf(page, 'knight').waitFor();
    const ids = await idsShown(page);
    for (const key of ['/', 'ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
    assert.equal(await focusedId(page), ids[1]);
    const before = await page.locator(':focus').boundingBox();
    await page.keyboard.press('ArrowDown');
    assert.notEqual(await focusedId(page), ids[1]);
    assert.equal((await page.locator(':focus').boundingBox())!.x, before!.x);

    await page.keyboard.type('/no such thing');
    await page.getByText('Nothing matches').waitFor();
    await page.getByRole('searchbox').fill('B?C');
    assert.deepEqual(await idsShown(page), ['a#b?c%']);
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'a#b?c%' }).waitFor();
    await page.keyboard.press('?');
    assert.match((await page.getByRole('dialog').textContent())!, /Game size, or orbitG/);
    await page.keyboard.press('Escape');
    await page.keyboard.press('Shift+G');
    await eventually(async () => assert.deepEqual(await idsShown(page), ['a#b?c%']));

    await page.goto(`${site.origin}/#/asset/${markup}%`);
    await page.getByText('There is no such asset').waitFor();
    assert.equal(await page.locator('.empty code').textContent(), encodeURI(markup).replaceAll('%3D', '=') + '%');
  }));

test('verdicts follow the sources and the builds by themselves', async () => {
  const town = copyOf(await builtTown());
  await serving(town, (own) =>
    browse(tab, own, '#/', async (page) => {
      const becomes = (id: string, verdict: string) =>
        eventually(async () => assert.equal(await verdictOf(page, id), verdict));
      await page.getByRole('searchbox').fill('hut');
      put(town.src, 'hut.glb', cottage);
      await becomes('hut', 'unbuilt');
      build(town);
      await becomes('hut', 'passed');
      put(town.src, 'hut.glb', rebuiltCottage);
      await becomes('hut', 'stale');
      assert.deepEqual(await idsShown(page), ['hut']);
      assert.equal(await page.locator('input:focus').inputValue(), 'hut');
    }),
  );
});

test('without sources, a damaged file fails and nothing can be imported', async () => {
  const copy = copyOf(yard);
  const damaged = assetOf(copy, '__proto__').lods[1].model;
  writeFileSync(damaged, readFileSync(damaged).subarray(0, 500));
  await serving({ out: copy.out }, (own) =>
    browse(tab, own, '#/', async (page) => {
      assert.deepEqual([await verdictOf(page, '__proto__'), await verdictOf(page, markup)], ['failed', 'intact']);
      assert.equal(await page.getByRole('button', { name: 'Import' }).count(), 0);
    }),
  );
});

test('of 1,000 assets, only those in view cost the server anything', async () => {
  const { out } = copyOf(await builtTown());
  const manifest = readJson<{ assets: Record<string, object> }>(join(out, 'manifest.json'));
  const entries = Array.from({ length: 1000 }, (_, i) => [`hut ${i + 1}`, manifest.assets['town/cottage']] as const);
  put(out, 'manifest.json', JSON.stringify({ ...manifest, assets: Object.fromEntries(entries) }));
  const asked = new Set<string | null>();
  tab.on('request', (request) => asked.add(new URL(request.url()).searchParams.get('id')));
  await serving({ out }, (own) =>
    browse(tab, own, '#/', async (page) => {
      assert.equal(await verdictOf(page, 'hut 1'), 'intact');
      assert.equal(await page.locator('.card').count(), 1000);
      await page.keyboard.press('End');
      assert.equal(await focusedId(page), 'hut 1000');
      assert.equal(await verdictOf(page, 'hut 1000'), 'intact');
      assert.ok(asked.size < 60 && !asked.has('hut 500'), [...asked].join());
    }),
  );
});

test('an empty library says what to do, and a server that stops or restarts is noticed', async () => {
  const folders = { src: scratchFolder('empty'), out: scratchFolder('empty') };
  put(folders.out, 'manifest.json', JSON.stringify({ format: 'shipshape-manifest', version: 1, assets: {} }));
  let own = await startSite(folders);
  await browse(tab, own, '#/', async (page) => {
    await page.getByText('No assets yet').waitFor();
    await press(page, 'Copy');
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    assert.equal(
      await page.evaluate(() => navigator.clipboard.readText()),
      `shipshape build ${folders.src} -o ${folders.out} --watch`,
    );

    await own.stop();
    await page.getByRole('alert').getByText('The server has stopped').waitFor();
    cpSync(join(examplesFolder, 'gyrocopter.glb'), join(folders.src, 'later.glb'));
    own = await startSite({ ...folders, out: yard.out }, Number(new URL(own.origin).port));
    await page.getByRole('alert').getByText('The server was restarted').waitFor();
    await press(page, 'Reload');
    await page.getByRole('searchbox').fill('later');
    assert.equal(await verdictOf(page, 'later'), 'unbuilt');
    assert.equal(await page.getByRole('alert').count(), 0);
    rmSync(join(folders.src, 'later.glb'));
    await cardOf(page, 'later').waitFor({ state: 'detached' });
  }).finally(() => own.stop());
});
