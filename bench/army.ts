// What an army of models costs in Chromium with the kit's instancing, and with stock meshes and mixers.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

import { launchChromium } from '../tests/js/browser/chromium.ts';
import { serveGame } from '../tests/js/kit/server.ts';
import { corpusFolder } from '../tests/js/locations.ts';
import { assertStatus, shipshape } from '../tests/js/program.ts';
import { table, whole } from './markdown.ts';

const count = 5000;
const models = [
  'characters/KayKit_Knight',
  'characters/Quaternius_wolf',
  'characters/Kenney_platformer_character',
  'generated/meshy_demon_walk',
  'machines/Quaternius_tank',
  'machines/Kenney_truck',
];
const kinds = models.map((path) => basename(path));

function build(scratch: string): string {
  const [sources, out] = [join(scratch, 'army'), join(scratch, 'army-out')];
  mkdirSync(sources);
  for (const path of models) copyFileSync(join(corpusFolder, `${path}.glb`), join(sources, `${basename(path)}.glb`));
  writeFileSync(join(sources, 'shipshape.json'), JSON.stringify({ team: 'auto', tiers: [128] }));
  assertStatus(shipshape('build', sources, '-o', out), 0);
  return out;
}

export async function armyTable(repeats: number, scratch: string): Promise<string> {
  const [server, browser] = [await serveGame(build(scratch)), await launchChromium()];
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    const bench = await page.evaluateHandle<typeof import('./army-page.ts')>('import("/bench/army-page.ts")');
    const job = { kinds, count, repeats };
    const pictures = await bench.evaluate((bench, kinds) => bench.comparePictures(kinds), kinds);
    const session = await page.context().newCDPSession(page);
    const left: string[] = [];
    for (let round = 0; round < 10; round++) {
      const objects = await bench.evaluate((bench, { kinds, count }) => bench.comeAndGo(kinds, count), job);
      await session.send('HeapProfiler.collectGarbage');
      const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
      left.push(`${((usedSize + backingStorageSize) / 1e6).toFixed(1)} MB, ${objects} GPU objects`);
    }
    const { stock, ours, rect_ms } = await bench.evaluate(
      (bench, job) => bench.timeArmies(job.kinds, job.count, job.repeats),
      job,
    );
    const times = (stock_ms: number, ours_ms: number) => [
      `${stock_ms.toFixed(0)} ms`,
      `${ours_ms.toPrecision(3)} ms`,
      `1/${(stock_ms / ours_ms).toFixed(0)}`,
    ];
    return table(
      [`${whole(count)} moving units of ${kinds.length} kinds, with shadows`, 'Stock three.js', 'Kit', 'Share'],
      [
        ['Draw calls', whole(stock.calls), whole(ours.calls), ''],
        ['Update and `render`', ...times(stock.frame_ms, ours.frame_ms)],
        ['`pick`, beside a `Raycaster`', ...times(stock.pick_ms, ours.pick_ms)],
        ['`pickRect`, beside the same', ...times(stock.pick_ms, rect_ms)],
        ...Object.entries(pictures).map(([name, { psnr_db }]) => [
          `PSNR against no instancing, ${name}`,
          '',
          `${psnr_db.toFixed(1)} dB`,
          '',
        ]),
        ['Left after it is disposed twice', '', left[1], ''],
        ['And ten times', '', left[9], ''],
      ],
    );
  } finally {
    await browser.close();
    server.close();
  }
}
