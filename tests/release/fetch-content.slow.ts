// Builds examples/fetch-content from this repository's last commit, with the system's compiler and CMake.
import assert from 'node:assert/strict';
import { globSync, symlinkSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { it } from 'node:test';
import { pathToFileURL } from 'node:url';

import { output } from '../install/command.ts';
import { checkout } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { wagon, writeModel } from '../js/scenes/wagon.ts';
import { isWanted } from './programs.ts';

it('builds through FetchContent from a git URL, without Node.js', { skip: !isWanted('source') }, async () => {
  const [bin, build, models, out] = ['bin', 'build', 'models', 'out'].map(scratchFolder);
  for (const tool of globSync('/usr/bin/*'))
    if (!/^(node|np[mx])/.test(basename(tool))) symlinkSync(tool, join(bin, basename(tool)));
  const options = { env: { PATH: bin, HOME: out }, timeout: 60 * 60_000 };
  const repository = `-DSHIPSHAPE_REPOSITORY=${pathToFileURL(checkout).href}`;
  await output(['cmake', '-S', join(checkout, 'examples/fetch-content'), '-B', build, repository], options);
  await output(['cmake', '--build', build, '--parallel', String(availableParallelism())], options);
  await writeModel(models, 'wagon', await wagon('fetched'));
  assert.equal(await output([join(build, 'bake'), models, out], options), 'wagon: 4 LODs\n');
});
