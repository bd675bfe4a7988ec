// A scene of many small meshes, with each thing that flattening must merge and each that it must leave.
import { Document, type Material, type Node, type Texture } from '@gltf-transform/core';
import sharp from 'sharp';
import { BoxGeometry, type BufferGeometry, Euler, Quaternion, SphereGeometry } from 'three';

import { type Point, toPrimitive } from '../../../examples/make/shapes.ts';
import { accessor } from './accessor.ts';
import { times } from './dice.ts';

/** The nodes that a game or a clip moves or looks for. Each has two iron meshes under it. */
export const yardAnchors = ['arm_crane', 'muzzle', 'gate'];
export const yardFlags = ['flag_red', 'flag_blue'];
export const yardCrates = ['crate_0', 'crate_1', 'crate_2', 'crate_3'];

const turned = (...angles_rad: Point) => new Quaternion().setFromEuler(new Euler(...angles_rad)).toArray();

async function texture(document: Document, width: number, height: number, colourAt: (u: number, v: number) => Point) {
  const texels = times(width * height, (i) => colourAt((i % width) / width, Math.floor(i / width) / height));
  const png = sharp(Uint8Array.from(texels.flat()), { raw: { width, height, channels: 3 } }).png();
  return document
    .createTexture()
    .setMimeType('image/png')
    .setImage(await png.toBuffer());
}

/** No turn or flip of the picture looks like it, and no other serial's does. */
const paint = (document: Document, serial: number, width: number, height: number): Promise<Texture> =>
  texture(document, width, height, (u, v) => [
    40 + 200 * u,
    serial % 2 ? 240 - 200 * v : 40 + 200 * v,
    30 * serial + (u < 0.5 && v < 0.25 ? 40 : 0),
  ]);

const ridges = (document: Document, count: number, width: number, height: number): Promise<Texture> =>
  texture(document, width, height, (u, v) => {
    const [x, y] = [u, v].map((at) => 0.5 * Math.sin(2 * Math.PI * count * at));
    return [128 + 127 * x, 128 + 127 * y, 128 + 127 * Math.sqrt(1 - x * x - y * y)];
  });

function tiled(shape: BufferGeometry): BufferGeometry {
  shape.getAttribute('uv').array.forEach((value, i, uvs) => (uvs[i] = 3 * value));
  return shape;
}

export interface YardChanges {
  /** Called with the geometry of each named node. */
  reshape?: (name: string, shape: BufferGeometry) => unknown;
  /** The crates' textures are not square. */
  isOblong?: boolean;
  /** Without them, a renderer works out the frame of a normal map from the UVs. */
  hasTangents?: boolean;
}

export async function yard({ reshape, isOblong, hasTangents }: YardChanges = {}): Promise<Document> {
  const document = new Document();
  document.createBuffer();
  const root = document.createNode('yard');
  document.getRoot().setDefaultScene(document.createScene().addChild(root));

  const material = (name: string) => document.createMaterial(name).setMetallicFactor(0).setRoughnessFactor(0.6);
  const box = (side = 0.7) => new BoxGeometry(side, side, side);
  function add(parent: Node, name: string, origin: Point, shape?: BufferGeometry, look?: Material): Node {
    const node = document.createNode(name).setTranslation(origin);
    if (shape) {
      reshape?.(name, shape);
      node.setMesh(document.createMesh(name).addPrimitive(toPrimitive(document, [shape], look!)));
    }
    parent.addChild(node);
    return node;
  }

  const iron = material('iron').setBaseColorFactor([0.5, 0.5, 0.6, 1]);
  const ball = () => new SphereGeometry(0.3, 10, 6).translate(0.1, 0, 0);
  add(root, 'block', [-1.5, 0, 0], box(), iron);
  add(root, 'mirrored', [-0.5, 0, 0], ball(), iron).setScale([-1.3, 1.3, 1.3]);
  const squashed = add(root, 'squashed', [0.5, 0, 0]).setScale([1.6, 0.5, 1]);
  add(squashed, 'sheared', [0, 0, 0], ball(), iron).setRotation(turned(0.3, 0, 0.8));

  const [widths, oblongHeights] = [
    [64, 32, 256, 50],
    [16, 128, 128, 30],
  ];
  for (const [i, name] of yardCrates.entries()) {
    const [width, height] = [widths[i], (isOblong ? oblongHeights : widths)[i]];
    const look = material(name)
      .setBaseColorTexture(await paint(document, i, width, height))
      .setNormalTexture(await ridges(document, 1 + (i % 2), width, height));
    const shape = box();
    const crate = add(root, name, [i - 1.5, 1, 0], shape, look).setScale([i === 1 ? -1 : 1, i === 2 ? 0.6 : 1, 1]);
    if (!hasTangents) continue;
    shape.computeTangents();
    const tangents = accessor(document, 'VEC4', Array.from(shape.getAttribute('tangent').array));
    crate.getMesh()!.listPrimitives()[0].setAttribute('TANGENT', tangents);
  }

  for (const [i, name] of ['bricks', 'tiles'].entries()) {
    const look = material(name).setBaseColorTexture(await paint(document, 4 + i, 32, 32));
    add(root, name, [i - 1.5, 2, 0], tiled(box()), look);
  }
  for (const [i, name] of ['mural', 'poster'].entries()) {
    const look = material(name).setBaseColorTexture(await paint(document, 6 + i, 260, 64));
    add(root, name, [i + 0.5, 2, 0], box(), look);
  }

  for (const [i, name] of [...yardAnchors, ...yardFlags].entries()) {
    const origin: Point = [0.8 * i - 1.6, 3, 0];
    const holder = yardFlags.includes(name) ? add(root, name, origin, box(0.2), iron) : add(root, name, origin);
    holder.setRotation(turned(0, 0.3 * i, 0.1));
    add(holder, `${i}_upper`, [0, 0.3, 0.1], box(0.25), iron);
    add(holder, `${i}_lower`, [0.1, -0.3, 0], box(0.3), iron).setScale([1, -1, 0.5]);
  }
  const swing = document
    .createAnimationSampler()
    .setInput(accessor(document, 'SCALAR', [0, 1]))
    .setOutput(accessor(document, 'VEC4', [...turned(0, 0, 0), ...turned(0, 0, 1.5)]));
  const gate = root.listChildren().find((node) => node.getName() === 'gate')!;
  const channel = document.createAnimationChannel().setSampler(swing).setTargetNode(gate).setTargetPath('rotation');
  document.createAnimation('open').addSampler(swing).addChannel(channel);
  return document;
}
