import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import type { Page } from 'playwright-core';

import { launchChromium } from '../browser/chromium.ts';
import { corpusFolder } from '../locations.ts';
import { cottage, cottageAfter } from '../package/draft.ts';
import { flatten, type PackageDocument, type Part } from '../package/site.ts';
import { assertStatus, shipshape } from '../program.ts';
import { readJson, type Sidecar } from '../release.ts';
import {
  assetHash,
  difference,
  drawn,
  paused,
  type Picture,
  picturesOf,
  pointerAt,
  press,
  region,
  textsInPanes,
  verdictIs,
} from './panes.ts';
import { browse, copyOf, eventually, openTab, type Folders, startSite } from './site.ts';
import { assetOf, build, builtTown, corpusOnly, json, markup, put } from './yard.ts';

const [town, browser] = await Promise.all([builtTown(), launchChromium()]);
const tab = await openTab(browser, paused);
after(() => browser.close());

const { bounds } = assetOf(town, 'town/cottage').sidecar;
const folderOf = ({ src }: Folders) => join(src, 'town/cottage');
const textOf = (folders: Folders) => readFileSync(join(folderOf(folders), 'object.json'), 'utf8');
const partOf = (folders: Folders, name: string): Part =>
  flatten((JSON.parse(textOf(folders)) as PackageDocument).parts).find(({ node }) => node === name)!;
const command = (folders: Folders, ...args: string[]) =>
  assertStatus(shipshape('package', 'part', folderOf(folders), ...args), 0);

const selected = (page: Page) => page.getByRole('treeitem', { selected: true }).getAttribute('aria-label');
const box = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });

async function enter(page: Page, name: string, text: string): Promise<void> {
  await box(page, name).fill(text);
  await page.keyboard.press('Enter');
}

/** The game's camera shows none. */
async function withoutHandles(page: Page): Promise<Picture> {
  await page.keyboard.press('g');
  const [source] = await picturesOf(page);
  await page.keyboard.press('g');
  await drawn(page);
  return source;
}

async function editing(
  hash: string,
  use: (page: Page, folders: Folders) => Promise<void>,
  folders = copyOf(town),
): Promise<void> {
  const site = await startSite(folders);
  await browse(tab, site, hash, (page) => use(page, folders)).finally(() => site.stop());
}

test('edits write what the commands write, and undo and redo go through them', () =>
  editing(assetHash('town/cottage'), async (page, folders) => {
    const [twin, original] = [copyOf(town), textOf(folders)];
    const matches = (...args: string[]) => {
      command(twin, ...args);
      return eventually(() => assert.equal(textOf(folders), textOf(twin)));
    };
    await drawn(page);
    await page.mouse.click(...(await pointerAt(page, bounds, [1.4, 1.6, 5.25])));
    assert.equal(await selected(page), 'door');
    await enter(page, 'Move Y', '0.5');
    await matches('door', '--move', '0,0.5,0');
    await box(page, 'Turn Z').press('ArrowUp');
    await matches('door', '--turn', '0,0,15');
    await enter(page, 'Scale X', '2');
    await matches('door', '--scale', '2,1,1');
    await box(page, 'Name of a new field').fill('__proto__');
    await enter(page, 'Value of a new field', markup);
    await matches('door', '--field', `__proto__=${markup}`);
    await enter(page, '__proto__', '[1, 2]');
    await matches('door', '--field', '__proto__=[1,2]');
    await box(page, 'Name of a new component').fill('script');
    await enter(page, 'Value of a new component', 'door.gd');
    await page.getByRole('alert').getByText('A component is a JSON object').waitFor();
    await enter(page, 'Value of a new component', '{"path": "door.gd"}');
    await matches('door', '--component', 'script={"path":"door.gd"}');
    await press(page, 'Remove __proto__');
    await matches('door', '--unset-field', '__proto__');
    await enter(page, 'Label', markup);
    await matches('door', '--name', markup);
    await eventually(async () => assert.equal(await selected(page), markup));

    await enter(page, 'Scale Y', 'big');
    await page.getByRole('alert').getByText('Scale Y is not a number').waitFor();
    await page.keyboard.press('Escape');
    assert.equal(await box(page, 'Scale Y').inputValue(), '1');
    // One more than there are edits, which must not take the package away.
    for (let i = 0; i < 9; i++) await page.keyboard.press('Control+z');
    await eventually(() => assert.equal(textOf(folders), original));
    for (let i = 0; i < 8; i++) await page.keyboard.press('Control+Shift+Z');
    await eventually(() => assert.equal(textOf(folders), textOf(twin)));
    assert.equal(await page.locator('img').count(), 0);
  }));

test('fields keep their digits and their values, and an undo says what it undid', () =>
  editing(assetHash('town/cottage'), async (page, folders) => {
    const add = async (name: string, value: string) => {
      await box(page, 'Name of a new field').fill(name);
      await enter(page, 'Value of a new field', value);
    };
    await add('owner', '76561198012345677');
    assert.equal(await box(page, 'owner').inputValue(), '76561198012345677');
    await add('code', '12e345');
    await box(page, 'code').waitFor();
    await add('owner', '');
    await page.getByRole('alert').getByText('There is a field called owner already').waitFor();
    assert.match(textOf(folders), /"owner": 76561198012345677,\s+"code": "12e345"/);

    command(folders, 'lamp', '--name', 'lantern');
    await page.getByRole('treeitem', { name: 'lantern' }).waitFor();
    await press(page, 'Undo');
    await page.getByText('Undid: edit lantern').waitFor();
  }));

test('an edit, an undo or a replacement that was made on an older version is refused', () =>
  editing(assetHash('town/cottage'), async (page, folders) => {
    const refused = async (act: () => Promise<unknown>, meanwhile: string) => {
      // The change comes between the page's request and the server.
      await page.route(
        '**/api/package/*',
        (route) => (command(folders, 'door', '--move', meanwhile), route.continue()),
        { times: 1 },
      );
      const [answer] = await Promise.all([page.waitForResponse('**/api/package/*'), act()]);
      assert.match(await answer.text(), /changed-meanwhile/);
      await eventually(async () => assert.equal(await box(page, 'Move Z').inputValue(), meanwhile.at(-1)));
      assert.deepEqual(partOf(folders, 'door').move, meanwhile.split(',').map(Number));
    };
    await page.getByRole('treeitem', { name: 'door' }).getByText('door').click();
    await refused(() => enter(page, 'Move X', '5'), '0,0,1');
    await page.keyboard.press('Escape');
    await refused(() => press(page, 'Undo'), '0,0,2');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'New model…')]);
    const buffer = cottageAfter((draft) => draft.remove(draft.named('door')));
    await chooser.setFiles({ name: 'second.glb', mimeType: 'model/gltf-binary', buffer });
    await page.locator('[data-parts=removed]').waitFor();
    await refused(() => press(page, 'Replace'), '0,0,3');
  }));

test('an import over a plain model asks first, and can be undone', () =>
  editing('#/', async (page, { src }) => {
    const own = put(src, 'tank/model.glb', cottage);
    await page.locator('.card').first().waitFor();
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Import model…')]);
    const buffer = cottageAfter((draft) => draft.remove(draft.named('door')));
    await chooser.setFiles({ name: 'tank.glb', mimeType: 'model/gltf-binary', buffer });
    await press(page, 'Import');
    await page.getByText('Replace the model of tank?').waitFor();
    assert.ok(readFileSync(own).equals(cottage));
    await press(page, 'Replace');
    await page.getByRole('treeitem').first().waitFor();
    await press(page, 'Undo');
    await eventually(() => assert.ok(readFileSync(own).equals(cottage)));
  }));

test('the source shows an edit at once, and a build refreshes the LOD but keeps the camera and the typing', () =>
  editing(assetHash('town/cottage'), async (page, folders) => {
    await verdictIs(page, 'passed');
    await page.keyboard.press('ArrowRight');
    const [, whole] = await picturesOf(page);
    for (const key of ['End', 'ArrowLeft', 'ArrowUp']) await page.getByRole('tree').press(key);
    assert.equal(await selected(page), 'roof');
    await page.keyboard.press('h');
    await verdictIs(page, 'stale');
    assert.equal(partOf(folders, 'roof').hidden, true);
    assert.equal(
      await region(page, 'LOD').locator('code').textContent(),
      `shipshape build ${folders.src} -o ${folders.out} --textures webp --tiers '256,128' --watch`,
    );
    const [edited, stale] = await picturesOf(page);
    assert.deepEqual([difference(edited, whole) > 300, difference(stale, whole)], [true, 0]);

    await box(page, 'Label').fill('half typ');
    command(folders, 'roof', '--move', '1,0,0');
    build(folders);
    await eventually(async () => assert.equal(await box(page, 'Move X').inputValue(), '1'));
    await eventually(async () => assert.match((await textsInPanes(page, '.facts'))[1], /^48 triangles/));
    await verdictIs(page, 'passed');
    assert.ok(difference((await picturesOf(page))[1], edited) < 100);
    assert.deepEqual(
      [await page.locator('input:focus').inputValue(), partOf(folders, 'roof').name],
      ['half typ', 'roof'],
    );
  }));

test('a part stays where its handles drag it, under a parent that is turned and scaled', () => {
  const folders = copyOf(town);
  command(folders, 'yard', '--turn', '0,90,0', '--scale', '2');
  const edited = json<{ assets: Record<string, Sidecar> }>('inspect', folders.src).assets['town/cottage'].bounds;
  return editing(
    assetHash('town/cottage'),
    async (page) => {
      await drawn(page);
      await page.getByRole('treeitem', { name: 'lamp' }).click();
      await drawn(page);
      // The lamp's origin is now at 7, 0, 0, and the world's X is its parent's Z.
      await page.mouse.move(...(await pointerAt(page, edited, [8.5, 0, 0])));
      await page.mouse.down();
      await page.mouse.move(...(await pointerAt(page, edited, [7.5, 0, 0])));
      // A save and a build land in the middle of the drag.
      command(folders, 'lamp', '--name', 'lantern');
      build(folders);
      await page.getByRole('treeitem', { name: 'lantern' }).waitFor();
      await page.mouse.move(...(await pointerAt(page, edited, [6.5, 0, 0])));
      await Promise.all([page.waitForResponse('**/source/town/cottage.glb'), page.mouse.up()]);
      const move = (partOf(folders, 'lamp').move as number[]).map((metres) => Math.round(metres * 10) / 10 + 0);
      assert.deepEqual(move, [0, 0, -1]);

      const [x, y] = await pointerAt(page, edited, [5, 0, 0]);
      for (const [key, edit, from_px, to_px] of [
        ['t', 'turn', 12, 50],
        ['r', 'scale', 4, 7],
      ] as const) {
        await page.keyboard.press(key);
        const before = await withoutHandles(page);
        await page.mouse.move(x + from_px, y - from_px);
        await page.mouse.down();
        await page.mouse.move(x + to_px, y - to_px / 2);
        const dragged = await withoutHandles(page);
        await Promise.all([page.waitForResponse('**/source/town/cottage.glb'), page.mouse.up()]);
        const [change, slip] = [difference(dragged, before), difference(await withoutHandles(page), dragged)];
        assert.ok(partOf(folders, 'lamp')[edit], edit);
        assert.ok(change > 60 && slip < change / 10, `the ${edit} changed ${change} pixels, and saving it ${slip}`);
      }
    },
    folders,
  );
});

test('an add row keeps its text while another part is selected, and a scale of 0 advises no undo', () =>
  editing(assetHash('town/cottage'), async (page) => {
    await page.getByRole('treeitem', { name: 'lamp' }).click();
    await box(page, 'Name of a new field').fill('glow');
    for (const name of ['yard', 'lamp']) await page.getByRole('treeitem', { name }).click();
    assert.equal(await box(page, 'Name of a new field').inputValue(), 'glow');
    await enter(page, 'Scale X', '0');
    assert.match((await page.getByRole('alert').textContent())!, /nothing was changedFix: give another/);
  }));

test('a placement is selected by a click on what it places, and edited in its scene', () =>
  editing(assetHash('town/scene'), async (page, { src }) => {
    await drawn(page);
    await page.mouse.click(...(await pointerAt(page, bounds, [2, 4, 2])));
    assert.equal(await selected(page), 'cottage');
    await enter(page, 'Turn Y', '90');
    await eventually(() => assert.deepEqual(readJson<Part[]>(join(src, 'town/scene.json'))[0].turn, [0, 90, 0]));
  }));

test('an imported model becomes a package, and a second import reports and asks first', () =>
  editing('#/', async (page, { src }) => {
    const [id, modelPath] = ['a#b?c%/__proto__', join(src, 'a#b?c%/__proto__/model.glb')];
    await page.locator('.card').first().waitFor();
    const [picker] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Import model…')]);
    await picker.setFiles({ name: `${markup}.glb`, mimeType: 'model/gltf-binary', buffer: cottage });
    assert.equal(await box(page, 'Package').inputValue(), markup);
    await enter(page, 'Package', '../outside');
    await page.getByRole('alert').getByText('it leads outside').waitFor();
    await page.getByLabel('Kind').selectOption('building');
    await enter(page, 'Package', id);
    await verdictIs(page, 'unbuilt');
    assert.ok(readFileSync(modelPath).equals(cottage) && !existsSync(join(src, '../outside')));
    assert.equal(readJson<PackageDocument>(join(src, id, 'object.json')).kind, 'building');

    const buffer = cottageAfter((draft) => (draft.named('lamp').name = markup));
    for (const answer of ['Cancel', 'Replace']) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'New model…')]);
      await chooser.setFiles({ name: 'second.glb', mimeType: 'model/gltf-binary', buffer });
      assert.equal(await page.locator('[data-parts=removed]').textContent(), 'lamp');
      assert.equal(await page.locator('[data-parts="likely renamed"]').textContent(), `lamp → ${markup}`);
      assert.ok(readFileSync(modelPath).equals(cottage));
      await press(page, answer);
    }
    await page.getByRole('treeitem', { name: markup }).waitFor();
    assert.ok(readFileSync(modelPath).equals(buffer));
  }));

test('a corpus building is imported from the file picker, with all its parts', corpusOnly, () =>
  editing('#/', async (page, { src }) => {
    await page.locator('.card').first().waitFor();
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Import model…')]);
    await chooser.setFiles(join(corpusFolder, 'buildings/KayKit_windmill.glb'));
    await press(page, 'Import');
    await page.getByRole('treeitem').first().waitFor();
    const { parts } = readJson<PackageDocument>(join(src, 'KayKit_windmill/object.json'));
    assert.deepEqual(await page.locator('.tree .clipped').allTextContents(), [
      'KayKit_windmill',
      ...flatten(parts).map(({ name }) => name),
    ]);
  }),
);
