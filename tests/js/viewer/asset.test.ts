import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import type { Page } from 'playwright-core';
import { MathUtils, Vector3 } from 'three';

import type { Inspection, Problem } from '../../../viewer/src/server.ts';
import { launchChromium } from '../browser/chromium.ts';
import {
  assetHash,
  difference,
  drawn,
  paused,
  type Picture,
  picturesOf,
  pixelsWhere,
  placeOf,
  press,
  region,
  textsInPanes,
  verdictIs,
} from './panes.ts';
import { browse, copyOf, eventually, openTab, startSite } from './site.ts';
import { assetOf, builtYard, corpusOnly, json, markup, put } from './yard.ts';

const [yard, browser] = await Promise.all([builtYard(), launchChromium()]);
const tab = await openTab(browser, paused);
const site = await startSite(yard);
after(() => Promise.all([browser.close(), site.stop()]));

const open = (id: string, use: (page: Page) => Promise<void>) =>
  browse(tab, site, assetHash(id), (page) => drawn(page).then(() => use(page)));

const inspection = (id: string) => json<{ assets: Record<string, Inspection> }>('inspect', yard.src).assets[id];
const trianglesShown = async (page: Page) =>
  (await textsInPanes(page, '.facts')).map((text) => parseInt(text.replaceAll(',', '')));
const readingOf = (page: Page, joint: string) =>
  page.getByRole('group', { name: joint, exact: true }).locator('.reading').textContent();

async function assertMarked(page: Page, selector: string, wanted: { x: number; y: number }): Promise<void> {
  for (const pane of ['Source', 'LOD']) {
    const mark = region(page, pane).locator(selector);
    const [x, y] = [Number(await mark.getAttribute('cx')), Number(await mark.getAttribute('cy'))];
    assert.ok(Math.hypot(x - wanted.x, y - wanted.y) < 0.5, `${selector} is at ${x}, ${y} in the ${pane}`);
  }
}

/** Both panes play it, and are at the same moment of it. */
async function assertPlays(page: Page, clip: string): Promise<void> {
  const [source, lod] = await eventually(async () => {
    const texts = await textsInPanes(page, '.clip');
    assert.match(texts[0], new RegExp(`^${clip} (?!0.00)`));
    return texts;
  });
  assert.equal(lod, source);
}

/** The two are alike, and neither is as it was. */
function assertBothChanged(now: Picture[], before: Picture[]): void {
  const [gap, changes] = [difference(now[0], now[1]), now.map((picture, i) => difference(picture, before[i]))];
  assert.ok(Math.min(...changes) > Math.max(2 * gap, 100), `they changed by ${changes.join()}, and differ by ${gap}`);
}

test('a machine with KTX2 textures stands beside its source, with its hubs, sockets and warnings', () =>
  open('gyrocopter', async (page) => {
    const { lods } = assetOf(yard, 'gyrocopter');
    const { bounds, sizes, fits, parts, sockets, warnings } = inspection('gyrocopter');
    assert.ok(readFileSync(lods[0].model).includes('KHR_texture_basisu'));
    assert.deepEqual(await trianglesShown(page), [sizes.triangles, lods[0].triangles]);
    await verdictIs(page, 'passed');
    const first = await picturesOf(page);
    const teal = (picture: Picture) =>
      pixelsWhere(picture, (red, green, blue) => green > red + 40 && blue > red + 40).length;
    assert.ok(teal(first[0]) > 500 && teal(first[1]) > 0.8 * teal(first[0]), first.map(teal).join());

    await assertMarked(page, '.hub', await placeOf(page, bounds, fits[0].hub));
    for (const { name, origin } of parts)
      await assertMarked(page, `.pivot[data-name=${name}] circle`, await placeOf(page, bounds, origin));
    for (const [name, { origin }] of Object.entries(sockets))
      await assertMarked(page, `.socket[data-name=${name}] circle`, await placeOf(page, bounds, origin));
    const shown = (await region(page, 'Warnings').textContent())!;
    assert.ok(
      warnings.length > 0 && warnings.every(({ message, remedy }) => shown.includes(`${message}Fix: ${remedy}`)),
      shown,
    );

    await page.keyboard.press('w');
    assertBothChanged(await picturesOf(page), first);
    for (const key of ['w', 'd']) await page.keyboard.press(key);
    const [source, heat] = await picturesOf(page);
    const hot = pixelsWhere(heat, (red, green, blue) => red > 200 && blue < 100).length;
    assert.ok(difference(source, first[0]) === 0 && teal(heat) < 0.5 * teal(first[1]), `${teal(heat)} are teal`);
    assert.ok(hot >= difference(first[0], first[1]) / 2 && hot > 0 && hot < teal(first[0]), `${hot} are hot`);

    for (const key of ['d', 'a', 's', 'ArrowLeft', 'ArrowLeft', '+']) await page.keyboard.press(key);
    assertBothChanged(await picturesOf(page), first);
    assert.equal(await page.locator('.overlay > *').count(), 0);
    for (const key of ['f', ']']) await page.keyboard.press(key);
    assert.equal(difference((await picturesOf(page))[0], first[0]), 0);
    assert.deepEqual(await trianglesShown(page), [sizes.triangles, lods[1].triangles]);

    await page.keyboard.press('Space');
    await eventually(async () => assert.notEqual(await readingOf(page, 'rotor_main'), '0°'));
  }));

test('states and clips play in step, and the game camera shows a unit at its size', () =>
  open('knight', async (page) => {
    const standing = await picturesOf(page);
    await press(page, 'walk');
    await assertPlays(page, 'Walk');
    await page.keyboard.press('4');
    const end = `Death ${assetOf(yard, 'knight').sidecar.clips.death![0].duration.toFixed(2)} s`;
    await eventually(async () => assert.deepEqual(await textsInPanes(page, '.clip'), [end, end]));
    await press(page, 'Pause');
    assertBothChanged(await picturesOf(page), standing);
    await page.keyboard.press(']');
    await drawn(page);
    assert.deepEqual(await textsInPanes(page, '.clip'), [end, end]);

    for (const key of ['0', 'g']) await page.keyboard.press(key);
    const [picture] = await picturesOf(page);
    // Grass, and the grid on it, are green.
    const rows = pixelsWhere(picture, (red, green) => red >= green - 5).map((place) =>
      Math.floor(place / picture.width),
    );
    // 56 pixels tall, seen from 35° above, with feet that reach toward the camera.
    const tall_px = rows.at(-1)! - rows[0];
    assert.ok(tall_px > 42 && tall_px < 58, `it is ${tall_px} pixels tall`);
  }));

test('a joint moves in both panes, within its range, whatever it is called', () =>
  open(markup, async (page) => {
    const slider = page.getByRole('slider', { name: markup });
    const before = await picturesOf(page);
    await slider.press('End');
    const changes = (await picturesOf(page)).map((picture, i) => difference(picture, before[i]));
    assert.ok(Math.min(...changes) > 100, changes.join());
    const { bounds, parts, sockets } = inspection(markup);
    const pivot = new Vector3(...parts.find(({ name }) => name === markup)!.origin);
    const muzzle = new Vector3(...sockets.muzzle.origin).sub(pivot);
    muzzle.applyAxisAngle(new Vector3(0, 1, 0), MathUtils.degToRad(70)).add(pivot);
    await assertMarked(page, '.socket[data-name=muzzle] circle', await placeOf(page, bounds, muzzle.toArray()));
    assert.equal(await readingOf(page, markup), '70°');
    await slider.press('Home');
    await eventually(async () => assert.equal(await readingOf(page, markup), '-30°'));
    await press(page, '__proto__');
    await eventually(async () => assert.equal(await readingOf(page, markup), '45°'));
    await press(page, 'Let go of all');
    assert.equal(difference((await picturesOf(page))[0], before[0]), 0);
    assert.ok((await textsInPanes(page, 'text')).includes(markup));
    assert.equal(await page.locator('img').count(), 0);
  }));

test('corpus models play a clip that is in no pool, and roll their wheels', corpusOnly, () =>
  open('corpus/robot', async (page) => {
    const { clips, otherClips } = inspection('corpus/robot');
    const names = [...Object.values(clips).flat(), ...otherClips!].map(({ name }) => name);
    assert.deepEqual((await region(page, 'Clips').locator('.clipped').allTextContents()).sort(), names.sort());
    await page.getByRole('button', { name: /^Dance/ }).click();
    await assertPlays(page, 'Dance');
    await page.keyboard.press('.');
    await assertPlays(page, otherClips![otherClips!.findIndex(({ name }) => name === 'Dance') + 1].name);

    await page.goto(`${site.origin}/${assetHash('corpus/truck')}`);
    const wheel = assetOf(yard, 'corpus/truck').sidecar.parts[0].name;
    await eventually(async () => assert.equal(await readingOf(page, wheel), '0°'));
    await press(page, 'Play');
    await eventually(async () => assert.notEqual(await readingOf(page, wheel), '0°'));
  }),
);

test('without sources the best LOD stands in, and a damaged LOD says why it is not shown', async () => {
  const copy = copyOf(yard);
  const { lods } = assetOf(copy, '__proto__');
  writeFileSync(lods[1].model, readFileSync(lods[1].model).subarray(0, 500));
  const own = await startSite({ out: copy.out });
  await browse(tab, own, assetHash('__proto__'), async (page) => {
    await drawn(page);
    assert.match((await region(page, 'Source').textContent())!, /LOD 256.*The best LOD stands in for the source/);
    assert.match((await region(page, 'LOD').getByRole('alert').textContent())!, /not a whole GLB/);
    await verdictIs(page, 'failed');
    assert.match((await region(page, 'Failures').textContent())!, /Fix: ./);
    assert.equal(await page.getByRole('button', { name: 'Split' }).count(), 0);
    await page.getByRole('button', { name: /^256/ }).click();
    await drawn(page);
    assert.deepEqual(await trianglesShown(page), [lods[0].triangles, lods[0].triangles]);
  }).finally(() => own.stop());
});

test('a source that cannot be read shows what the command would say, until it is fixed', async () => {
  const copy = copyOf(yard);
  const path = put(copy.src, 'new.glb', 'not a model');
  const [{ message, remedy }] = json<{ errors: Problem[] }>('inspect', path).errors;
  const own = await startSite(copy);
  await browse(tab, own, assetHash('new'), async (page) => {
    assert.ok((await region(page, 'Source').getByRole('alert').textContent())!.includes(`${message}Fix: ${remedy}`));
    assert.match((await region(page, 'LOD').textContent())!, /It cannot be built/);
    put(copy.src, 'new.glb', readFileSync(join(copy.src, '__proto__.glb')));
    await region(page, 'Source').getByText('triangles').waitFor();
    assert.equal(await page.getByRole('alert').count(), 0);
  }).finally(() => own.stop());
});
