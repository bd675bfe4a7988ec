// What a frame of animated sprite units costs in Chromium with the three.js kit, and with a stock Sprite for each unit.
import { launchChromium } from '../tests/js/browser/chromium.ts';
import { serveGame } from '../tests/js/kit/server.ts';
import type { Round } from './crowd-page.ts';
import { ratio, table, whole } from './markdown.ts';

const count = 5000;
/** These warm the compiler, and do not count. */
const firstRounds = 2;
const crowds = [
  { label: 'A `Sprite` for each unit, its frames put together beforehand', calls: count },
  { label: 'Kit, one sheet', calls: 1 },
  { label: 'Kit, four sheets', calls: 4 },
];

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timeInChromium(rounds: number, scratch: string): Promise<Round[][]> {
  const [server, browser] = [await serveGame(scratch), await launchChromium()];
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    const bench = await page.evaluateHandle<typeof import('./crowd-page.ts')>('import("/bench/crowd-page.ts")');
    return await bench.evaluate(({ timeCrowds }, [count, rounds]) => timeCrowds(count, rounds), [count, rounds]);
  } finally {
    await browser.close();
    server.close();
  }
}

export async function crowdTable(repeats: number, scratch: string): Promise<string> {
  const rounds = (await timeInChromium(firstRounds + 2 * repeats + 1, scratch)).slice(firstRounds);
  const rows = crowds.map(({ label, calls }, crowd) => {
    const last = rounds.at(-1)![crowd];
    if (last.calls !== calls) throw new Error(`${label} took ${last.calls} draw calls, and not ${calls}`);
    const times = (['script_ms', 'whole_ms'] as const).flatMap((measure) => {
      const [stock_ms, own_ms] = [0, crowd].map((i) => median(rounds.map((round) => round[i][measure])));
      return [`${own_ms.toFixed(1)} ms`, ratio(stock_ms / own_ms)];
    });
    return [label, whole(last.tiles), whole(last.calls), ...times];
  });
  const heading = [`One frame of ${whole(count)} walking sprite units`, 'Quads', 'Draw calls'];
  return table([...heading, 'Update and `render`', 'Speed-up', 'With software WebGL', 'Speed-up'], rows);
}
