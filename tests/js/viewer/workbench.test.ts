// `view --watch`, drops, and what the page says as the folders and the server change under it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { NodeIO } from '@gltf-transform/core';
import type { Page } from 'playwright-core';

import { launchChromium } from '../browser/chromium.ts';
import { corpusFolder, program } from '../locations.ts';
import { cottage, rebuiltCottage } from '../package/draft.ts';
import { assertStatus, shipshape } from '../program.ts';
import { readJson, readRelease } from '../release.ts';
import { scratchFolder } from '../run-folder.ts';
import { assetHash, difference, dropFiles, paused, picturesOf, press, region, verdictIs } from './panes.ts';
import { browse, copyOf, eventually, type Folders, openTab, quickFlags, startSite, watchFlags } from './site.ts';
import { assetOf, build, builtTown, corpusOnly, put } from './yard.ts';

const [town, browser] = await Promise.all([builtTown(), launchChromium()]);
const tab = await openTab(browser, paused);
after(() => browser.close());

const downloads = scratchFolder('downloads');
const triangle = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const meshless = JSON.stringify({ asset: { version: '2.0' }, scenes: [{ nodes: [0] }], nodes: [{ name: 'a' }] });

const entriesIn = ({ src }: Folders) => readJson<{ assets: object }>(join(src, 'shipshape.json')).assets;
const idsIn = ({ src, out }: Folders) => readRelease(src, out).map(({ id }) => id);
const cardIs = (page: Page, id: string, verdict: string) =>
  page.locator(`.card[data-id="${id}"] [data-verdict=${verdict}]`).waitFor();

function nothingYet(): Folders {
  const folder = scratchFolder('workbench');
  return { src: join(folder, 'models'), out: join(folder, 'out') };
}

async function serving(folders: Folders, flags: string[], hash: string, use: (page: Page) => Promise<void>) {
  const site = await startSite(folders, 0, flags);
  await browse(tab, site, hash, use).finally(() => site.stop());
}

async function dialogText(page: Page): Promise<string> {
  const text = (await page.getByRole('dialog').textContent())!;
  await press(page, 'Close');
  assert.doesNotMatch(text, /shipshape-upload/);
  return text;
}

test('from nothing, dropped downloads land beside each other, with their settings, and are built', async () => {
  const folders = nothingYet();
  const io = new NodeIO();
  await io.write(join(downloads, 'barn.gltf'), await io.readBinary(rebuiltCottage));
  const [gltf, bin] = ['barn.gltf', 'barn.bin'].map((name) => join(downloads, name));
  await serving(folders, watchFlags, '#/', async (page) => {
    await page.getByText('Drop a download here').waitFor();
    // Alone, it needs no setting; it must not drop out when glTF joins it.
    put(folders.src, 'sail.obj', triangle);
    await cardIs(page, 'sail', 'passed');

    await dropFiles(page, [gltf, put(downloads, 'hut.glb', cottage.subarray(0, 200))]);
    assert.match(await dialogText(page), /^Nothing was added.*barn\.bin.*hut\.glb/);
    await dropFiles(page, [put(downloads, 'notes.txt', 'mine')]);
    assert.match(await dialogText(page), /notes\.txt.*no model/);
    await dropFiles(page, [put(downloads, 'empty.gltf', meshless)]);
    assert.match(await dialogText(page), /empty\.gltf.*no mesh/);
    assert.deepEqual(readdirSync(folders.src), ['sail.obj']);

    await dropFiles(page, [put(downloads, 'Sail.glb', cottage), put(downloads, 'flag [1].obj', `${triangle}#`)]);
    await cardIs(page, 'Sail_2', 'passed');
    await dropFiles(page, [join(downloads, 'Sail.glb')]);
    assert.match(await dialogText(page), /already, as Sail_2\.glb/);
    put(downloads, 'Shed pack/models/shed.glb', rebuiltCottage);
    put(downloads, 'Shed pack/.DS_Store', '');
    await dropFiles(page, [gltf, bin, join(downloads, 'Shed pack')]);
    const ids = ['Sail_2', 'Shed pack/models/shed', 'barn/barn', 'flag _1_', 'sail'];
    await eventually(() => assert.deepEqual(idsIn(folders).sort(), ids));
  });
  assert.equal(readFileSync(join(folders.src, 'sail.obj'), 'utf8'), triangle);
  assert.ok(readFileSync(join(folders.src, 'barn/barn.bin')).equals(readFileSync(bin)));
  const rebake = 'auto';
  assert.deepEqual(entriesIn(folders), {
    sail: { import: true },
    Sail_2: { rebake },
    'flag _1_': { import: true, rebake },
    'barn/barn': { rebake },
    'Shed pack/models/shed': { rebake },
  });
  assertStatus(shipshape('build', folders.src, '-o', folders.out, '--check', ...quickFlags), 0);
});

test('a character that is dropped with its clips becomes one unit', corpusOnly, () => {
  const folders = nothingYet();
  const pack = join(corpusFolder, 'clips/kenney_fbx');
  const files = readdirSync(pack, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.fbx'));
  return serving(folders, watchFlags, '#/', async (page) => {
    await page.getByText('No assets yet').waitFor();
    await dropFiles(
      page,
      files.map((name) => join(pack, name)),
    );
    await verdictIs(page, 'passed');
    const [unit, ...others] = readRelease(folders.src, folders.out);
    assert.deepEqual([others, Object.values(entriesIn(folders))], [[], [{ merge: true, rebake: 'auto' }]]);
    assert.ok(unit.sidecar.clips.idle && unit.sidecar.clips.walk);
    await region(page, 'LOD')
      .getByText(/\d+ kB \+ \d+ kB of clips/)
      .waitFor();
    assert.match((await region(page, 'LODs').textContent())!, /Shape error [\d.]+% · looks \d+\.\d dB/);
  });
});

test('a draft stands in while the build waits, and the build’s errors come and go', async () => {
  const folders = copyOf(town);
  // A build waits for this lock before it publishes.
  const lock = spawn('flock', [folders.out, 'cat'], { stdio: ['pipe', 'ignore', 'inherit'] });
  await serving(folders, watchFlags, '#/', async (page) => {
    await page.locator('.card').first().waitFor();
    await dropFiles(page, [put(downloads, 'hut.glb', rebuiltCottage)]);
    await region(page, 'LOD').getByText('Draft LOD').waitFor();
    await region(page, 'LOD').getByText('triangles').waitFor();
    await page.getByLabel('Build').getByText('Building').waitFor();
    assert.ok(!idsIn(folders).includes('hut'));
    lock.stdin.end();
    await verdictIs(page, 'passed');
    await region(page, 'LOD').getByText('LOD 256').waitFor();

    put(folders.src, 'hut.glb', rebuiltCottage.subarray(0, 300));
    await verdictIs(page, 'failed');
    await press(page, '1 error');
    assert.match(await dialogText(page), /hut\.glb.*truncated/);
    put(folders.src, 'hut.glb', cottage);
    await verdictIs(page, 'passed');
    await eventually(async () => assert.equal(await page.locator('.bad').count(), 0));
  }).finally(() => lock.stdin.end());
});

test('a verdict follows a deleted LOD, a setting and a typo, and the command keeps the flags', () => {
  const folders = copyOf(town);
  const settings = (text: string) => put(folders.src, 'shipshape.json', text);
  return serving(folders, [], assetHash('town/cottage'), async (page) => {
    await verdictIs(page, 'passed');
    rmSync(assetOf(folders, 'town/cottage').lods[0].model);
    await verdictIs(page, 'failed');
    await region(page, 'LOD').getByText('It cannot be shown').waitFor();
    build(folders);
    await verdictIs(page, 'passed');
    await region(page, 'LOD').getByText('triangles').waitFor();

    settings('{ "maxTriangles": 5000 }');
    await verdictIs(page, 'stale');
    const command = `shipshape build ${folders.src} -o ${folders.out} --textures webp --tiers '256,128' --watch`;
    assert.equal(await region(page, 'LOD').locator('code').textContent(), command);
    settings('{ "hieght": 2 }');
    await verdictIs(page, 'failed');
    await page.locator('.notice').getByText('did you mean "height"').waitFor();
    settings('{ "$schema": "x", "assets": { "town/scene": { "maxTriangles": 5000 } } }');
    await verdictIs(page, 'passed');
    await eventually(async () => assert.equal(await page.getByRole('alert').count(), 0));

    await press(page, 'Inspect');
    await dropFiles(page, [put(downloads, 'a.glb', cottage), put(downloads, 'b.glb', cottage)], region(page, 'Source'));
    assert.match(await dialogText(page), /^Not replaced.*2 were dropped: a\.glb, b\.glb/);
    await dropFiles(page, [put(downloads, 'empty.gltf', meshless)], region(page, 'Source'));
    assert.match(await dialogText(page), /no mesh/);
  });
});

test('the gallery shows why a model failed, filters by verdict, and keeps that over a reload', () => {
  const folders = copyOf(town);
  put(folders.src, 'short.glb', cottage.subarray(0, 300));
  return serving(folders, [], '#/', async (page) => {
    const shown = () => page.locator('.card:visible .name').allTextContents();
    await cardIs(page, 'short', 'failed');
    assert.match((await page.locator('[data-id=short] .cause').textContent())!, /truncated/);
    await page.getByLabel('Verdict').selectOption('passed');
    await eventually(async () => assert.deepEqual(await shown(), ['town/cottage', 'town/scene']));
    await page.getByLabel('Verdict').press('i');
    assert.equal(await page.getByLabel('Verdict').inputValue(), 'intact');
    await page.getByLabel('Verdict').selectOption('passed');
    const pasted = assetOf(folders, 'town/cottage').lods[0].model;
    await page.getByRole('searchbox').fill(pasted);
    await page.reload();
    await eventually(async () => assert.deepEqual(await shown(), ['town/cottage']));
    assert.equal(await page.getByLabel('Verdict').inputValue(), 'passed');
  });
});

test('the panes come back after a lost context, and after the server has been away', async () => {
  const folders = copyOf(town);
  let site = await startSite(folders);
  await browse(tab, site, assetHash('town/cottage'), async (page) => {
    const before = await picturesOf(page);
    const context = await page.evaluateHandle(() =>
      document.querySelector('canvas')!.getContext('webgl2')!.getExtension('WEBGL_lose_context')!,
    );
    await context.evaluate((extension) => extension.loseContext());
    await page.getByText('has taken the graphics away').waitFor();
    await context.evaluate((extension) => extension.restoreContext());
    await page.getByText('has taken the graphics away').waitFor({ state: 'detached' });
    const now = await picturesOf(page);
    assert.deepEqual(
      now.map((picture, i) => difference(picture, before[i])),
      [0, 0],
    );

    await site.stop();
    await page.keyboard.press(']');
    await region(page, 'LOD').getByText('The server did not answer').waitFor();
    site = await startSite(folders, Number(new URL(site.origin).port));
    await region(page, 'LOD').getByText('triangles').waitFor();
    await eventually(async () => assert.equal(await page.getByRole('alert').count(), 0));
  }).finally(() => site.stop());
});

test('--open hands the address to the browser, and build’s flags need --watch', async () => {
  const { src, out } = nothingYet();
  const [opener, opened] = [join(downloads, 'a browser'), join(downloads, 'opened')];
  writeFileSync(opener, `#!/bin/sh\necho "$1" > '${opened}'\n`, { mode: 0o755 });
  const args = ['view', out, '--src', src, '--watch', '--open', '--port', '0'];
  const child = spawn(program, args, { env: { ...process.env, BROWSER: opener }, stdio: 'ignore' });
  try {
    await eventually(() => assert.match(readFileSync(opened, 'utf8'), /^http:\/\/127\.0\.0\.1:\d+\/\n$/));
  } finally {
    child.kill();
  }
  assert.ok(existsSync(src));
  for (const [flags, said] of [
    [['--rebake'], /without --watch.* --rebake/],
    [['--watch'], /--src/],
    [['--watch', '--src', `${town.src}x`], /no such file or folder/],
    [['--watch', '--src', town.src, '--tiers', '100'], /no tier 100/],
  ] as const) {
    const outcome = shipshape('view', town.out, ...flags);
    assertStatus(outcome, 2);
    assert.match(outcome.stderr, said);
  }
});
