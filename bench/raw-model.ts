// A model like an image-to-3D service's download: one dense, lumpy shell, cut into hundreds of UV islands, with
// colour, roughness and normal maps baked across them.
import { Document } from '@gltf-transform/core';
import sharp, { type Sharp } from 'sharp';
import { BufferAttribute, BufferGeometry } from 'three';

import { accessor } from '../tests/js/scenes/accessor.ts';
import { fractal, scatter } from './noise.ts';

export interface RawSize {
  triangles: number;
  /** Of each texture, in pixels. */
  side: number;
}

/** The shell is a swollen cube. Each face is cut into this many islands each way. */
const islandsAcross = 8;
const islandCount = 6 * islandsAcross ** 2;
const cellsAcross = Math.ceil(Math.sqrt(islandCount));
/** How far an island's ragged edge may pass its square, as a share of that square's side. */
const margin = 0.2;

/** The unit vector through a place on the cube. `s` and `t` run from 0 to 1 across the face. */
function direction(face: number, s: number, t: number): number[] {
  const [axis, sign] = [face >> 1, face & 1 ? -1 : 1];
  const point = [0, 0, 0];
  point[axis] = sign;
  point[(axis + 1) % 3] = sign * (2 * s - 1);
  point[(axis + 2) % 3] = 2 * t - 1;
  const length = Math.sqrt(point[0] ** 2 + point[1] ** 2 + point[2] ** 2);
  return [point[0] / length, point[1] / length, point[2] / length];
}

/** In metres, with the lowest point near the ground. */
function surfacePoint(toward: number[]): number[] {
  const limbs = Math.max(0, fractal(toward, 2, 1, 1)) ** 2;
  const creases = Math.abs(fractal(toward, 4, 1, 1));
  const radius = 0.5 + 0.6 * limbs + 0.05 * creases + 0.02 * fractal(toward, 9, 3, 0.25);
  return [0.7 * radius * toward[0], 0.8 + 1.2 * radius * toward[1], 0.6 * radius * toward[2]];
}

interface Corner {
  /** Shared by the copies of this corner in other islands. */
  point: number;
  s: number;
  t: number;
}

/** A grid of `steps` squares each way on each face, its corners jittered as a remesher's are. */
function lattice(steps: number): { points: number[]; cornerAt: (face: number, i: number, j: number) => Corner } {
  const points: number[] = [];
  const known = new Map<string, number>();
  function cornerAt(face: number, i: number, j: number): Corner {
    const onEdge = i % steps === 0 || j % steps === 0;
    const [s, t] = [i, j].map((at, k) => (at + (onEdge ? 0 : 0.22 * scatter(i, j, 2 * face + k))) / steps);
    const toward = direction(face, s, t);
    const name = onEdge ? toward.map((value) => Math.round(value * 1e5)).join() : `${face}:${i}:${j}`;
    if (!known.has(name)) {
      known.set(name, known.size);
      points.push(...surfacePoint(toward));
    }
    return { point: known.get(name)!, s, t };
  }
  return { points, cornerAt };
}

interface Island {
  face: number;
  column: number;
  row: number;
}

/** Neighbours in the atlas are strangers on the surface. The stride shares no factor with the count. */
function islandInCell(cell: number): Island {
  const serial = (cell * 149) % islandCount;
  return {
    face: Math.floor(serial / islandsAcross ** 2),
    column: serial % islandsAcross,
    row: Math.floor(serial / islandsAcross) % islandsAcross,
  };
}

function holds({ face, column, row }: Island, s: number, t: number): boolean {
  const toward = direction(face, s, t);
  const nearest = (at: number, frequency: number): number =>
    Math.min(
      Math.max(Math.floor(at * islandsAcross + 0.5 * margin * fractal(toward, frequency, 1, 1)), 0),
      islandsAcross - 1,
    );
  return nearest(s, 13) === column && nearest(t, 14) === row;
}

function smoothNormals(points: number[], indices: number[]): ArrayLike<number> {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(Float32Array.from(points), 3));
  geometry.setIndex(indices).computeVertexNormals();
  return geometry.getAttribute('normal').array;
}

function shell(triangles: number): Record<'positions' | 'normals' | 'uvs' | 'indices', number[]> {
  const steps = Math.round(Math.sqrt(triangles / 12));
  const { points, cornerAt } = lattice(steps);
  const pointOf: number[] = [];
  const uvs: number[] = [];
  const indices: number[] = [];
  for (let cell = 0; cell < islandCount; cell++) {
    const island = islandInCell(cell);
    const vertices = new Map<number, number>();
    const vertexAt = (i: number, j: number): number => {
      const { point, s, t } = cornerAt(island.face, i, j);
      if (!vertices.has(point)) {
        vertices.set(point, pointOf.push(point) - 1);
        const inCell = (at: number, first: number): number => (at * islandsAcross - first + margin) / (1 + 2 * margin);
        uvs.push(((cell % cellsAcross) + inCell(s, island.column)) / cellsAcross);
        uvs.push((Math.floor(cell / cellsAcross) + inCell(t, island.row)) / cellsAcross);
      }
      return vertices.get(point)!;
    };
    const from = (first: number): number => Math.max(0, Math.floor(((first - margin) * steps) / islandsAcross));
    const to = (first: number): number => Math.min(steps, Math.ceil(((first + 1 + margin) * steps) / islandsAcross));
    for (let j = from(island.row); j < to(island.row); j++) {
      for (let i = from(island.column); i < to(island.column); i++) {
        if (!holds(island, (i + 0.5) / steps, (j + 0.5) / steps)) continue;
        const [a, b, c, d] = [vertexAt(i, j), vertexAt(i + 1, j), vertexAt(i + 1, j + 1), vertexAt(i, j + 1)];
        indices.push(...(scatter(i, j, -island.face) < 0 ? [a, b, c, a, c, d] : [a, b, d, b, c, d]));
      }
    }
  }
  const welded = indices.map((vertex) => pointOf[vertex]);
  const spread = (values: ArrayLike<number>): number[] =>
    pointOf.flatMap((point) => [0, 1, 2].map((k) => values[3 * point + k]));
  return { positions: spread(points), normals: spread(smoothNormals(points, welded)), uvs, indices };
}

const paints = [
  [112, 78, 52],
  [150, 152, 158],
  [74, 92, 60],
  [156, 62, 48],
];

/** Patches of paint with hard edges, under shading and grain at every scale down to a texel or two. */
function bakeMaps(side: number): Record<'colour' | 'surface' | 'normal', Sharp> {
  const [colour, surface, normal] = [0, 1, 2].map(() => new Uint8ClampedArray(side * side * 3));
  const heights = new Float32Array(side * side);
  const islands = Array.from({ length: cellsAcross ** 2 }, (_, cell) => islandInCell(cell));
  const onFace = (at: number, first: number): number => ((at % 1) * (1 + 2 * margin) - margin + first) / islandsAcross;
  for (let texel = 0; texel < side * side; texel++) {
    const u = (((texel % side) + 0.5) * cellsAcross) / side;
    const v = ((Math.floor(texel / side) + 0.5) * cellsAcross) / side;
    const { face, column, row } = islands[Math.floor(v) * cellsAcross + Math.floor(u)];
    const toward = direction(face, onFace(u, column), onFace(v, row));
    const grain = fractal(toward, 20, 3, 0.55);
    const patch = fractal(toward, 3, 2, 0.4);
    const paint = Math.floor(8 + 3 * patch + 0.1 * grain) % paints.length;
    for (let k = 0; k < 3; k++) colour[3 * texel + k] = paints[paint][k] * (1 + 0.2 * grain) + 12 * (k - 1) * patch;
    surface[3 * texel] = 255;
    surface[3 * texel + 1] = 110 + 25 * paint + 30 * grain;
    surface[3 * texel + 2] = paint === 1 ? 230 - 20 * grain : 0;
    heights[texel] = grain;
  }
  const steepness = side / 4096;
  for (let texel = 0; texel < side * side; texel++) {
    const x = steepness * (heights[texel] - heights[(texel + 1) % heights.length]);
    const y = steepness * (heights[(texel + side) % heights.length] - heights[texel]);
    const scale = 127.5 / Math.sqrt(x * x + y * y + 1);
    normal[3 * texel] = 127.5 + scale * x;
    normal[3 * texel + 1] = 127.5 + scale * y;
    normal[3 * texel + 2] = 127.5 + scale;
  }
  const image = (texels: Uint8ClampedArray): Sharp =>
    sharp(texels, { raw: { width: side, height: side, channels: 3 } });
  return { colour: image(colour), surface: image(surface), normal: image(normal) };
}

export async function rawModel({ triangles, side }: RawSize): Promise<Document> {
  const document = new Document();
  document.createBuffer();
  const maps = bakeMaps(side);
  const texture = (name: string, type: string, bytes: Uint8Array) =>
    document.createTexture(name).setMimeType(type).setImage(bytes);
  const material = document
    .createMaterial('baked')
    .setBaseColorTexture(texture('colour', 'image/jpeg', await maps.colour.jpeg({ quality: 95 }).toBuffer()))
    .setMetallicRoughnessTexture(texture('surface', 'image/png', await maps.surface.png().toBuffer()))
    .setNormalTexture(texture('normal', 'image/png', await maps.normal.png().toBuffer()));
  const { positions, normals, uvs, indices } = shell(triangles);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor(document, 'VEC3', positions))
    .setAttribute('NORMAL', accessor(document, 'VEC3', normals))
    .setAttribute('TEXCOORD_0', accessor(document, 'VEC2', uvs))
    .setIndices(accessor(document, 'SCALAR', Uint32Array.from(indices)))
    .setMaterial(material);
  const node = document.createNode('model').setMesh(document.createMesh('model').addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  return document;
}
