import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import sharp from 'sharp';

import { Draft } from '../../../viewer/src/playtest/draft.ts';
import { planOf } from '../../../viewer/src/playtest/plan.ts';
import { advance, muster } from '../../../viewer/src/playtest/sim/battle.ts';
import { launchFirefox } from '../browser/firefox.ts';
import { readRelease } from '../release.ts';
import { pixelsWhere } from './panes.ts';
import { startSite } from './site.ts';
import { builtYard } from './yard.ts';

const [yard, browser] = await Promise.all([builtYard(), launchFirefox()]);
const [site, page] = await Promise.all([startSite(yard), browser.newPage()]);
after(() => Promise.all([browser.close(), site.stop()]));

const faults: unknown[] = [];
page.on('pageerror', (error) => faults.push(error));
page.setDefaultTimeout(120_000);

const click = async (selector: string) => (await page.waitForSelector(selector))!.click();
const button = (name: string) => `::-p-xpath(//button[normalize-space()="${name}"])`;

test('in Firefox, the gallery leads to a source beside its LOD, with KTX2 textures', async () => {
  await page.goto(`${site.origin}/#/`);
  await click('.card[data-id=gyrocopter]');
  await page.waitForSelector('.heading [data-verdict=passed]');
  await page.waitForFunction(() => document.querySelectorAll('.pane[aria-busy=false]').length === 2);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const teal: number[] = [];
  for (const pane of await page.$$('.pane')) {
    const bytes = await sharp(await pane.screenshot())
      .removeAlpha()
      .raw()
      .toBuffer();
    teal.push(pixelsWhere({ width: 0, bytes }, (red, green, blue) => green > red + 40 && blue > red + 40).length);
  }
  assert.ok(teal[0] > 500 && teal[1] > 0.8 * teal[0], teal.join());

  const wireframe = '::-p-xpath(//label[normalize-space()="Wireframe"]//input)';
  await click(wireframe);
  await page.keyboard.press('Space');
  await page.waitForSelector(button('Pause'));
  assert.equal(await page.$eval(wireframe, (box) => (box as HTMLInputElement).checked), true);
  assert.deepEqual(faults, []);
});

test('in Firefox, a battle ends with the hash that Node.js gives', async () => {
  const assets = readRelease(yard.src, yard.out).map(({ id }) => id);
  const { setup } = planOf(new Draft(null, { assets, drawn: ['skirmisher'] }));
  await page.goto('about:blank');
  await page.goto(`${site.origin}/#/playtest`);
  await page.waitForSelector('[aria-label="State hash"]:not(:empty)');
  await click(button('Skip to end'));
  await page.waitForFunction(() => /wins|draw/.test(document.querySelector('[aria-label=Outcome]')!.textContent));
  const hash = await page.$eval('[aria-label="State hash"]', ({ textContent }) => textContent);
  assert.equal(hash, advance(muster(setup), 'end')[0].hash);
  assert.deepEqual(faults, []);
});
