import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, describe, it } from 'node:test';

import type { Page } from 'playwright-core';

import { type PlayFile, resolveDefinitions } from '../../../runtime/three/src/definitions.ts';
import type { Unit } from '../../../runtime/three/src/index.ts';
import { Draft } from '../../../viewer/src/playtest/draft.ts';
import { planOf } from '../../../viewer/src/playtest/plan.ts';
import { advance, muster } from '../../../viewer/src/playtest/sim/battle.ts';
import { launchChromium } from '../browser/chromium.ts';
import { corpusFolder } from '../locations.ts';
import { assertStatus, shipshape } from '../program.ts';
import { readJson } from '../release.ts';
import { ajv } from '../schemas.ts';
import { finalHash, hashOn, mustered, skipToEnd, watch } from './playtest-battle.ts';
import { markup, spied } from './playtest-spy.ts';
import { builtExamples, copyOf, eventually, type Folders, quickFlags, sharedBuild, startSite, visit } from './site.ts';

const examples = await builtExamples();
const [browser, site] = await Promise.all([launchChromium(), startSite(examples)]);
after(() => Promise.all([browser.close(), site.stop()]));

const undrawn = { drawsOneIn: Infinity };
const stat = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const choose = (page: Page, name: string, label: string) =>
  page.getByRole('combobox', { name, exact: true }).selectOption({ label });
const fileIs = (page: Page, text: string) =>
  page.getByRole('status', { name: 'File' }).getByText(text, { exact: true }).waitFor();
const assertHas = (list: string[], wanted: string[]) =>
  assert.deepEqual(
    wanted.filter((text) => !list.includes(text)),
    [],
    list.join('\n'),
  );

/** On folders of its own, whose `.play.json` has that text. */
async function edit(
  text: string,
  hash: string,
  use: (page: Page, file: string, folders: Folders) => Promise<void>,
): Promise<void> {
  const folders = copyOf(examples);
  const file = join(folders.src, '.play.json');
  writeFileSync(file, text);
  const own = await startSite(folders);
  await visit(browser, own, hash, (page) => use(page, file, folders), spied(undrawn)).finally(() => own.stop());
}

describe('the playtest', () => {
  // Node.js fights the same battle with no page at all.
  const usual = planOf(new Draft(null, { assets: ['gyrocopter', 'knight'], drawn: ['skirmisher'] }));
  const [{ hash: usualHash }] = advance(muster(usual.setup), 'end');

  it('shows all six actions, and missiles that start at their sockets', async () => {
    const { hash, shown, launches } = await visit(
      browser,
      site,
      '#/playtest',
      (page) => watch(page, '2×'),
      spied({ frame_ms: 80, drawsOneIn: 100 }),
    );
    assert.equal(hash, usualHash);
    assertHas(shown, ['knight walk clip', 'knight hop aloft', 'worker gather glow', 'knight attack clip']);
    assertHas(shown, ['mage special_1 glow', 'healer special_2 glow', 'knight death clip', 'knight death sunk']);
    assertHas(shown, ['skirmisher hop sprite:hop', 'skirmisher attack sprite:throw', 'gyrocopter walk aloft']);
    assert.deepEqual(
      new Set(launches.map(({ name, from }) => `${name}: ${from.join()}`)),
      new Set([
        'shell: gyrocopter muzzle',
        'arrow: mage muzzle',
        'arrow: healer muzzle',
        'fireball: mage hand_r',
        'heal: healer hand_r',
        'arrow: skirmisher launch',
        'arrow: archer launch',
      ]),
    );
  });

  it('ends the same when every model answers 404', async () => {
    const lose = (page: Page) => page.route(/\/out\/(?!manifest\.json)/, (route) => route.fulfill({ status: 404 }));
    const use = async (page: Page) => {
      const { hash, shown } = await watch(page, '8×');
      assert.equal(hash, usualHash);
      assert.deepEqual(new Set(shown.map((text) => text.split(' ')[2])), new Set(['card', 'glow']));
      assert.match(await page.locator('.notes').innerText(), /knight.*404/);
    };
    await visit(browser, site, '#/playtest', use, spied({ frame_ms: 80, ...undrawn }, lose));
  });

  it('ends the same at another frame rate or by a skip, and otherwise when a stat changes', async () => {
    const use = async (page: Page) => {
      assert.equal((await watch(page, '8×')).hash, usualHash);
      await choose(page, 'Definition', 'knight');
      await choose(page, 'Model', 'gyrocopter');
      await page.keyboard.press('Control+Enter');
      assert.equal(await skipToEnd(page), usualHash);
      await stat(page, 'Damage').fill('15');
      await page.keyboard.press('Control+Enter');
      assert.notEqual(await skipToEnd(page), usualHash);
    };
    await visit(browser, site, '#/playtest', use, spied({ frame_ms: 1000 / 47, ...undrawn }));
  });

  it('works from the keyboard, and answers a bad stat at its field', async () => {
    const use = async (page: Page) => {
      await mustered(page);
      assert.equal(await page.getByRole('combobox', { name: 'Definition' }).inputValue(), 'knight');
      assert.match((await page.getByLabel('Blue score').textContent())!, /knight5\/5/);
      const health = stat(page, 'Health');
      assert.equal(await health.getAttribute('placeholder'), '130');
      const first = await hashOn(page);
      for (const text of ['0', '-5', '99999999999999999999', 'lots', '1,5']) {
        await health.fill(text);
        await stat(page, 'Armour').press('Control+Enter');
        assert.match(await page.locator('.key:focus-within .remark').innerText(), /whole number from 1 to 1000000/);
        assert.match(await page.getByRole('alert').innerText(), /Not run\. hp of knight/);
      }
      await page.getByRole('button', { name: 'Inherit hp' }).press('Enter');
      assert.deepEqual([await health.inputValue(), await hashOn(page)], ['', first]);
      // The address has put other armies on the field.
      await fileIs(page, 'Unsaved');

      await page.evaluate(
        () => (spy.onRender = (_, { position }) => (document.title = position.y < 250 ? 'near' : 'far')),
      );
      for (const key of ['Escape', 'f']) await page.keyboard.press(key);
      await eventually(async () => assert.equal(await page.title(), 'near'));
      for (const key of ['Home', '.']) await page.keyboard.press(key);
      await eventually(async () => assert.equal(await page.title(), 'far'));
      await page.getByText('0.05 s').waitFor();
      await page.keyboard.press('End');
      assert.notEqual(await finalHash(page), first);
    };
    await visit(browser, site, '#/playtest/knight', use, spied(undrawn));
  });

  it('saves clones, patches and armies, keeps what it does not know, and shows names as text', async () => {
    const guard = { id: 'guard', speed: 0, cost: { gold: 40 } };
    const before = {
      map: markup,
      defOverrides: { buildings: [{ id: 'mill' }], units: [guard, { id: 'knight', lore: markup }] },
    };
    await edit(JSON.stringify(before), '#/playtest/knight', async (page, file) => {
      await hashOn(page);
      await stat(page, 'Armour').fill('4');
      await page.getByText(`lore: "${markup}"`).waitFor();
      await page.getByRole('button', { name: 'Clone' }).click();
      await page.getByLabel('New id').fill(markup);
      await page.keyboard.press('Enter');
      await page.getByText('A clone of knight').waitFor();
      assert.equal(await stat(page, 'Armour').getAttribute('placeholder'), '4');
      await choose(page, 'Model', 'gyrocopter');
      await stat(page, 'Health').fill('900');
      await page.getByRole('button', { name: 'Armies' }).click();
      await stat(page, 'Red 1: count').fill('7');
      await page.keyboard.press('Control+Enter');
      await page
        .getByLabel('Blue score')
        .filter({ hasText: `${markup}1/1` })
        .waitFor();
      await page.keyboard.press('Control+s');
      await fileIs(page, 'Saved');
      assert.equal(await page.locator('main img').count(), 0);

      const { shipshapePlaytest, ...play } = readJson<PlayFile & { shipshapePlaytest: { red: unknown[] } }>(file);
      const units = [
        guard,
        { id: 'knight', lore: markup, armor: 4 },
        { id: markup, baseId: 'knight', modelId: 'gyrocopter', hp: 900 },
      ];
      assert.deepEqual(play, { map: markup, defOverrides: { buildings: [{ id: 'mill' }], units } });
      assert.deepEqual(shipshapePlaytest.red[0], { id: 'gyrocopter', count: 7 });
      assert.ok(ajv.validate('play.schema.json', readJson(file)), ajv.errorsText());
      assert.equal(resolveDefinitions([{ id: 'guard' }, { id: 'knight' }], play).get(markup)?.armor, 4);

      writeFileSync(file, '{ "edited": "elsewhere" }');
      await stat(page, 'Seed').fill('2');
      await page.keyboard.press('Control+s');
      await page.getByRole('alert').getByText('has changed since').waitFor();
      assert.deepEqual(readJson(file), { edited: 'elsewhere' });
    });
  });

  it('replaces no file that it cannot read, and rounds no number', async () => {
    await edit('{ "map": ', '#/playtest', async (page, file) => {
      await hashOn(page);
      const trouble = page.getByRole('alert');
      await page.getByRole('button', { name: 'Save' }).click();
      await trouble.getByText('could not be read').waitFor();
      assert.equal(readFileSync(file, 'utf8'), '{ "map": ');

      const text = '{ "owner": 76561198000000001 }';
      writeFileSync(file, text);
      await page.getByRole('button', { name: 'Reload' }).click();
      await fileIs(page, 'Saved');
      const saving = page.waitForResponse((response) => response.request().method() !== 'GET');
      await page.getByRole('button', { name: 'Save' }).click();
      assert.ok((await saving).ok());
      assert.match(readFileSync(file, 'utf8'), /"owner": 76561198000000001\b/);
    });
  });

  it('pauses by Space after a click, and saves the armies of an address, after a restart too', async () => {
    const folders = copyOf(examples);
    let own = await startSite(folders);
    const use = async (page: Page) => {
      await page.getByRole('alert').getByText('ghost').waitFor();
      await page.goto(`${own.origin}/#/playtest/skirmisher`);
      await hashOn(page);
      const pause = page.getByRole('button', { name: 'Pause' });
      await page.getByRole('button', { name: /^Run/ }).click();
      assert.equal(await pause.getAttribute('aria-pressed'), 'false');
      await page.keyboard.press('Space');
      assert.equal(await pause.getAttribute('aria-pressed'), 'true');

      await fileIs(page, 'Unsaved');
      await own.stop();
      await page.getByText('Offline').waitFor();
      own = await startSite(folders, Number(new URL(own.origin).port));
      await page.getByText('Live').waitFor();
      await page.keyboard.press('Control+s');
      await fileIs(page, 'Saved');
      const saved = new Draft(readJson(join(folders.src, '.play.json')), { assets: [], drawn: [] });
      assert.equal(saved.armies[0][0].id, 'skirmisher');
      assert.equal(await page.getByRole('alert').count(), 0);
    };
    await visit(browser, own, '#/playtest/ghost', use, spied(undrawn)).finally(() => own.stop());
  });

  it('takes up a new build, and keeps the form', async () => {
    await edit(
      '{ "defOverrides": { "units": [{ "id": "mage", "modelId": "wasp" }] } }',
      '#/playtest/mage',
      async (page, _, { src, out }) => {
        await page.getByText('The built folder has nothing of this name').waitFor();
        await stat(page, 'Health').fill('77');
        cpSync(join(src, 'gyrocopter.glb'), join(src, 'wasp.glb'));
        assertStatus(shipshape('build', src, '-o', out, '--no-cache', ...quickFlags), 0);
        const hasModel = () => (spy.scenes.get('')?.getObjectByName('mage') as Unit | undefined)?.model !== undefined;
        await page.waitForFunction(hasModel, undefined, { polling: 30 });
        assert.equal(await page.getByText('nothing of this name').count(), 0);
        assert.equal(await stat(page, 'Health').inputValue(), '77');
        await fileIs(page, 'Unsaved');
      },
    );
  });

  it(
    'plays corpus models with their own clips',
    { skip: !existsSync(corpusFolder) && '../shared/corpus is absent' },
    async () => {
      const models = ['characters/KayKit_Knight.glb', 'characters/Fox.glb', 'machines/Quaternius_tank.glb'];
      const copy = (src: string) =>
        models.forEach((model) => cpSync(join(corpusFolder, model), join(src, basename(model))));
      const corpus = await startSite(
        await sharedBuild('playtest-corpus', copy, ['--textures', 'webp', '--tiers', '128']),
      );
      const options = spied({ frame_ms: 80, drawsOneIn: 100 });
      const { shown, launches } = await visit(
        browser,
        corpus,
        '#/playtest',
        (page) => watch(page, '4×'),
        options,
      ).finally(() => corpus.stop());
      assertHas(
        shown,
        ['walk', 'hop', 'attack', 'death'].map((state) => `KayKit_Knight ${state} clip`),
      );
      assertHas(shown, ['worker gather clip', 'mage special_1 glow', 'Fox walk clip']);
      assertHas(
        launches.flatMap(({ from }) => from),
        ['Quaternius_tank muzzle', 'mage hand_r'],
      );
      assert.deepEqual(
        launches.filter(({ from }) => from.length === 0),
        [],
      );
    },
  );
});
