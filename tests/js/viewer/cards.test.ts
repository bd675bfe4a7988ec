import assert from 'node:assert/strict';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, it } from 'node:test';

import type { Locator, Page } from 'playwright-core';

import type { SpriteData, SpriteUnit } from '../../../runtime/three/src/index.ts';
import { launchChromium } from '../browser/chromium.ts';
import { corpusFolder, examplesFolder } from '../locations.ts';
import { assertStatus, shipshape } from '../program.ts';
import { readJson } from '../release.ts';
import { markup, spied } from './playtest-spy.ts';
import { eventually, sharedBuild, startSite, visit } from './site.ts';

const hasCorpus = existsSync(corpusFolder);
const skirmisher = readJson<SpriteData>(join(examplesFolder, 'skirmisher.sprite.json'));

function writeSources(src: string): void {
  cpSync(examplesFolder, src, { recursive: true, filter: (path) => !path.endsWith('gyrocopter.glb') });
  writeFileSync(join(src, 'shipshape.json'), JSON.stringify({ sprites: { size: 32, frames: 4, format: 'png' } }));
  const modes = { [markup]: { animation: 'idle', rig: markup, damage: 3 } };
  writeFileSync(join(src, `${markup}.sprite.json`), JSON.stringify({ ...skirmisher, modes }));
  if (hasCorpus) assertStatus(shipshape('sprites', join(corpusFolder, 'sprites/boonga/boonga.json'), '-o', src), 0);
}

const folders = await sharedBuild('cards', writeSources, ['--textures', 'webp', '--tiers', '128', '--sprites']);
const [browser, site] = await Promise.all([launchChromium(), startSite(folders)]);
after(() => Promise.all([browser.close(), site.stop()]));

/** Room for two cards in a row, and one row. */
const viewport = { width: 800, height: 380 };
const open = (sprite: string, use: (page: Page) => Promise<void>, options = spied()) =>
  visit(browser, site, `#/sprites/${encodeURIComponent(sprite)}`, use, { ...options, viewport });
const cardOf = (page: Page, name: string) => page.getByRole('article', { name, exact: true });

/** Waits until the card has been drawn at that tick. */
async function seek(page: Page, mode: string, tick: number): Promise<Locator> {
  await cardOf(page, mode).scrollIntoViewIfNeeded();
  await page.waitForFunction((name) => spy.scenes.has(name), mode);
  await page.getByRole('slider').fill(String(tick));
  await page.getByText(new RegExp(`tick ${tick}$`)).waitFor();
  return cardOf(page, mode);
}

/** Undefined if it is hidden. */
function unitOn(page: Page, mode: string, role: string) {
  return page.evaluate(
    ([scene, name]) => {
      const unit = spy.scenes.get(scene)!.getObjectByName(name) as SpriteUnit;
      const place = unit.position.toArray().map((part) => Number(part.toFixed(3)));
      return unit.visible ? { mode: unit.mode, tick: unit.tick, inWater: unit.inWater, place } : undefined;
    },
    [mode, role],
  );
}

/** In the 2D pane and in the 3D one: how many pixels have that colour, and their mean place as shares of the pane. */
function pixelsOf(card: Locator, color: number[]) {
  return card.locator('canvas').evaluateAll(
    (canvases: HTMLCanvasElement[], wanted) =>
      canvases.map((canvas) => {
        const { data, width, height } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
        let [count, x, y] = [0, 0, 0];
        for (let i = 0; i < width * height; i++) {
          if (wanted.some((level, channel) => Math.abs(data[4 * i + channel] - level) > 2)) continue;
          [count, x, y] = [count + 1, x + (i % width) / width, y + Math.floor(i / width) / height];
        }
        return { count, x: x / count, y: y / count };
      }),
    color,
  );
}

const [spray, pond] = [
  [0xf0, 0xfc, 0xff],
  [0x2e, 0x74, 0xa3],
];
const damageOn = (card: Locator) => card.locator('.damage:visible').allInnerTexts();

describe('the sprite cards', () => {
  it('has one for each mode, on one WebGL context, and draws only those in view', () =>
    open('skirmisher', async (page) => {
      await seek(page, 'attack', 1);
      const modes = new Set([...Object.keys(skirmisher.animations!), ...Object.keys(skirmisher.modes!)]);
      const titles = await page.getByRole('article').getByRole('heading').allInnerTexts();
      assert.deepEqual(titles.toSorted(), [...modes].sort());
      const last = titles.at(-1)!;
      assert.equal(await page.evaluate((name) => spy.scenes.has(name), last), false);
      await seek(page, last, 2);
      assert.equal(await page.evaluate(() => spy.renderers), 1);
    }));

  it('hurts the target on the hit tick, on land and in water', () =>
    open('skirmisher', async (page) => {
      const card = await seek(page, 'attack', 15);
      assert.deepEqual([await damageOn(card), (await unitOn(page, 'attack', 'target'))?.mode], [[], 'idle']);
      await page.keyboard.press('.');
      await page.getByText('tick 16').waitFor();
      assert.deepEqual(await damageOn(card), ['−12', '−12']);
      assert.partialDeepStrictEqual(await unitOn(page, 'attack', 'target'), {
        mode: 'flinch',
        tick: 0,
        inWater: false,
      });

      await page.keyboard.press('w');
      await eventually(async () => {
        assert.partialDeepStrictEqual(await unitOn(page, 'attack', 'actor'), {
          mode: 'attack',
          tick: 16,
          inWater: true,
        });
        assert.ok((await pixelsOf(card, pond)).every(({ count }) => count > 1000));
      });
    }));

  it('throws a prop from its launch point, to splash in the water', () =>
    open('skirmisher', async (page) => {
      const card = await seek(page, 'throw', 21);
      assert.equal(await unitOn(page, 'throw', 'prop'), undefined);
      await card.getByRole('button', { name: 'release 22' }).click();
      await page.getByText('tick 22').waitFor();
      // The mode's launch is 9 forward and 12 up, in pixels of 0.75 × 0.9.
      assert.deepEqual((await unitOn(page, 'throw', 'prop'))?.place, [0, 10.8, 6.75]);
      await seek(page, 'throw', 51);
      assert.deepEqual([await damageOn(card), (await pixelsOf(card, spray)).map(({ count }) => count)], [[], [0, 0]]);
      const falling = (await unitOn(page, 'throw', 'prop'))!.place;
      await seek(page, 'throw', 52);
      assert.deepEqual([await damageOn(card), await unitOn(page, 'throw', 'prop')], [['−18', '−18'], undefined]);
      const { place } = (await unitOn(page, 'throw', 'splash'))!;
      assert.ok(Math.hypot(...place.map((part, i) => part - falling[i])) < 3);
      const [drops, water] = [await pixelsOf(card, spray), await pixelsOf(card, pond)];
      for (const pane of [0, 1]) assert.ok(drops[pane].count > 20 && Math.abs(drops[pane].x - water[pane].x) < 0.12);
    }));

  it('turns both panes through the eight steps, by keyboard', () =>
    open('skirmisher', async (page) => {
      const card = await seek(page, 'throw', 5);
      await page.getByRole('button', { name: 'Step 0' }).click();
      for (let step = 0; step < 8; step++) {
        await page.getByText(`step ${step} ·`).waitFor();
        // The pond is ahead of the unit: down the screen at step 0, and to the right at step 2.
        const [right, down] = [Math.sin((step * Math.PI) / 4), Math.cos((step * Math.PI) / 4)];
        for (const { x, y } of await pixelsOf(card, pond))
          assert.ok(Math.hypot(x - (0.5 + 0.26 * right), y - (0.63 + 0.17 * down)) < 0.08, `step ${step}: ${x}, ${y}`);
        await page.keyboard.press('ArrowRight');
      }
      await page.getByText('step 0 ·').waitFor();
    }));

  it('cycles through them by itself', () =>
    open(
      'skirmisher',
      async (page) => {
        await seek(page, 'attack', 0);
        const steps = await page.evaluateHandle(() => {
          const seen: number[] = [];
          spy.onRender = (_, { matrixWorld: { elements } }) => {
            const step = Math.round(Math.atan2(elements[2], elements[0]) / (Math.PI / 4)) & 7;
            if (seen.at(-1) !== step && seen.length < 9) seen.push(step);
          };
          return seen;
        });
        await page.keyboard.press('Space');
        await eventually(async () => assert.deepEqual(await steps.jsonValue(), [2, 3, 4, 5, 6, 7, 0, 1, 2]));
      },
      spied({ frame_ms: 100, drawsOneIn: Infinity }),
    ));

  it('shows baked sprites, and names as text', () =>
    open(markup, async (page) => {
      assert.match(await cardOf(page, markup).innerText(), /The rig <img .*\n+Nothing is hit/);
      assert.equal(await page.locator('main img').count(), 0);

      await page.getByRole('combobox').selectOption('knight');
      await cardOf(page, markup).waitFor({ state: 'detached' });
      const card = cardOf(page, 'attack');
      await card.getByRole('button', { name: /^hit \d+$/ }).click();
      await eventually(async () => assert.deepEqual(await damageOn(card), ['Hit', 'Hit']));
      assert.match(page.url(), /#\/sprites\/knight$/);
    }));

  it(
    'shows a sprite from Aseprite, in 2D where there is no WebGL',
    { skip: !hasCorpus && '../shared/corpus is absent' },
    () => {
      const withoutWebGl = () => {
        // eslint-disable-next-line @typescript-eslint/unbound-method -- It is applied to a canvas.
        const { getContext } = HTMLCanvasElement.prototype;
        Object.assign(HTMLCanvasElement.prototype, {
          getContext(this: HTMLCanvasElement, kind: string) {
            return kind === '2d' ? getContext.call(this, kind) : null;
          },
        });
      };
      const use = async (page: Page) => {
        await page.getByText('No WebGL 2').waitFor();
        // The creature is black, and nothing else on a card is.
        await eventually(async () => {
          const [flat, deep] = await pixelsOf(cardOf(page, 'idle'), [0, 0, 0, 255]);
          assert.deepEqual([flat.count > 300, deep.count], [true, 0]);
        });
      };
      return open(
        'boonga',
        use,
        spied({}, (page) => page.addInitScript(withoutWebGl)),
      );
    },
  );

  it('says how to get a sprite when there is none', () => {
    const json = { format: 'shipshape-manifest', version: 1, assets: {} };
    const empty = spied({}, (page) => page.route('**/manifest.json', (route) => route.fulfill({ json })));
    const use = async (page: Page) =>
      assert.match(await page.locator('.command code').first().innerText(), /shipshape build .* --sprites$/);
    return open('', use, empty);
  });
});
