// What Godot really draws, under Xvfb.
import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { Document, type Material, type Node, NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';
import { Color } from 'three';

import { importedExample } from '../cad/examples.ts';
import { builtTeams, flags } from '../kit/teams.ts';
import { assertStatus } from '../program.ts';
import { scratchFolder } from '../run-folder.ts';
import { accessor } from '../scenes/accessor.ts';
import { assertNear, buildForGodot, play } from './engine.ts';

const side = 256;
const [sources, out, folder] = ['sources', 'out', 'pictures'].map(scratchFolder);
const linear = (rgb: number[]) => new Color(`rgb(${rgb.join()})`).toArray();
const swatches = { factor: [200, 90, 40], texture: [40, 120, 190], vertices: [90, 170, 60] };

/** Facing +Z, from `left` to `right` and two metres up and down, in its own frame. */
function addPanel(document: Document, material: Material, left: number, right: number): Node {
  const primitive = document
    .createPrimitive()
    .setMaterial(material.setMetallicFactor(0))
    .setIndices(accessor(document, 'SCALAR', Uint32Array.of(0, 1, 2, 0, 2, 3)))
    .setAttribute('POSITION', accessor(document, 'VEC3', [left, -2, 0, right, -2, 0, right, 2, 0, left, 2, 0]))
    .setAttribute('NORMAL', accessor(document, 'VEC3', [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]))
    .setAttribute('TEXCOORD_0', accessor(document, 'VEC2', [0, 1, 1, 1, 1, 0, 0, 0]));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.getRoot().getDefaultScene()!.addChild(node);
  return node;
}

async function writeModel(name: string, fill: (document: Document) => Promise<void> | void): Promise<void> {
  const document = new Document();
  document.createBuffer();
  document.getRoot().setDefaultScene(document.createScene());
  await fill(document);
  await new NodeIO().write(join(sources, `${name}.glb`), document);
}

await writeModel('swatches', async (document) => {
  const [r, g, b] = swatches.texture;
  const png = await sharp({ create: { width: 16, height: 16, channels: 3, background: { r, g, b } } })
    .png()
    .toBuffer();
  const texture = document.createTexture().setMimeType('image/png').setImage(png);
  const [red, green, blue] = linear(swatches.factor);
  addPanel(document, document.createMaterial().setBaseColorFactor([red, green, blue, 1]), -2, -0.7);
  addPanel(document, document.createMaterial().setBaseColorTexture(texture), -0.6, 0.6);
  const [tinted] = addPanel(document, document.createMaterial(), 0.7, 2).getMesh()!.listPrimitives();
  tinted.setAttribute(
    'COLOR_0',
    accessor(
      document,
      'VEC3',
      [0, 1, 2, 3].flatMap(() => linear(swatches.vertices)),
    ),
  );
});
const paintOf = (document: Document) =>
  document
    .createMaterial()
    .setBaseColorFactor([0.2, 0.3, 0.1, 1])
    .setExtras({ shipshape: { role: 'paint' } });
await writeModel('plate', (document) => void addPanel(document, paintOf(document), -2, 2));
await writeModel('halves', (document) => {
  const paint = paintOf(document);
  addPanel(document, paint, -2, 0);
  // The other half of the plate, as a part that is upside down and has its origin elsewhere.
  addPanel(document, paint, 0, 2).setName('arm_door').setTranslation([2, 0, 0]).setRotation([0, 0, 1, 0]);
});
copyFileSync((await importedExample('barge')).modelPath, join(sources, 'barge.glb'));
assertStatus(buildForGodot(sources, out), 0);
const given = { manifest: join(out, 'manifest.json'), folder };

async function pixelsOf(name: string): Promise<number[][]> {
  const bytes = await sharp(join(folder, `${name}.png`))
    .removeAlpha()
    .raw()
    .toBuffer();
  return Array.from({ length: side * side }, (_, i) => [...bytes.subarray(3 * i, 3 * i + 3)]);
}

const differ = (a: number[], b: number[]) => a.some((value, i) => Math.abs(value - b[i]) > 12);
const shareOf = (pixels: number[][], holds: (pixel: number[], i: number) => boolean) =>
  pixels.filter(holds).length / pixels.length;

async function shareThatDiffers(first: string, second: string): Promise<number> {
  const other = await pixelsOf(second);
  return shareOf(await pixelsOf(first), (pixel, i) => differ(pixel, other[i]));
}

it("Godot draws a factor, a texture and vertex colours in the source's own colours", async () => {
  play('pictures.swatches', given, { side });
  const pixels = await pixelsOf('swatches');
  Object.entries(swatches).forEach(([name, rgb], i) => {
    const drawn = pixels[(side / 2) * side + Math.round(((i + 0.5) / 3) * side)];
    rgb.forEach((value, channel) => assertNear(drawn[channel], value, 4, `a channel of ${name}`));
  });
});

describe('camouflage', () => {
  play('pictures.camouflage', given, { side });

  it('has each of the colours that it is given, at the scale that it is given, and can be taken off', async () => {
    const pixels = await pixelsOf('up');
    for (const rgb of [
      [255, 0, 0],
      [0, 255, 0],
      [0, 0, 255],
      [255, 255, 0],
    ])
      assert.ok(shareOf(pixels, (pixel) => !differ(pixel, rgb)) > 0.04, `too little of ${rgb.join()}`);
    const edges = (picture: number[][]) => shareOf(picture, (pixel, i) => i > 0 && differ(pixel, picture[i - 1]));
    assertNear(edges(pixels) / edges(await pixelsOf('coarse')), 2, 0.7, 'the ratio of edges');
    assert.equal(edges(await pixelsOf('plain')), 0);
  });

  it('stays put on the ramp when that is lowered and the barge is moved', async () => {
    assertNear(await shareThatDiffers('up', 'down'), 0, 0.005);
  });

  it('runs on from one part to the next as if they were one', async () => {
    assertNear(await shareThatDiffers('plate', 'halves'), 0, 0.005);
    const plate = await pixelsOf('plate');
    assert.ok(shareOf(plate, (pixel) => differ(pixel, plate[0])) > 0.2);
  });
});

describe('an army', async () => {
  const teams = { manifest: join(await builtTeams('godot'), 'manifest.json'), folder, flags };

  it('takes its team’s colour where it is masked, in its own shading, and gives it up again', async () => {
    play('pictures.teams', teams, { side });
    for (const paint of flags) {
      const [plain, blue, again] = await Promise.all(
        ['plain', 'blue', 'again'].map((step) => pixelsOf(`${paint}-${step}`)),
      );
      const [bright, dark, yellow] = [
        [64, 150],
        [64, 230],
        [192, 128],
      ].map(([x, y]) => side * y + x);
      assert.equal(
        shareOf(again, (pixel, i) => differ(pixel, plain[i])),
        0,
      );
      assert.ok(!differ(blue[yellow], plain[yellow]), `${paint}: ${blue[yellow].join()}`);
      for (const at of [bright, dark]) assert.ok(blue[at][2] > 150 && blue[at][0] < 40, `${paint}: ${blue[at].join()}`);
      assertNear(blue[dark][2] / blue[bright][2], plain[dark][0] / plain[bright][0], 0.05, `the shading of ${paint}`);
    }
  });

  it('changes LOD by its size on the screen, and walks on in its colour', async () => {
    const { changes, shown } = play<{ changes: number[]; shown: [number, number, string][] }>('pictures.lods', teams, {
      side,
    });
    assert.deepEqual(changes, [128, 512]);
    assert.deepEqual(
      shown.map(([tier, , state]) => `${tier} ${state}`),
      ['512 walk', '128 walk', '512 walk'],
    );
    assert.ok(shown[1][1] < shown[0][1] && shown[2][1] === shown[0][1], JSON.stringify(shown));
    const blue = async (name: string) => shareOf(await pixelsOf(name), ([r, , b]) => b > 2 * r + 20);
    assertNear((await blue('knight-2')) / (await blue('knight-8')), 16, 6, 'the ratio of blue areas');
  });
});
