// What it costs to verify a served library, by the server's own log.
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

import { assertStatus, shipshape, startShipshape } from '../tests/js/program.ts';
import { readRelease } from '../tests/js/release.ts';
import { allowAnyOrigin, startNginx } from '../tests/js/servers/nginx.ts';
import { writeFleet } from './fleet.ts';
import { table, whole } from './markdown.ts';
import { sum } from './usage.ts';

/** `models` is a folder of sources; without one, `count` are generated. */
export async function verifyTable(models: string | undefined, count: number, scratch: string): Promise<string> {
  const [out, cache, home] = ['served', 'cache', 'nginx'].map((name) => join(scratch, name));
  const sources = models ?? join(scratch, 'fleet');
  if (!models) await writeFleet(sources, count);
  assertStatus(shipshape('build', sources, '-o', out, '--cache', cache), 0);
  const assets = readRelease(sources, out);
  const lods = new Set(assets.flatMap((asset) => asset.lods.map(({ model }) => model)));
  const clipFiles = new Set(assets.flatMap((asset) => asset.lods[0].animations ?? []));
  const bytes = sum([...lods, ...clipFiles].map((path) => statSync(path).size));

  mkdirSync(home);
  const nginx = await startNginx(home, { '/': `root "${out}"; ${allowAnyOrigin}` });
  const rows: string[][] = [];
  try {
    for (const flags of [[], ['--deep']]) {
      const started = performance.now();
      assertStatus(await startShipshape(['verify', sources, nginx.url, ...flags]).outcome, 0);
      const wall_s = (performance.now() - started) / 1000;
      const log = await nginx.takeLog();
      const read = sum(log.map((entry) => entry.bytes));
      rows.push([
        `\`${['verify SRC URL', ...flags].join(' ')}\``,
        (read / 1e6).toFixed(1),
        `${((100 * read) / bytes).toFixed(1)}%`,
        whole(log.length),
        (log.length / lods.size).toFixed(2),
        whole(new Set(log.map((entry) => entry.connection)).size),
        wall_s.toFixed(1),
      ]);
    }
  } finally {
    await nginx.stop();
  }
  return `### Verifying over HTTP

${whole(assets.length)} assets: ${whole(lods.size)} LODs and ${whole(clipFiles.size)} files of clips, ${(bytes / 1e6).toFixed(1)} MB in all.

${table(['Command', 'Read MB', 'Share', 'Requests', 'For each lod', 'Connections', 'Wall s'], rows)}`;
}
