import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { type BufferAttribute, type Mesh, Triangle, Vector2, Vector3 } from 'three';

import { times } from '../scenes/dice.ts';
import { exampleNames, exampleVehicle } from './examples.ts';
import { assertNear } from './vehicle.ts';
import { importSolid, CadProject } from './project.ts';

/** In model space. */
function facesOf({ geometry, matrixWorld }: Mesh) {
  const { position, normal, uv } = geometry.attributes as Record<string, BufferAttribute>;
  const index = geometry.getIndex()!;
  return times(index.count / 3, (face) => {
    const corners = times(3, (i) => index.getX(3 * face + i));
    const points = corners.map((i) => new Vector3().fromBufferAttribute(position, i).applyMatrix4(matrixWorld));
    return {
      points,
      triangle: new Triangle(...points),
      normals: corners.map((i) => new Vector3().fromBufferAttribute(normal, i).transformDirection(matrixWorld)),
      uvs: corners.map((i) => new Vector2().fromBufferAttribute(uv, i)),
    };
  });
}

/** Negative if the faces are turned inward. */
const volumeOf = (surface: Triangle[]) => surface.reduce((sum, { a, b, c }) => sum + a.dot(b.clone().cross(c)) / 6, 0);

describe('faces point outward', () => {
  const corners = '[[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]]';
  const windings = {
    'that is the right way out': '[[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]',
    'that is inside out': '[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]',
    'with one face reversed': '[[0, 2, 1], [0, 3, 1], [0, 2, 3], [1, 3, 2]]',
  };
  for (const [title, faces] of Object.entries(windings)) {
    it(`on a polyhedron ${title}`, async () => {
      const vehicle = await importSolid(`translate([1, 1, 1]) polyhedron(${corners}, ${faces})`);
      assertNear([volumeOf(vehicle.surface()), vehicle.sidecar.physics.mass / 1000], [1, 1], 1e-5);
      for (const { triangle, normals } of vehicle.meshes().flatMap(facesOf)) {
        for (const normal of normals) assertNear(normal, triangle.getNormal(new Vector3()), 1e-4);
      }
    });
  }

  it('on a mirrored part', async () => {
    const parts = [{ name: 'image', call: 'cube([1, 2, 3])', place: 'mirror([1, 1, 0])' }];
    const vehicle = await new CadProject('mirror([1, 1, 0]) cube([1, 2, 3]);', { parts }).imported();
    assertNear([volumeOf(vehicle.surface())], [6], 1e-5);
  });
});

describe('an edge', () => {
  async function wallsOfPrism(sides: number) {
    const faces = (await importSolid(`cylinder(r = 1, h = 1, $fn = ${sides})`)).meshes().flatMap(facesOf);
    const walls = faces.filter(({ triangle }) => Math.abs(triangle.getNormal(new Vector3()).y) < 0.5);
    assert.equal(walls.length, 2 * sides);
    return walls;
  }

  it('of 32.7° is hard', async () => {
    for (const { triangle, normals } of await wallsOfPrism(11)) {
      for (const normal of normals) assertNear(normal, triangle.getNormal(new Vector3()), 1e-3);
    }
  });

  it('of 27.7° is smooth', async () => {
    for (const { points, normals } of await wallsOfPrism(13)) {
      normals.forEach((normal, i) => assertNear(normal, points[i].clone().setY(0), 1e-3));
    }
  });
});

describe('UVs are metres in the space of the vehicle', () => {
  const coordinates = ['x', 'y', 'z'] as const;

  for (const name of exampleNames) {
    it(`by one projection for each side of the ${name}`, async () => {
      const vehicle = await exampleVehicle(name);
      /** For each side and each of u and v, the signed coordinates that have matched on every face so far. */
      const matching = new Map<string, Vector3[]>();
      const signed = coordinates.flatMap((axis) =>
        [1, -1].map((sign) => Object.assign(new Vector3(), { [axis]: sign })),
      );
      for (const { triangle, points, uvs } of vehicle.meshes().flatMap(facesOf)) {
        const normal = triangle.getNormal(new Vector3());
        const side = signed.find((direction) => direction.dot(normal) > 0.75);
        if (!side || triangle.getArea() < 1e-6) continue;
        for (const k of [0, 1]) {
          const key = `${'uv'[k]} on side ${side.toArray().join(', ')}`;
          const matches = (direction: Vector3) =>
            direction.dot(side) === 0 &&
            points.every((point, i) => Math.abs(point.dot(direction) - uvs[i].getComponent(k)) < 1e-4);
          matching.set(key, (matching.get(key) ?? signed).filter(matches));
          assert.ok(matching.get(key)!.length > 0, `${key} breaks at ${points[0].toArray().join(', ')}`);
        }
      }
      for (const side of signed) {
        const [u, v] = ['u', 'v'].map((k) => matching.get(`${k} on side ${side.toArray().join(', ')}`)![0]);
        assertNear([u.dot(v)], [0], 0);
      }
    });
  }
});
