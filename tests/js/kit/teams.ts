// A release with team colours and a weapon, built once a run.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { Document, NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';
import { BoxGeometry, type BufferGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import { examplesFolder } from '../locations.ts';
import { onceIn } from '../once.ts';
import { assertStatus, shipshape } from '../program.ts';
import { runFolder } from '../run-folder.ts';
import { accessor } from '../scenes/accessor.ts';

/** Red on the left, from dark at the bottom to bright at the top; and yellow on the right. */
const flagColor = (u: number, v: number) => (u < 0.5 ? [Math.round(230 - 110 * v), 0, 0] : [200, 200, 0]);

async function modelOf(
  geometry: BufferGeometry,
  paint: 'plain' | 'map' | 'emission' | 'vertices',
): Promise<Uint8Array> {
  const document = new Document();
  document.createBuffer();
  const { position, normal, uv } = geometry.attributes;
  const material = document.createMaterial().setMetallicFactor(0);
  const primitive = document
    .createPrimitive()
    .setMaterial(material)
    .setIndices(accessor(document, 'SCALAR', Uint32Array.from(geometry.index!.array)))
    .setAttribute('POSITION', accessor(document, 'VEC3', [...position.array]))
    .setAttribute('NORMAL', accessor(document, 'VEC3', [...normal.array]));
  const uvs = Array.from({ length: uv.count }, (_, i) => [uv.getX(i), 1 - uv.getY(i)]);
  if (paint === 'vertices') {
    const colors = uvs.flatMap(([u, v]) => flagColor(u, v).map((byte) => (byte / 255) ** 2.2));
    primitive.setAttribute('COLOR_0', accessor(document, 'VEC3', colors));
  } else if (paint !== 'plain') {
    const texels = Array.from({ length: 64 * 64 }, (_, i) => flagColor((i % 64) / 64, i / 4096)).flat();
    const png = sharp(Buffer.from(texels), { raw: { width: 64, height: 64, channels: 3 } }).png();
    const texture = document
      .createTexture()
      .setMimeType('image/png')
      .setImage(await png.toBuffer());
    primitive.setAttribute('TEXCOORD_0', accessor(document, 'VEC2', uvs.flat()));
    if (paint === 'map') material.setBaseColorTexture(texture);
    else material.setBaseColorFactor([0, 0, 0, 1]).setEmissiveFactor([1, 1, 1]).setEmissiveTexture(texture);
  }
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  return new NodeIO().writeBinary(document);
}

export const flags = ['map', 'emission', 'vertices'] as const;

/** The flags are two metres square. The sword lies along -X from its pommel at (0, 3, 0), and is a metre long. */
export async function builtTeams(target = 'web'): Promise<string> {
  const folder = join(runFolder(), `teams-${target}`);
  const [sources, out] = [join(folder, 'models'), join(folder, 'out')];
  const flag = new BoxGeometry(2, 2, 0.5, 15).translate(0, 1, 0);
  const sword = mergeGeometries([
    new BoxGeometry(0.16, 0.03, 0.03).translate(-0.08, 3, 0),
    new BoxGeometry(0.04, 0.24, 0.05).translate(-0.18, 3, 0),
    new BoxGeometry(0.8, 0.08, 0.02).translate(-0.6, 3, 0),
  ]);
  const files = new Map([['sword', await modelOf(sword, 'plain')]]);
  for (const paint of flags) files.set(`flags/${paint}`, await modelOf(flag, paint));
  const held = { model: 'sword.glb', offset: [0, 0.1, 0], turn: [20, 0, 10], scale: 1.5 };
  const assets = {
    'flags/*': { team: '#c00000' },
    'flags/map': { tiers: [512, 128], sprites: { size: 48, elevation: 0 } },
    knight: { team: 'auto', tiers: [512, 128], rebake: true },
    armed: { team: 'auto', attach: { hand_l: held } },
  };
  const outcome = await onceIn(folder, () => {
    mkdirSync(join(sources, 'flags'), { recursive: true });
    for (const [id, bytes] of files) writeFileSync(join(sources, `${id}.glb`), bytes);
    for (const id of ['knight', 'armed'])
      cpSync(join(examplesFolder, 'knight'), join(sources, id), { recursive: true });
    writeFileSync(join(sources, 'shipshape.json'), JSON.stringify({ target, tiers: [128], assets }));
    const built = shipshape('build', sources, '-o', out, '--no-cache');
    return built.status === 0 ? shipshape('verify', sources, out, '--deep') : built;
  });
  assertStatus(outcome, 0);
  return out;
}
