import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { Draft } from '../../../viewer/src/playtest/draft.ts';
import { planOf } from '../../../viewer/src/playtest/plan.ts';
import { advance, muster } from '../../../viewer/src/playtest/sim/battle.ts';
import { launchFirefox } from '../browser/firefox.ts';
import { drawn, picturesOf, pixelsWhere, press, verdictIs } from './panes.ts';
import { skipToEnd } from './playtest-battle.ts';
import { browse, openTab, startSite } from './site.ts';
import { builtYard } from './yard.ts';
import { readRelease } from '../release.ts';

// Firefox cannot be told to pretend these.
const unemulated = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null };

const [yard, browser] = await Promise.all([builtYard(), launchFirefox()]);
const [site, tab] = await Promise.all([startSite(yard), openTab(browser, unemulated)]);
after(() => Promise.all([browser.close(), site.stop()]));

test('in Firefox, the gallery leads to a source beside its LOD, with KTX2 textures', () =>
  browse(tab, site, '#/', async (page) => {
    await page.locator('.card[data-id=gyrocopter]').click();
    await drawn(page);
    await verdictIs(page, 'passed');
    const teal = (await picturesOf(page)).map(
      (picture) => pixelsWhere(picture, (red, green, blue) => green > red + 40 && blue > red + 40).length,
    );
    assert.ok(teal[0] > 500 && teal[1] > 0.8 * teal[0], teal.join());
    await press(page, 'Game size');
    await press(page, 'Orbit');
    await page.getByLabel('Wireframe').click();
    await page.keyboard.press('Space');
    await page.getByRole('button', { name: 'Pause' }).waitFor();
    assert.equal(await page.getByLabel('Wireframe').isChecked(), true);
  }));

test('in Firefox, a battle ends with the hash that Node.js gives', () =>
  browse(tab, site, '#/playtest', async (page) => {
    const assets = readRelease(yard.src, yard.out).map(({ id }) => id);
    const { setup } = planOf(new Draft(null, { assets, drawn: ['skirmisher'] }));
    assert.equal(await skipToEnd(page), advance(muster(setup), 'end')[0].hash);
  }));
