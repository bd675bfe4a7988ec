// A small machine with each arrangement of parts that an optimiser spoils in its own way.
import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { Document, NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';
import { BoxGeometry, type BufferGeometry, CylinderGeometry, Euler, Quaternion } from 'three';

import { type Point, toPrimitive } from '../../../examples/make/shapes.ts';

export const wagonParts = ['wheel_left', 'wheel_right', 'wheel_spare', 'arm_turret', 'arm_barrel', 'rotor_top'];

const turned = (...angles_rad: Point) => new Quaternion().setFromEuler(new Euler(...angles_rad)).toArray();

/** Noise does not compress, so a file is much longer than its JSON. */
function noise(side: number): Promise<Uint8Array> {
  const pixels = createHash('shake128', { outputLength: side * side * 3 }).digest();
  return sharp(pixels, { raw: { width: side, height: side, channels: 3 } })
    .png()
    .toBuffer();
}

/** `label` is a custom property, which makes one wagon's files differ from another's. */
export async function wagon(label: string): Promise<Document> {
  const document = new Document();
  document.createBuffer();
  const texture = document.createTexture('paint').setMimeType('image/png');
  const paint = document.createMaterial('paint').setBaseColorTexture(texture.setImage(await noise(192)));
  const mesh = (name: string, ...shapes: BufferGeometry[]) =>
    document.createMesh(name).addPrimitive(toPrimitive(document, shapes, paint));
  const node = (name: string, origin: Point) => document.createNode(name).setTranslation(origin);

  const tyre = mesh('tyre', new CylinderGeometry(0.3, 0.3, 0.2, 24).rotateZ(Math.PI / 2).translate(0.1, 0, 0));
  const blade = (i: number) => new BoxGeometry(1, 0.02, 0.12).translate(0.5, 0, 0).rotateY((i * 2 * Math.PI) / 3);
  const axle = node('axle', [0, 0.45, 0.6])
    .setScale([1.5, 1.5, 1.5])
    .addChild(node('wheel_left', [0.4, 0, 0]).setMesh(tyre))
    .addChild(
      node('wheel_right', [-0.4, 0, 0])
        .setMesh(tyre)
        .setRotation(turned(0, Math.PI, 0)),
    );
  const mirror = node('mirror', [0, 0.3, -0.8])
    .setScale([-1, 1, 1])
    .addChild(node('wheel_spare', [0.6, 0, 0]).setMesh(tyre));
  const barrel = node('arm_barrel', [0, 0.2, 0.3])
    .setMesh(mesh('barrel', new BoxGeometry(0.1, 0.1, 0.9).translate(0, 0, 0.45)))
    .addChild(node('muzzle', [0, 0, 0.9]).setExtras({ projectile: 'shell' }));
  const turret = node('arm_turret', [0, 1, 0.3])
    .setRotation(turned(0, 0.4, 0))
    .setMesh(mesh('turret', new BoxGeometry(0.5, 0.3, 0.6).translate(0, 0.15, 0.1)))
    .addChild(barrel);
  const rotor = node('rotor_top', [0, 1.6, -0.5])
    .setMesh(mesh('rotor', ...[0, 1, 2].map(blade)))
    .setExtras({ rpm: 300 });
  const hull = node('hull', [0, 0, 0])
    .setMesh(mesh('hull', new BoxGeometry(1, 0.6, 2).translate(0, 0.7, 0)))
    .setExtras({ label });
  for (const child of [axle, mirror, turret, rotor]) hull.addChild(child);
  document.getRoot().setDefaultScene(document.createScene('wagon').addChild(hull));
  return document;
}

/** Returns the file's path. */
export async function writeModel(folder: string, id: string, document: Document): Promise<string> {
  const path = join(folder, `${id}.glb`);
  mkdirSync(dirname(path), { recursive: true });
  await new NodeIO().write(path, document);
  return path;
}
