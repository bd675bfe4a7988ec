import assert from 'node:assert/strict';
import { globSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describe, it } from 'node:test';

import { NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';

import { catalogue, drawings, modelsFolder } from '../../examples/make/catalogue.ts';
import { validatorErrors } from './oracle/validator.ts';
import { readJson } from './release.ts';
import { assertMatchesItsSchema } from './schemas.ts';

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
    assert.deepEqual(globSync('**/*.sprite.json', { cwd: modelsFolder }).sort(), Object.keys(drawings).sort());
  });

  for (const [name, make] of Object.entries(catalogue)) {
    const path = join(modelsFolder, name);

    it(`${name} is what its code makes`, async () => {
      const made = await withRawPixels(await io.writeBinary(await make()));
      assert.ok(made.equals(await withRawPixels(await readFile(path))), 'run ./dev examples');
    });

    it(`${name} is valid glTF`, async () => assert.deepEqual(await validatorErrors(path), []));
  }

  for (const [name, make] of Object.entries(drawings)) {
    const path = join(modelsFolder, name);

    it(`${name} and its sheet are what their code makes`, async () => {
      const { data, png } = await make();
      assert.deepEqual(readJson(path), JSON.parse(JSON.stringify(data)), 'run ./dev examples');
      const sheet = sharp(join(dirname(path), data.sheets[0].image));
      assert.ok((await sheet.raw().toBuffer()).equals(await sharp(png).raw().toBuffer()), 'run ./dev examples');
    });

    it(`${name} matches its schema`, () => assertMatchesItsSchema(path));
  }
});
