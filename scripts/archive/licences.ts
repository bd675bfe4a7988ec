// usage: licences.ts FOLDER (--libraries FOLDER | --system NAME)
// Writes the licence of everything that is not ours: of an installed tree with those shared libraries, or of the
// released program for a system. Exits with 2 if one is missing.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';

import sources from '../../cmake/libraries/sources.json' with { type: 'json' };
import { Unlicensed } from './component.ts';
import { condaComponents } from './conda.ts';
import { writeNotices } from './notices.ts';
import { bundledFiles, npmComponents } from './npm.ts';
import { runtimeComponents } from './runtimes.ts';
import { sourceComponents } from './sources.ts';

const checkout = resolve(import.meta.dirname, '../..');
const deps = join(checkout, '.deps');
const [folder, flag, value] = process.argv.slice(2);
const isTree = flag === '--libraries';
const unused = isTree ? ['aom'] : value === 'npm' ? ['aom', 'libavif'] : [];

try {
  writeNotices(folder, [
    ...(isTree
      ? condaComponents(
          join(deps, 'env'),
          readdirSync(value).filter((name) => !name.endsWith('.a')),
        )
      : runtimeComponents(deps, value)),
    ...sourceComponents(
      join(deps, 'sources'),
      sources.filter(({ name }) => !unused.includes(name)),
    ),
    ...npmComponents(join(checkout, 'node_modules'), await bundledFiles(join(checkout, 'viewer'))),
  ]);
} catch (error) {
  if (!(error instanceof Unlicensed)) throw error;
  console.error(`dev: ${error.message}`);
  process.exitCode = 2;
}
