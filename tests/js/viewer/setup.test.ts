// Settings that are made by pointing.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';

import type { Page } from 'playwright-core';
import { Vector3 } from 'three';

import type { Inspection } from '../../../viewer/src/server.ts';
import { launchChromium } from '../browser/chromium.ts';
import { corpusFolder, examplesFolder } from '../locations.ts';
import { cottage } from '../package/draft.ts';
import { readJson } from '../release.ts';
import { assetHash, drawn, paused, picturesOf, pixelsWhere, pointerAt, press, region } from './panes.ts';
import { browse, copyOf, eventually, openTab, type Site, startSite } from './site.ts';
import { builtTown, corpusOnly, json, put, unriggedGyrocopter } from './yard.ts';

const [town, browser] = await Promise.all([builtTown(), launchChromium()]);
const tab = await openTab(browser, paused);
after(() => browser.close());

const knight = readFileSync(join(examplesFolder, 'knight/character.glb'));
const gap = (a: number[], b: number[]) => new Vector3(...a).distanceTo(new Vector3(...b));

interface Subject {
  site: Site;
  settingsPath: string;
  entry: <T = Record<string, unknown>>() => T;
  inspect: () => Inspection & { team?: { share: number } };
}

async function settingUp(model: Buffer, settings: string, use: (page: Page, subject: Subject) => Promise<void>) {
  const folders = copyOf(town);
  const [path, settingsPath] = [put(folders.src, 'unit/character.glb', model), join(folders.src, 'shipshape.json')];
  put(folders.src, 'hut.glb', cottage);
  if (model === knight) cpSync(join(examplesFolder, 'knight'), dirname(path), { recursive: true });
  if (settings) put(folders.src, 'shipshape.json', settings);
  const site = await startSite(folders);
  const entry = <T>() => readJson<{ assets: { unit: T } }>(settingsPath).assets.unit;
  await browse(tab, site, assetHash('unit'), async (page) => {
    await drawn(page);
    await use(page, {
      site,
      settingsPath,
      entry,
      inspect: () => json<{ assets: { unit: Inspection } }>('inspect', folders.src).assets.unit,
    });
  }).finally(() => site.stop());
  assert.ok(readFileSync(path).equals(model));
}

/** Waits until what `act` changes has been saved, and is on show. */
async function saving(page: Page, act: () => Promise<unknown>): Promise<void> {
  await Promise.all([page.waitForResponse('**/source/unit.glb'), act()]);
  await page
    .getByLabel('Settings')
    .getByText(/^(Saved|Undid|Redid):/)
    .waitFor();
  await drawn(page);
}

async function enter(page: Page, label: string, text: string): Promise<void> {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press('Enter');
}

/** By the handle in the middle, which moves it across the screen. */
async function drag(page: Page, [x, y]: number[], right_px: number, meanwhile?: () => Promise<unknown>) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right_px / 2, y);
  await meanwhile?.();
  await page.mouse.move(x + right_px, y);
  await saving(page, () => page.mouse.up());
}

test('a model is stood up, turned and scaled by pointing, and undo gives the file its bytes back', () => {
  const text = '\uFEFF{\r\n    "assets": { "unit": { "up": "+Z" } }\r\n}';
  return settingUp(knight, text, async (page, { settingsPath, entry, inspect }) => {
    await saving(page, () =>
      region(page, 'Warnings').getByRole('button', { name: 'Stand it on the ground' }).first().click(),
    );
    await page.keyboard.press('u');
    await press(page, 'Point at its top');
    await saving(page, () => press(page, '+Y is its top'));
    await press(page, 'Point at its front');
    assert.equal(await page.locator('.pins button').count(), 4);
    await saving(page, () => press(page, '-X is its front'));
    await enter(page, 'Height', '-1');
    await page.getByRole('alert').getByText('above 0').waitFor();
    await saving(page, () => enter(page, 'Height', '180'));
    assert.deepEqual(entry(), { up: '+Y', ground: true, faces: '-X', height: 180 });
    const { min, max } = inspect().bounds;
    assert.ok(gap([min[1], max[1]], [0, 180]) < 1e-3);

    await press(page, 'Game size');
    const [picture] = await picturesOf(page);
    const rows = pixelsWhere(picture, (red, green) => red >= green - 5).map((at) => Math.floor(at / picture.width));
    assert.ok(Math.abs(rows.at(-1)! - rows[0] - 52) < 12, `it is ${rows.at(-1)! - rows[0]} pixels tall`);

    for (let i = 0; i < 4; i++) await page.keyboard.press('Control+z');
    await eventually(() => assert.equal(readFileSync(settingsPath, 'utf8'), text));
    await page.keyboard.press('Control+y');
    await eventually(() => assert.deepEqual(entry(), { up: '+Z', ground: true }));
  });
});

test('a click gives the team’s colour and a socket on its bone; handles move that and a weapon', () =>
  settingUp(knight, '', async (page, { settingsPath, entry, inspect }) => {
    const { bounds, sockets, bones } = inspect() as Inspection & { bones: { name: string }[] };
    const chest = await pointerAt(page, bounds, sockets.torso.origin);
    await press(page, 'Set up');
    await press(page, 'Colours');
    await drawn(page);
    await saving(page, () => page.mouse.click(...chest));
    assert.match(entry().team as string, /^#[0-9a-f]{6}$/);
    const { share } = inspect().team!;
    assert.ok(share > 0.02 && share < 0.9, `${share} of it takes the colour`);
    await press(page, 'Undo this');
    await eventually(() => assert.equal(existsSync(settingsPath), false));

    await press(page, 'Clips');
    await saving(page, () => page.getByLabel('State of Walk').selectOption('hop'));
    assert.deepEqual(
      inspect().clips.hop!.map(({ name }) => name),
      ['Walk'],
    );

    await press(page, 'Sockets');
    await enter(page, 'A new socket', 'badge');
    await saving(page, () => page.mouse.click(chest[0] + 3, chest[1] + 12));
    const badge = () => entry<{ addSockets: { badge: { bone: string } } }>().addSockets.badge;
    const { bone } = badge();
    assert.ok(
      bones.some(({ name }) => name === bone),
      bone,
    );
    const placed = await pointerAt(page, bounds, inspect().sockets.badge.origin);
    assert.ok(gap(placed, [chest[0] + 3, chest[1] + 12]) < 1.5, placed.join());
    // Another source is saved in the middle of the drag.
    const save = () => {
      const reloaded = page.waitForResponse('**/source/unit.glb');
      put(dirname(settingsPath), 'new.glb', cottage);
      return reloaded;
    };
    await drag(page, placed, 40, save);
    const moved = await pointerAt(page, bounds, inspect().sockets.badge.origin);
    assert.ok(gap(moved, [placed[0] + 40, placed[1]]) < 2 && badge().bone === bone, moved.join());

    await press(page, 'Weapons');
    await page.getByLabel('Held in').selectOption('badge');
    await saving(page, () => page.getByLabel('Model', { exact: true }).selectOption('hut.glb'));
    await saving(page, () => enter(page, 'Scale', '0.03'));
    await drag(page, moved, -40);
    const { offset, ...rest } = entry<{ attach: { badge: { offset: number[] } } }>().attach.badge;
    assert.deepEqual(rest, { model: 'hut.glb', scale: 0.03, turn: [0, 0, 0] });
    const held = new Vector3(...offset).add(new Vector3(...inspect().sockets.badge.origin)).toArray();
    assert.ok(gap(await pointerAt(page, bounds, held), placed) < 2);
  }));

test('two tabs follow each other, and a change that was made on older settings is refused', () =>
  settingUp(
    unriggedGyrocopter(),
    '{ "assets": { "unit": { "split": { "rotor_a": { "at": [0, 2.05, -0.1] } } } } }',
    async (page, { site, entry, inspect }) => {
      const other = await openTab(browser, paused);
      await browse(other, site, assetHash('unit'), async () => {
        for (const each of [page, other]) await press(each, 'Split');
        await other.getByLabel('Rename rotor_a').waitFor();
        await enter(page, 'Rename rotor_a', 'prop_b');
        await other.getByLabel('Rename prop_b').waitFor();
        assert.ok(inspect().parts.some(({ name }) => name === 'prop_b'));

        // It hears nothing of the next change.
        await other.route('**/api/status?*', (route) => route.abort());
        await other.getByText('Offline').waitFor();
        await enter(page, 'Rename prop_b', 'prop_c');
        await page.getByLabel('Rename prop_c').waitFor();
        await press(other, 'Remove prop_b');
        await other.getByText('it has changed since the page read it').waitFor();
        assert.deepEqual(Object.keys(entry().split as object), ['prop_c']);
        await press(other, 'Remove prop_c');
        await page.getByText('None yet').waitFor();
        await press(page, 'Undo');
        await eventually(() => assert.deepEqual(Object.keys(entry().split as object), ['prop_c']));
      }).finally(() => other.context().close());
    },
  ));

test('what would break the asset, or lose a comment, is not saved', () =>
  settingUp(cottage, '', async (page, { settingsPath }) => {
    await press(page, 'Set up');
    await press(page, 'Rig');
    await page.getByLabel('Give it a skeleton').click();
    await page.getByText('Not saved').waitFor();
    assert.equal(existsSync(settingsPath), false);
    const text = '{ /* mine */ }';
    put(dirname(settingsPath), 'shipshape.json', text);
    await press(page, 'Stance');
    await page.getByLabel('On the ground').click();
    await page.getByText('add this under "assets": "unit": {"ground":true}').waitFor();
    assert.equal(readFileSync(settingsPath, 'utf8'), text);
  }));

test('a joint’s mark is saved in the source’s coordinates, however it is placed', corpusOnly, () =>
  settingUp(
    readFileSync(join(corpusFolder, 'generated/rodin_zombie.glb')),
    '{ "rig": true, "height": 9, "ground": true }',
    async (page, { entry, inspect }) => {
      await press(page, 'Set up');
      await press(page, 'Rig');
      const elbow = page.getByRole('button', { name: 'RightForeArm', exact: true });
      const middleOf = async () => {
        const { x, y, width, height } = (await elbow.boundingBox())!;
        return [x + width / 2, y + height / 2];
      };
      const before = await middleOf();
      await elbow.press('Enter');
      await drawn(page);
      await drag(page, before, 7);
      const { marks } = entry<{ rig: { marks: Record<string, number[]> } }>().rig;
      assert.ok(Math.hypot(...marks.RightForeArm) < inspect().bounds.max[1] / 3, JSON.stringify(marks));
      await page.getByLabel('Joint').selectOption('Head');
      assert.ok(gap(await middleOf(), [before[0] + 7, before[1]]) < 2);
    },
  ),
);
