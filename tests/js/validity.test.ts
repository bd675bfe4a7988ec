import assert from 'node:assert/strict';
import { globSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { it } from 'node:test';

import * as ktx from 'ktx-parse';

import { describeCollections } from './collections.ts';
import { type Glb, splitGlb, viewBytes } from './oracle/glb.ts';
import { validatorErrors } from './oracle/validator.ts';
import { assertStatus } from './program.ts';

const colourSlot = /^(\w+Color|emissive|diffuse|specularGlossiness)Texture$/;

/** Each texture that a material uses, under whichever extension. */
function* textureUses(value: unknown): Generator<{ slot: string; index: number }> {
  if (typeof value !== 'object' || value === null) return;
  for (const [slot, member] of Object.entries(value)) {
    if (slot.endsWith('Texture')) yield { slot, index: (member as { index: number }).index };
    else if (slot !== 'extras') yield* textureUses(member);
  }
}

function assertSoundKtx2(glb: Glb, tier: number): void {
  for (const { slot, index } of textureUses(glb.json.materials)) {
    const basis = glb.json.textures![index].extensions?.KHR_texture_basisu as { source: number } | undefined;
    assert.ok(basis, `${slot} is not KTX2`);
    const file = ktx.read(viewBytes(glb, glb.json.images![basis.source].bufferView!));
    const { colorModel, transferFunction, colorPrimaries } = file.dataFormatDescriptor[0];
    const side = Math.max(file.pixelWidth, file.pixelHeight);
    const about = `tier ${tier}, ${slot} of ${file.pixelWidth}x${file.pixelHeight}`;

    assert.equal(file.vkFormat, ktx.VK_FORMAT_UNDEFINED, about);
    // A map outgrows its tier, up to four times, where the bound on appearance needs that.
    assert.ok(
      side <= Math.min(4 * tier, 1024) && file.pixelWidth % 4 === 0 && file.pixelHeight % 4 === 0,
      `${about}: size`,
    );
    assert.equal(file.levels.length, Math.floor(Math.log2(side)) + 1, `${about}: mips`);
    if (colorModel === ktx.KHR_DF_MODEL_ETC1S) {
      assert.equal(file.supercompressionScheme, ktx.KHR_SUPERCOMPRESSION_BASISLZ, about);
    } else {
      assert.equal(colorModel, ktx.KHR_DF_MODEL_UASTC, about);
      assert.equal(file.supercompressionScheme, ktx.KHR_SUPERCOMPRESSION_ZSTD, about);
    }
    // The pairs that KHR_texture_basisu asks for.
    const expected = colourSlot.test(slot)
      ? [ktx.KHR_DF_TRANSFER_SRGB, ktx.KHR_DF_PRIMARIES_BT709]
      : [ktx.KHR_DF_TRANSFER_LINEAR, ktx.KHR_DF_PRIMARIES_UNSPECIFIED];
    assert.deepEqual([transferFunction, colorPrimaries], expected, `${about}: transfer function and primaries`);
  }
}

await describeCollections('valid files', ({ sourceFolder, build, assets }) => {
  it('every glTF model builds', () => {
    assertStatus(build, 0);
    const models = globSync('**/*.{glb,gltf}', { cwd: sourceFolder }).map((path) => join(sourceFolder, path));
    const read = assets.flatMap(({ source }) => [source.model, source.animations ?? []].flat());
    assert.deepEqual(read.sort(), models.sort());
  });

  for (const { id, source, lods } of assets) {
    it(`${id} has four LODs that pass the validator, with sound KTX2 headers`, async (test) => {
      assert.deepEqual(
        lods.map((lod) => lod.tier),
        [1024, 512, 256, 128],
      );
      for (const lod of lods) {
        assert.equal(statSync(lod.model).size, lod.bytes);
        assertSoundKtx2(splitGlb(readFileSync(lod.model)), lod.tier);
      }
      for (const path of new Set(lods.flatMap((lod) => [lod.model, lod.animations ?? []].flat()))) {
        const errors = await validatorErrors(path);
        if (errors.length > 0 && (await validatorErrors(source.model)).length > 0) {
          return test.skip(`the source is not valid either; ${errors[0]}`);
        }
        assert.deepEqual(errors, [], `${basename(path)}: ${errors.join('\n')}`);
      }
    });
  }
});
