import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import type { Page } from 'playwright-core';
import { Vector3 } from 'three';

import type { Inspection } from '../../../viewer/src/server.ts';
import { launchChromium } from '../browser/chromium.ts';
import { corpusFolder } from '../locations.ts';
import { readJson } from '../release.ts';
import {
  assetHash,
  difference,
  drawn,
  paused,
  type Picture,
  picturesOf,
  pixelsWhere,
  placeOf,
  pointerAt,
  press,
  region,
  verdictIs,
} from './panes.ts';
import { browse, copyOf, eventually, openTab, type Folders, startSite } from './site.ts';
import { assetOf, build, builtTown, corpusOnly, json, markup, put, unriggedGyrocopter } from './yard.ts';

const [town, browser] = await Promise.all([builtTown(), launchChromium()]);
const tab = await openTab(browser, paused);
after(() => browser.close());

interface Settings {
  assets: Record<string, { split: Record<string, { at: number[] }> }>;
}

const gap = (a: number[], b: number[]) => new Vector3(...a).distanceTo(new Vector3(...b));
const orange = (picture: Picture) =>
  pixelsWhere(picture, (red, green, blue) => red > 150 && green < 0.6 * red && blue < 0.3 * red).length;

/** Opens the Split panel of a model that is not built yet. */
async function splitting(
  model: Buffer,
  settings: object,
  use: (page: Page, folders: Folders, inspection: Inspection) => Promise<void>,
): Promise<void> {
  const folders = copyOf(town);
  const path = put(folders.src, 'machine.glb', model);
  if (Object.keys(settings).length > 0)
    put(folders.src, 'shipshape.json', JSON.stringify({ assets: { machine: settings } }));
  const site = await startSite(folders);
  await browse(tab, site, assetHash('machine'), async (page) => {
    await drawn(page);
    await page.keyboard.press('e');
    await use(page, folders, json<Inspection>('inspect', path));
  }).finally(() => site.stop());
  assert.ok(readFileSync(path).equals(model));
}

test(
  'a click on a fused propeller shows the cut turning, and the saved cut is what the next build makes',
  corpusOnly,
  () => {
    const truths = readJson<Record<string, { hub: number[]; radius: number }[]>>(
      join(corpusFolder, 'fused/truth.json'),
    );
    const [{ hub, radius }] = truths['bomber.glb'];
    return splitting(readFileSync(join(corpusFolder, 'fused/bomber.glb')), {}, async (page, folders, { bounds }) => {
      const settingsPath = join(folders.src, 'shipshape.json');
      assert.equal(orange((await picturesOf(page))[0]), 0);
      await page.mouse.click(...(await pointerAt(page, bounds, hub)));
      assert.match(await page.getByLabel('Name').inputValue(), /^prop_\d$/);
      await page.getByText('repeats 4 times').waitFor();
      const [first] = await picturesOf(page);
      assert.ok(orange(first) > 30, `${orange(first)} pixels are in the cut's colour`);
      await eventually(async () => assert.ok(difference((await picturesOf(page))[0], first) > 20));
      await press(page, 'Pause');
      assert.equal(existsSync(settingsPath), false);

      await page.getByLabel('Name').fill('prop_port');
      await press(page, 'Save cut');
      await page.getByText('Saved prop_port').waitFor();
      const { at } = readJson<Settings>(settingsPath).assets.machine.split.prop_port;
      assert.ok(gap(at, hub) < 0.25 * radius, `the pivot is ${gap(at, hub)} m from the hub`);
      assert.equal(orange((await picturesOf(page))[0]), 0);

      build(folders);
      assert.deepEqual(
        assetOf(folders, 'machine').sidecar.parts.map(({ name }) => name),
        ['prop_port'],
      );
      await verdictIs(page, 'passed');
      await region(page, 'LOD').locator('.hub[data-name=prop_port]').waitFor();
    });
  },
);

test('the keyboard aims at a placed model, discards a cut, and saves one under any name but a taken one', () =>
  splitting(unriggedGyrocopter(), { height: 5, ground: true }, async (page, folders, { bounds }) => {
    const settingsPath = join(folders.src, 'shipshape.json');
    const settings = readFileSync(settingsPath, 'utf8');
    const { width, height } = (await region(page, 'Source').boundingBox())!;
    // The example's hub, as shares of its bounds.
    const hub = [0.345, 0.958, 0.544].map((share, i) => bounds.min[i] + share * (bounds.max[i] - bounds.min[i]));
    const { x, y } = await placeOf(page, bounds, hub);
    for (const [offset_px, keys] of [
      [x - width / 2, 'JL'],
      [y - height / 2, 'IK'],
    ] as const) {
      const [key, length_px] = [keys[offset_px < 0 ? 0 : 1], Math.abs(offset_px)];
      for (let i = 0; i < Math.floor(length_px / 16); i++) await page.keyboard.press(key.toLowerCase());
      for (let i = 0; i < Math.round((length_px % 16) / 2); i++) await page.keyboard.press(`Shift+${key}`);
    }
    await page.keyboard.press('Enter');
    await page.getByText('repeats 3 times').waitFor();
    await page.keyboard.press('Escape');
    await page.getByText('Click a rotor').waitFor();
    assert.equal(await page.locator('.pivot[data-name^=rotor]').count(), 0);
    assert.equal(readFileSync(settingsPath, 'utf8'), settings);

    for (const key of ['Enter', 'Enter']) await page.keyboard.press(key);
    await page.getByLabel('Name').waitFor();
    await page.keyboard.type('arm_hook');
    await page.keyboard.press('Enter');
    assert.match((await page.getByRole('alert').textContent())!, /arm_hook.*Fix: /);
    await page.getByLabel('Name').fill(markup);
    await page.keyboard.press('Enter');
    await page.getByText(`Saved ${markup}`).waitFor();
    const { split } = readJson<Settings>(settingsPath).assets.machine;
    assert.deepEqual(Object.keys(split), [markup]);
    assert.ok(gap(split[markup].at, [0, 2.05, -0.1]) < 0.15, split[markup].at.join());
  }));
