// The ground, its brooks and what stands around the field, as one mesh; and the crystals, which are used up.
import {
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Group,
  IcosahedronGeometry,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  OctahedronGeometry,
  PlaneGeometry,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import { brookHalfWidth, brooks, crystals, crystalStock, halfLength, halfWidth, sides, tile } from '../sim/field.ts';
import type { Camp } from '../sim/state.ts';
import { manaColor, nightColor, sideColors, tileSize } from './measures.ts';

// Lengths here are in tiles.
const [length, width, brookWidth] = [halfLength / tile, halfWidth / tile, (2 * brookHalfWidth) / tile];
const [farX, farZ] = [20, 16];

/** From 0 to 1, and always the same for the same arguments. */
const noise = (a: number, b: number) => MathUtils.euclideanModulo(Math.sin(a * 127.1 + b * 311.7) * 43758.5453, 1);
const beyondField = (x: number, z: number) =>
  Math.hypot(Math.max(Math.abs(x) - length, 0), Math.max(Math.abs(z) - width, 0));

/** In one colour, which fades into the dark with distance from the field. */
function piece(shape: BufferGeometry, color: number, x: number, y: number, z: number, light = 1): BufferGeometry {
  const geometry = (shape.index ? shape.toNonIndexed() : shape).translate(x, y, z);
  const { position } = geometry.attributes;
  const colors = new BufferAttribute(new Float32Array(3 * position.count), 3);
  const dark = new Color(nightColor);
  for (let i = 0; i < position.count; i++) {
    const fade = MathUtils.smoothstep(beyondField(position.getX(i), position.getZ(i)), 0, 10.5);
    const { r, g, b } = new Color(color).multiplyScalar(light).lerp(dark, Math.sqrt(fade));
    colors.setXYZ(i, r, g, b);
  }
  return geometry.setAttribute('color', colors);
}

const patch = (across: number, along: number) => new PlaneGeometry(across, along).rotateX(-Math.PI / 2);

/** A tile's length of a brook or of its bed. Its ragged edges meet those of the next. */
function reach(across: number, seed: number, z: number): BufferGeometry {
  const geometry = new PlaneGeometry(across, 1, 1, 2).rotateX(-Math.PI / 2);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++)
    position.setX(i, position.getX(i) + 0.16 * (noise(seed + (i % 2), Math.round(2 * (z + position.getZ(i)))) - 0.5));
  return geometry;
}

function* ground(): Generator<BufferGeometry> {
  for (let z = -farZ; z <= farZ; z++) {
    for (let x = 0.5 - farX; x < farX; x++) {
      const light = 0.95 + 0.07 * noise(x, z) + (Math.abs(x + z - 0.5) % 2) * 0.05;
      yield piece(patch(1, 1), beyondField(x, z) > 0 ? 0x557549 : 0x668852, x, 0, z, light);
    }
    for (const x of brooks.map((middle) => middle / tile)) {
      yield piece(reach(brookWidth + 0.34, x, z), 0x8f8a62, x, 0.01, z);
      yield piece(reach(brookWidth, x + 1, z), 0x4a93b0, x, 0.02, z);
      yield piece(reach(brookWidth * 0.6, x + 2, z), 0x3a80a6, x, 0.03, z);
      yield piece(
        patch(0.1 + 0.15 * noise(z, x), 0.03),
        0x9bcde0,
        x + 0.6 * (noise(x, z) - 0.5),
        0.04,
        z + noise(z, 7) / 2,
      );
    }
  }
}

function* growth(): Generator<BufferGeometry> {
  for (let i = 0; i < 620; i++) {
    const [x, z, size] = [(2 * noise(i, 1) - 1) * 16, (2 * noise(i, 2) - 1) * 12, 0.75 + 0.6 * noise(i, 3)];
    const [beyond, light] = [beyondField(x, z), 0.8 + 0.4 * noise(i, 4)];
    const isAtCamp = Math.abs(z) < 3 && beyond > 0 && beyond < 2.6;
    if (isAtCamp || beyond > 7 || brooks.some((middle) => Math.abs(x - middle / tile) < 1)) continue;
    // Nothing tall stands between the usual camera and the field.
    if (beyond > (z > width ? 4 : 0.9) && i % 3 > 0) {
      yield piece(new CylinderGeometry(0.08, 0.11, 0.5, 5, 1, true), 0x5b4330, x, 0.25, z);
      yield piece(new ConeGeometry(0.6 * size, 1.1 * size, 6, 1, true), 0x2c5c3a, x, 0.35 + 0.55 * size, z, light);
      yield piece(new ConeGeometry(0.42 * size, 0.9 * size, 6, 1, true), 0x38704a, x, 0.35 + 1.1 * size, z, light);
    } else if (beyond > 0.3 && i % 2 > 0) {
      const shape = new IcosahedronGeometry(0.24 * size).rotateY(i).scale(1.2, 0.8, 1);
      yield piece(shape, i % 4 > 1 ? 0x858a8c : 0x3f7341, x, 0.08, z, light);
    } else yield piece(new ConeGeometry(0.05, 0.16, 3, 1, true), i % 5 ? 0x74a356 : 0xe8dc8a, x, 0.07, z);
  }
}

function* camps(): Generator<BufferGeometry> {
  for (const side of sides) {
    const [way, color] = [2 * side - 1, sideColors[side]];
    const x = way * (length + 1);
    for (const z of [-1.2, 1.3]) {
      yield piece(new CylinderGeometry(0.62, 0.7, 0.5, 8, 1, true), 0xcfc6ae, x, 0.25, z);
      yield piece(new ConeGeometry(0.78, 0.65, 8), color, x, 0.82, z, 0.7);
    }
    const crystal = crystals[side];
    yield piece(new CylinderGeometry(0.45, 0.58, 0.14, 7), 0x6d7078, crystal.x / tile, 0.07, crystal.z / tile);
    yield piece(new CylinderGeometry(0.025, 0.025, 1.9, 5), 0x5b4330, way * length, 0.95, -width);
    yield piece(new BoxGeometry(0.7, 0.42, 0.02), color, way * (length - 0.37), 1.65, -width);
  }
}

export class Terrain extends Group {
  readonly #land = new Mesh(
    mergeGeometries([...growth(), ...camps(), ...ground()]),
    new MeshLambertMaterial({ vertexColors: true, flatShading: true }),
  );
  readonly #shards = mergeGeometries(
    [0, 0.55, -0.6].map((lean) =>
      new OctahedronGeometry(lean ? 0.17 : 0.25).scale(1, 2.4, 1).translate(0, 0.45, 0).rotateZ(lean),
    ),
  );
  readonly #glass = new MeshLambertMaterial({ color: manaColor, emissive: 0x3a1d7a, flatShading: true });
  readonly #crystals = crystals.map(({ x, z }) =>
    new Mesh(this.#shards, this.#glass).translateX(x / tile).translateZ(z / tile),
  );

  constructor() {
    super();
    this.scale.setScalar(tileSize);
    this.add(this.#land, ...this.#crystals);
  }

  show(camps: Camp[]): void {
    this.#crystals.forEach((crystal, side) => {
      crystal.visible = camps[side].stock > 0;
      crystal.scale.setScalar(0.4 + (0.75 * camps[side].stock) / crystalStock);
    });
  }

  override dispose(): void {
    for (const part of [this.#land.geometry, this.#land.material, this.#shards, this.#glass]) part.dispose();
  }
}
