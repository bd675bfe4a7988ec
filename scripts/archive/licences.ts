// usage: licences.ts TREE
// Adds to an installed tree the licence of everything in it that is not ours. Exits with 2 if one is missing.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { basisuComponent } from './basisu.ts';
import { readFolder, Unlicensed } from './component.ts';
import { condaComponents } from './conda.ts';
import { meshLibraryComponents } from './mesh-libraries.ts';
import { writeNotices } from './notices.ts';
import { bundledFiles, npmComponents } from './npm.ts';

const checkout = resolve(import.meta.dirname, '../..');
const tree = process.argv[2];

const libraries = readdirSync(join(tree, 'lib/shipshape')).filter((name) => name !== 'libbasisu.a');
const headers = Object.values(readFolder(join(checkout, 'src'))).flatMap((code) =>
  [...code.toString().matchAll(/^#include <(.*?)>/gm)].map(([, header]) => header),
);

try {
  writeNotices(join(tree, 'share/shipshape/licences'), [
    ...condaComponents(join(checkout, '.deps/env'), libraries, headers),
    basisuComponent(join(checkout, '.deps/basisu')),
    ...meshLibraryComponents(join(checkout, '.deps/mesh-libraries')),
    ...npmComponents(join(checkout, 'node_modules'), await bundledFiles(join(checkout, 'viewer'))),
  ]);
} catch (error) {
  if (!(error instanceof Unlicensed)) throw error;
  console.error(`dev: ${error.message}`);
  process.exitCode = 2;
}
