// Builds and runs the copy of examples/cmake that is in an installed tree.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

import { scratchFolder } from '../js/run-folder.ts';
import { wagon, writeModel } from '../js/scenes/wagon.ts';
import { output, run, systemPath } from './command.ts';

export interface Tools {
  compiler: string;
  /** Where CMake and Make are. */
  path: string;
  /** Goes before each command. */
  launcher?: string[];
}

export async function assertOutsideProjectWorks(prefix: string, { compiler, path, launcher = [] }: Tools) {
  const folder = scratchFolder('outside');
  const [build, models, out] = ['build', 'models', 'out'].map((name) => join(folder, name));
  const project = join(prefix, 'share/shipshape/examples/cmake');
  const env = { PATH: path, CXX: compiler };
  await output([...launcher, 'cmake', '-S', project, '-B', build, `-DCMAKE_PREFIX_PATH=${prefix}`], { env });
  await output([...launcher, 'cmake', '--build', build], { env });

  await writeModel(models, 'wagon', await wagon('outside'));
  const bake = [...launcher, join(build, 'bake')];
  assert.equal(await output([...bake, models, out], { env: { PATH: systemPath, HOME: folder } }), 'wagon: 4 LODs\n');
  assert.ok(existsSync(join(out, 'manifest.json')));

  // An exception crosses from the library's compiler to the project's.
  const refusal = await run([...bake, join(folder, 'absent'), out]);
  assert.equal(refusal.status, 2, refusal.transcript);
  assert.match(refusal.stderr, /absent/);
}
