import assert from 'node:assert/strict';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, it } from 'node:test';

import { Box3, Vector3 } from 'three';

import { corpusFolder } from './locations.ts';
import { loadRig } from './oracle/load.ts';
import { surfaceOf } from './oracle/surface.ts';
import { validatorErrors } from './oracle/validator.ts';
import { assertStatus, shipshape } from './program.ts';
import { type Asset, readRelease } from './release.ts';
import { scratchFolder } from './run-folder.ts';

function build(source: string): Asset {
  const out = scratchFolder('formats');
  assertStatus(shipshape('build', source, '-o', out, '--target', 'plain', '--tiers', '1024', '--no-cache'), 0);
  return readRelease('', out)[0];
}

const furthest = (from: Vector3[], to: Vector3[]) =>
  Math.max(...from.map((point) => Math.min(...to.map((other) => other.distanceTo(point)))));

/** `toMetres` takes a point from the authoring tool's units and axes. */
const references = [
  { name: 'max_geometry_transform', toMetres: (p: Vector3) => new Vector3(p.x, p.z, -p.y).multiplyScalar(0.0254) },
  { name: 'maya_child_pivots' },
  { name: 'maya_equal_pivot' },
  { name: 'maya_transformed_skin' },
];

describe('other formats', { skip: !existsSync(corpusFolder) && 'skipped, as ../shared/corpus is absent' }, () => {
  for (const { name, toMetres = (p: Vector3) => p.multiplyScalar(0.01) } of references) {
    it(`${name}.fbx is within 0.1% of its authoring tool’s own export, in each reference frame`, async () => {
      const rig = await loadRig(build(globSync(join(corpusFolder, `fbx/${name}_7*.fbx`))[0]).lods[0]);
      for (const obj of globSync(join(corpusFolder, `fbx/${name}*.obj`))) {
        const frame = /_(\d+)\.obj$/.exec(obj)?.[1];
        const pose = frame ? { clip: { name: rig.clips[0].name, time_s: Number(frame) / 24 } } : {};
        const ours = surfaceOf(rig, pose).flatMap(({ a, b, c }) => [a, b, c]);
        const theirs = [...readFileSync(obj, 'utf8').matchAll(/^v +(\S+) (\S+) (\S+)/gm)].map((match) =>
          toMetres(new Vector3(...match.slice(1).map(Number))),
        );
        const diagonal = new Box3().setFromPoints(theirs).getSize(new Vector3()).length();
        const share = Math.max(furthest(ours, theirs), furthest(theirs, ours)) / diagonal;
        assert.ok(share < 0.001, `${basename(obj)} is ${share} of its diagonal away`);
      }
    });
  }

  for (const source of globSync(join(corpusFolder, '{generated,clips,fbx}/**/*.{fbx,vrm}'))) {
    it(`${basename(source)} builds as it came into valid glTF`, async () => {
      assert.deepEqual(await validatorErrors(build(source).lods[0].model), []);
    });
  }
});
