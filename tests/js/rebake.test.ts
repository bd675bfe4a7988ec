import assert from 'node:assert/strict';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';

import { rawModel } from '../../bench/raw-model.ts';
import { openStudio, type Studio } from './browser/studio.ts';
import { play } from './godot/engine.ts';
import { corpusFolder } from './locations.ts';
import { validatorErrors } from './oracle/validator.ts';
import { assertStatus, shipshape } from './program.ts';
import { readRelease } from './release.ts';
import { scratchFolder } from './run-folder.ts';
import { writeModel } from './scenes/wagon.ts';

const models = scratchFolder('rebake');
await writeModel(models, 'download', await rawModel({ triangles: 4000, side: 512 }));
const demon = join(corpusFolder, 'generated/meshy_demon_walk.glb');
if (existsSync(demon)) copyFileSync(demon, join(models, 'demon.glb'));
writeFileSync(join(models, 'shipshape.json'), '{ "rebake": true, "tiers": [256, 128] }');

describe('rebaked LODs', () => {
  let studio: Studio;
  before(async () => (studio = await openStudio()));
  after(() => studio.close());

  for (const target of ['web', 'godot']) {
    it(`for ${target} are valid, and look like their sources in stock three.js`, async () => {
      const out = scratchFolder(target);
      const built = shipshape('build', models, '-o', out, '--target', target, '--no-cache');
      assertStatus(built, 0);
      assert.match(built.stdout, /128 .* rebaked/);
      for (const { id, source, lods } of readRelease(models, out)) {
        for (const { tier, model, rebaked } of lods) {
          assert.ok(rebaked);
          assert.deepEqual(await validatorErrors(model), []);
          const { psnr_db } = await studio.compare({ source: source.model, copy: model, sizes: [tier / 2] });
          assert.ok(psnr_db[0] >= 26, `tier ${tier} of ${id} scores ${psnr_db[0]} dB`);
        }
      }
      if (target !== 'godot') return;
      const seen = play<Record<string, { error: string }>>('assets.survey', {
        manifest: join(out, 'manifest.json'),
        ids: ['download'],
      });
      assert.equal(seen.download.error, '');
    });
  }
});
