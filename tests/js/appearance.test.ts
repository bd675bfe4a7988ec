import assert from 'node:assert/strict';
import { after, before, it } from 'node:test';

import sharp from 'sharp';

import { openStudio, type Studio } from './browser/studio.ts';
import { describeCollections } from './collections.ts';
import { somePoses } from './oracle/deviation.ts';
import { loadRig } from './oracle/load.ts';
import type { Pose } from './oracle/rig.ts';
import type { Asset } from './release.ts';

const size = 512;
const leastPsnr_db = 30;

/** Some of each kind: software rendering takes seconds a model. */
const corpusSpread = new Set([
  'buildings/KayKit_windmill',
  'characters/CesiumMan',
  'characters/Fox',
  'characters/KayKit_Knight',
  'characters/RobotExpressive',
  'format/LanternMeshoptWebP',
  'format/MorphPrimitivesTest',
  'format/MultiUVTest',
  'format/NegativeScaleTest',
  'format/NormalTangentMirrorTest',
  'format/SimpleInstancing',
  'format/TextureTransformTest/TextureTransformTest',
  'format/VertexColorTest',
  'heavy/ExplodingBarrel',
  'heavy/MaterialsVariantsShoe',
  'heavy/SheenChair',
  'heavy/trellis_elephant',
  'machines/CesiumMilkTruck',
  'machines/Kenney_motorcycle',
  'machines/Kenney_truck',
  'machines/helicopter_draco',
]);

const pixels = (png: string) => sharp(Buffer.from(png, 'base64')).removeAlpha().raw().toBuffer();

function psnr_db(a: Buffer, b: Buffer): number {
  const squares = a.reduce((sum, value, i) => sum + (value - b[i]) ** 2, 0);
  return 10 * Math.log10((255 ** 2 * a.length) / squares);
}

async function posesOf({ source, sidecar }: Asset): Promise<Map<string, Pose>> {
  const poses = new Map<string, Pose>([['at rest', {}]]);
  const turns = sidecar.parts.map(({ node, axis }) => ({ node, axis, angle_rad: 0.8 }));
  if (turns.length > 0) poses.set('with its parts turned', { turns });
  for (const pose of somePoses(await loadRig(source), 1)) poses.set('in a clip', pose);
  return poses;
}

await describeCollections('stock three.js in Chromium', ({ name, assets }) => {
  let studio: Studio;
  before(async () => (studio = await openStudio()));
  after(() => studio.close());

  for (const asset of assets.filter(({ id }) => name === 'examples' || corpusSpread.has(id))) {
    const [best, ...lighter] = asset.lods;

    it(`${asset.id} looks like its source at tier 1024, and each lighter LOD at its own size`, async (test) => {
      const named = await posesOf(asset);
      const poses = [...named.values()];
      const { pngs, framing } = await studio.shoot({ ...asset.source, poses, size });
      const expected = await Promise.all(pngs.map(pixels));
      const actual = await Promise.all((await studio.shoot({ ...best, poses, size, framing })).pngs.map(pixels));

      const blank = Buffer.alloc(expected[0].length, expected[0].subarray(0, 3));
      assert.ok(psnr_db(expected[0], blank) < leastPsnr_db, 'a blank picture would pass');
      const scores = expected.map((picture, i) => psnr_db(picture, actual[i]));
      const report = [...named.keys()].map((when, i) => `${scores[i].toFixed(1)} dB ${when}`).join(', ');
      test.diagnostic(report);
      assert.ok(
        scores.every((score) => score >= leastPsnr_db),
        report,
      );

      for (const lod of lighter) {
        const likeness = await studio.compare({ source: asset.source.model, copy: lod.model, sizes: [lod.tier / 2] });
        assert.ok(likeness.psnr_db[0] >= 25, `tier ${lod.tier} scores ${likeness.psnr_db[0]} dB`);
      }
    });
  }
});
