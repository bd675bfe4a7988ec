import assert from 'node:assert/strict';
import { globSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';

import { catalogue, modelsFolder } from '../../examples/make/catalogue.ts';
import { validatorErrors } from './oracle/validator.ts';

const io = new NodeIO();

/** A PNG's bytes depend on the processor that compressed it, so its pixels stand in for it. */
async function withRawPixels(glb: Uint8Array): Promise<Buffer> {
  const document = await io.readBinary(glb);
  for (const texture of document.getRoot().listTextures())
    texture.setImage(await sharp(texture.getImage()!).raw().toBuffer());
  return Buffer.from(await io.writeBinary(document));
}

describe('the example models', () => {
  it('are all made by code', () => {
    assert.deepEqual(globSync('**/*.glb', { cwd: modelsFolder }).sort(), Object.keys(catalogue).sort());
  });

  for (const [name, make] of Object.entries(catalogue)) {
    const path = join(modelsFolder, name);

    it(`${name} is what its code makes`, async () => {
      const made = await withRawPixels(await io.writeBinary(await make()));
      assert.ok(made.equals(await withRawPixels(await readFile(path))), 'run ./dev examples');
    });

    it(`${name} is valid glTF`, async () => assert.deepEqual(await validatorErrors(path), []));
  }
});
