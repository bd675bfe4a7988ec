import assert from 'node:assert/strict';
import { it } from 'node:test';

import { describeCollections } from './collections.ts';
import { deviationFrom, percent, somePoses } from './oracle/deviation.ts';
import { loadRig } from './oracle/load.ts';
import { surfaceOf } from './oracle/surface.ts';

const mostTriangles = 35_000;
const tiers: Record<number, { triangleShare: number; bound: number }> = {
  1024: { triangleShare: 1, bound: 0.005 },
  512: { triangleShare: 0.5, bound: 0.01 },
  256: { triangleShare: 0.25, bound: 0.02 },
  128: { triangleShare: 0.1, bound: 0.04 },
};
const boundWhenWhole = 0.0002;
/** How far the shipped tracks may move a vertex, apart from any change to the mesh. */
const motionBound = 0.001;

/** The program and this test sample different points and poses, and three.js poses in single precision. */
const withSlack = (share: number) => share * 1.1 + 0.00001;

await describeCollections('the LOD chain', ({ assets }) => {
  for (const { id, source, lods } of assets) {
    it(`${id} is as near its source as the manifest says, and within each tier's bound`, async () => {
      const original = await loadRig(source);
      const whole = surfaceOf(original).length <= mostTriangles;
      const copies = await Promise.all(lods.map(loadRig));
      const faults: string[] = [];
      for (const pose of [{}, ...somePoses(original, 3)]) {
        const deviation = deviationFrom(original, pose);
        lods.forEach(({ tier, error }, i) => {
          const bound = tier === 1024 && whole ? boundWhenWhole : tiers[tier].bound;
          const measured = deviation(copies[i]);
          const limit = pose.clip ? withSlack(bound) + motionBound : withSlack(error);
          if (!pose.clip && error > bound)
            faults.push(`tier ${tier} records ${percent(error)}, over ${percent(bound)}`);
          if (!(measured <= limit)) {
            const when = pose.clip ? `in "${pose.clip.name}" at ${pose.clip.time_s.toFixed(3)} s` : 'at rest';
            faults.push(
              `tier ${tier} is ${percent(measured)} off ${when}; it records ${percent(error)}, and its bound is ${percent(bound)}`,
            );
          }
        });
      }
      assert.ok(faults.length === 0, faults.join('\n'));
    });

    if (!id.startsWith('heavy/')) continue;
    it(`${id} is within 1.1 times each triangle target, unless it is at a bound of appearance`, async () => {
      const top = Math.min(surfaceOf(await loadRig(source)).length, mostTriangles);
      const faults: string[] = [];
      for (const lod of lods) {
        const target = Math.round(top * tiers[lod.tier].triangleShare);
        const drawn = surfaceOf(await loadRig(lod)).length;
        assert.equal(lod.triangles, drawn, `the manifest's count for tier ${lod.tier}`);
        const { psnr, worstPatch } = lod.appearance;
        if (drawn > 1.1 * target && psnr > 28 && worstPatch < 0.3)
          faults.push(`tier ${lod.tier} has ${drawn} triangles for a target of ${target}, at ${percent(lod.error)}`);
      }
      assert.ok(faults.length === 0, faults.join('\n'));
    });
  }
});
