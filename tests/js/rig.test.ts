// What `rig` makes of real downloads, by the Khronos validator and by the rig that one of them came with.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { Vector3 } from 'three';

import { limbBones, loadReference, mixamoNames, writeStatue } from '../../bench/rig-reference.ts';
import { corpusFolder } from './locations.ts';
import { validatorErrors } from './oracle/validator.ts';
import { assertStatus, shipshape } from './program.ts';
import { scratchFolder } from './run-folder.ts';

describe('rig', { skip: !existsSync(corpusFolder) }, () => {
  it('writes a valid file with clips for a generated statue', async () => {
    const output = join(scratchFolder('rig'), 'zombie.glb');
    assertStatus(shipshape('rig', join(corpusFolder, 'generated/rodin_zombie.glb'), '-o', output, '--clips'), 0);
    assert.deepEqual(await validatorErrors(output), []);
  });

  it('puts the limbs of a Meshy character within 3% of its height of where Meshy did', async () => {
    const model = join(corpusFolder, 'generated/meshy_elf/Animation_Walking_withSkin.glb');
    const { corners, joints } = await loadReference({ model }, mixamoNames);
    const statue = join(scratchFolder('rig'), 'elf.glb');
    await writeStatue(statue, corners);
    const outcome = shipshape('rig', statue, '-o', statue, '--overwrite', '--json');
    assertStatus(outcome, 0);
    const distances = (JSON.parse(outcome.stdout) as { joints: { name: string; position: number[] }[] }).joints
      .filter(({ name }) => limbBones.some((bone) => name === `Left${bone}` || name === `Right${bone}`))
      .map(({ name, position }) => new Vector3().fromArray(position).distanceTo(joints.get(name)!));
    assert.equal(distances.length, 12);
    assert.ok(distances.reduce((a, b) => a + b) / 12 < 0.03 * 1.7, distances.join());
  });

  it('refuses a tiger', () => {
    const folder = scratchFolder('rig');
    const outcome = shipshape(
      'rig',
      join(corpusFolder, 'generated/trellis_tiger.glb'),
      '-o',
      join(folder, 'tiger.glb'),
    );
    assertStatus(outcome, 2);
    assert.match(outcome.stderr, /quadruped/);
    assert.ok(!existsSync(join(folder, 'tiger.glb')));
  });
});
