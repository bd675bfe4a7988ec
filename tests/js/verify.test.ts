import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { it } from 'node:test';

import { describeCollections } from './collections.ts';
import { gltfTransformScript } from './locations.ts';
import { loadRig } from './oracle/load.ts';
import { assertStatus, shipshape } from './program.ts';
import { scratchFolder } from './run-folder.ts';

async function originOf(model: string, name: string) {
  return (await loadRig({ model })).scene.getObjectByName(name)!.position;
}

await describeCollections('verify', ({ name, sourceFolder, outFolder, assets }) => {
  it('passes what build wrote, with --deep', () =>
    assertStatus(shipshape('verify', sourceFolder, outFolder, '--deep'), 0));
  if (name !== 'examples') return;

  const gyrocopter = assets.find(({ id }) => id === 'gyrocopter')!;
  const source = gyrocopter.source.model;

  it('fails the output of gltf-transform meshopt, for an arm that holds its own mesh', async () => {
    const theirs = join(scratchFolder('gltf-transform'), 'gyrocopter.glb');
    execFileSync(process.execPath, [gltfTransformScript, 'meshopt', source, theirs], { stdio: 'pipe' });
    const shift_m = (await originOf(theirs, 'arm_hook')).distanceTo(await originOf(source, 'arm_hook'));
    assert.ok(shift_m > 0.1, 'three.js finds the hinge where it was, so there is no fault to catch');

    const outcome = shipshape('verify', source, theirs);
    assertStatus(outcome, 1);
    assert.match(outcome.transcript, /arm_hook/);
  });

  it('passes each of our LODs of the same model, as a pair of files', async () => {
    for (const { model } of gyrocopter.lods) {
      assert.deepEqual(await originOf(model, 'arm_hook'), await originOf(source, 'arm_hook'));
      assertStatus(shipshape('verify', source, model), 0);
    }
  });
});
