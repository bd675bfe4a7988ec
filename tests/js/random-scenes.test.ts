import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';

import { type Glb, joinGlb, splitGlb, viewBytes } from './oracle/glb.ts';
import { deviationFrom, percent } from './oracle/deviation.ts';
import { loadRig, parseGlb } from './oracle/load.ts';
import { clipPoses, toRig } from './oracle/rig.ts';
import { validatorErrors } from './oracle/validator.ts';
import { assertStatus, type Outcome, shipshape } from './program.ts';
import { readRelease } from './release.ts';
import { scratchFolder } from './run-folder.ts';
import { times } from './scenes/dice.ts';
import { randomScene } from './scenes/random-scene.ts';
import { assertSameStructure, assertSameTriangles } from './scenes/sameness.ts';

/** A vertex may also slide along its surface, so this is wider than the 0.02% that bounds the surfaces' distance. */
const vertexLimit = 0.0005;
const motionLimit = 0.001;
const tier256Bound = 0.02;

const [firstSeed, lastSeed = firstSeed] = (process.env.SHIPSHAPE_TEST_SEEDS ?? '1-40').split('-').map(Number);
const seeds = times(lastSeed - firstSeed + 1, (i) => firstSeed + i);
const sourceFolder = scratchFolder('scenes');
const sourceOf = (seed: number) => join(sourceFolder, `seed${seed}.glb`);
for (const seed of seeds) writeFileSync(sourceOf(seed), await randomScene(seed));

describe('the random scenes', () => {
  it('are valid glTF', async () => {
    for (const seed of seeds) assert.deepEqual(await validatorErrors(sourceOf(seed)), [], `seed ${seed}`);
  });

  it('would fail the comparison with one triangle turned over', async () => {
    const bytes = await randomScene(1);
    const glb: Glb = splitGlb(Buffer.from(bytes));
    for (const { indices } of glb.json.meshes!.flatMap((mesh) => mesh.primitives)) {
      if (indices === undefined) continue;
      const { bufferView, byteOffset = 0 } = glb.json.accessors![indices];
      viewBytes(glb, bufferView!)
        .subarray(byteOffset, byteOffset + 4)
        .swap32()
        .swap16();
    }
    const [source, damaged] = [await toRig(await parseGlb(bytes)), await toRig(await parseGlb(joinGlb(glb)))];
    assertSameStructure(source, damaged);
    assert.throws(() => assertSameTriangles(source, damaged, {}, vertexLimit), /turned over/);
  });
});

const variants = [
  { flags: ['--target', 'web'], forbidden: /draco/ },
  { flags: ['--target', 'web', '--embed-clips'], forbidden: /draco/ },
  { flags: ['--target', 'godot'], forbidden: /draco|meshopt|quantization/ },
  { flags: ['--target', 'plain'], forbidden: /./ },
];

for (const { flags, forbidden } of variants) {
  describe(`random scenes, built with ${flags.join(' ')}`, () => {
    const outFolder = scratchFolder('scenes-out');
    let build: Outcome;
    before(
      () => (build = shipshape('build', sourceFolder, '-o', outFolder, '--tiers', '1024,256', '--no-cache', ...flags)),
    );

    it('all build, and pass verify --deep', () => {
      assertStatus(build, 0);
      assertStatus(shipshape('verify', sourceFolder, outFolder, '--deep'), 0);
    });

    for (const seed of seeds) {
      it(`seed ${seed} is the same scene in three.js`, async () => {
        const asset = readRelease(sourceFolder, outFolder).find(({ id }) => id === `seed${seed}`);
        assert.ok(asset, 'it was not built');
        for (const { model, animations } of asset.lods) {
          assert.deepEqual(await validatorErrors(model), []);
          if (animations) assert.deepEqual(await validatorErrors(animations), []);
          assert.doesNotMatch(splitGlb(readFileSync(model)).json.extensionsUsed?.join() ?? '', forbidden);
        }
        const [source, whole, light] = await Promise.all([asset.source, ...asset.lods].map(loadRig));
        assertSameStructure(source, whole);
        assertSameStructure(source, light);

        assertSameTriangles(source, whole, {}, vertexLimit);
        const turns = asset.sidecar.parts.map(({ node, axis }) => ({ node, axis, angle_rad: 1 }));
        assertSameTriangles(source, whole, { turns }, vertexLimit);
        for (const pose of clipPoses(source, [0, 0.137, 0.382, 0.618, 0.853, 1])) {
          assertSameTriangles(source, whole, pose, vertexLimit + motionLimit);
        }
        const error = deviationFrom(source)(light);
        assert.ok(error <= tier256Bound * 1.1, `tier 256 is ${percent(error)} off`);
      });
    }
  });
}
