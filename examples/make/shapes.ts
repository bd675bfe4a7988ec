// Smooth shapes, and their way into a glTF document.
import type { Document, Material, Primitive, TypedArray } from '@gltf-transform/core';
import {
  type BufferGeometry,
  CatmullRomCurve3,
  LatheGeometry,
  SphereGeometry,
  SplineCurve,
  Triangle,
  TubeGeometry,
  Vector2,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

export type Point = [x: number, y: number, z: number];

/** Revolves a curve through `profile`, which runs upwards, about Y. */
export function revolve(profile: [radius: number, y: number][], rings: number, sides: number): BufferGeometry {
  const points = new SplineCurve(profile.map((point) => new Vector2(...point))).getSpacedPoints(rings);
  return new LatheGeometry(points, sides);
}

export function ellipsoid(radii: Point, centre: Point, sides = 16): BufferGeometry {
  return new SphereGeometry(1, sides, Math.ceil(sides * 0.6)).scale(...radii).translate(...centre);
}

/** A tube through `path`, with round ends. */
export function pipe(path: Point[], radius: number, rings: number): BufferGeometry {
  const curve = new CatmullRomCurve3(path.map((point) => new Vector3(...point)));
  const caps = [path[0], path[path.length - 1]].map((end) => ellipsoid([radius, radius, radius], end, 8));
  return mergeGeometries([new TubeGeometry(curve, rings, radius, 8), ...caps]);
}

/** Leaves out the slivers that revolving makes at the poles. */
function trianglesWithArea(shape: BufferGeometry): Uint16Array<ArrayBuffer> {
  const corners = shape.getIndex()!.array;
  const kept: number[] = [];
  const triangle = new Triangle();
  for (let i = 0; i < corners.length; i += 3) {
    const [a, b, c] = corners.subarray(i, i + 3);
    if (triangle.setFromAttributeAndIndices(shape.getAttribute('position'), a, b, c).getArea() > 1e-9)
      kept.push(a, b, c);
  }
  return Uint16Array.from(kept);
}

const semantics = [
  ['position', 'POSITION', 'VEC3'],
  ['normal', 'NORMAL', 'VEC3'],
  ['uv', 'TEXCOORD_0', 'VEC2'],
  ['skinIndex', 'JOINTS_0', 'VEC4'],
  ['skinWeight', 'WEIGHTS_0', 'VEC4'],
] as const;

export function toPrimitive(document: Document, shapes: BufferGeometry[], material: Material): Primitive {
  const merged = mergeGeometries(shapes);
  merged.normalizeNormals();
  const buffer = document.getRoot().listBuffers()[0];
  const accessor = (array: TypedArray) => document.createAccessor().setBuffer(buffer).setArray(array);
  const primitive = document
    .createPrimitive()
    .setMaterial(material)
    .setIndices(accessor(trianglesWithArea(merged)));
  for (const [name, semantic, type] of semantics) {
    if (!merged.hasAttribute(name)) continue;
    primitive.setAttribute(semantic, accessor(merged.getAttribute(name).array as TypedArray).setType(type));
  }
  return primitive;
}
