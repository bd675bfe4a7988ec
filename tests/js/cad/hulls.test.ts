import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { Box3, Vector3 } from 'three';
import { ConvexHull } from 'three/addons/math/ConvexHull.js';

import { toProbe } from '../oracle/distance.ts';
import { diagonalOf } from '../oracle/surface.ts';
import { dice, times } from '../scenes/dice.ts';
import { exampleVehicle } from './examples.ts';
import type { Vehicle } from './vehicle.ts';
import { importSolid, CadProject } from './project.ts';

/** The depth of hollow that a hull may span, as a share of its part's size. */
const smoothing = 0.02;

/** In model space: those of one part, or all. */
function hullsOf(vehicle: Vehicle, part?: string): ConvexHull[] {
  return vehicle.sidecar.physics.hulls
    .filter(({ node }) => !part || vehicle.nameOf(node) === part)
    .map(({ node, points }) => {
      const count = points.length / 3;
      assert.ok(count >= 4 && count <= 256, `a hull of ${vehicle.nameOf(node)} has ${count} points`);
      const corners = times(count, (i) => new Vector3().fromArray(points, 3 * i));
      return new ConvexHull().setFromPoints(corners.map((corner) => vehicle.rig.nodes[node].localToWorld(corner)));
    });
}

const holds = (hulls: ConvexHull[], point: Vector3, slack_m = 0) =>
  hulls.some(({ faces }) => faces.every((face) => face.normal.dot(point) - face.constant <= slack_m));

function pointsIn({ min, max }: Box3): Vector3[] {
  const { triple } = dice(1);
  return times(2000, () => new Vector3(...triple(0, 1)).multiply(max.clone().sub(min)).add(min));
}

const box = (min: number[], max: number[]) => new Box3(new Vector3().fromArray(min), new Vector3().fromArray(max));

function assertCovered(vehicle: Vehicle, part: string, slack_m: number): void {
  const hulls = hullsOf(vehicle, part);
  const stray = toProbe(vehicle.ownSurface(part)).samples.find((point) => !holds(hulls, point, slack_m));
  assert.equal(stray, undefined, `${part} is outside its hulls at ${stray?.toArray().join(', ')}`);
}

describe('convex hulls', () => {
  it('cover the truck, with one for each wheel and none for its glass', async () => {
    const truck = await exampleVehicle('truck');
    for (const part of ['hull', 'chassis', 'wheel_front_right', 'turret', 'gun']) assertCovered(truck, part, 0.002);
    assert.equal(hullsOf(truck, 'wheel_rear_left').length, 1);
    assert.equal(hullsOf(truck, 'glass').length, 0);
    assert.ok(hullsOf(truck, 'hull').length <= 32);
  });

  it('cover the barge, and fill the solid under its hold and its deck', async () => {
    const barge = await exampleVehicle('barge');
    for (const part of ['hull', 'ramp', 'hatch', 'prop_stern', 'turret_right', 'gun_right'])
      assertCovered(barge, part, 0.002);
    const hulls = hullsOf(barge, 'hull');
    const solid = [box([-1.5, 0, -3.5], [1.5, 0.4, 4]), box([-1.5, 1, -5.8], [1.5, 1.9, -3.2])].flatMap(pointsIn);
    assert.equal(
      solid.find((point) => !holds(hulls, point, 1e-4)),
      undefined,
    );
  });

  it("leave the truck's bed empty", async () => {
    const truck = await exampleVehicle('truck');
    const bed = box([-1.09, 1.3, -3.12], [1.09, 3, -0.93]).expandByScalar(
      -smoothing * diagonalOf(truck.ownSurface('hull')),
    );
    const hulls = hullsOf(truck);
    assert.equal(
      pointsIn(bed).find((point) => holds(hulls, point)),
      undefined,
    );
  });

  it("leave the barge's hold empty", async () => {
    const barge = await exampleVehicle('barge');
    const hold = box([-1.6, 0.4, -2.1], [1.6, 3, 5.6]).expandByScalar(
      -smoothing * diagonalOf(barge.ownSurface('hull')),
    );
    const hulls = hullsOf(barge);
    assert.equal(
      pointsIn(hold).find((point) => holds(hulls, point)),
      undefined,
    );
  });

  it('stay within 256 points on a ball of many more', async () => {
    const ball = await importSolid('sphere(1, $fn = 48)');
    assert.equal(hullsOf(ball).length, 1);
    assertCovered(ball, 'solid', smoothing * diagonalOf(ball.surface()));
  });

  it('are no more than a part allows, and still cover it', async () => {
    const source = 'module cup() difference() { cube(3); translate([1, 1, 1]) cube([1, 1, 3]); }\ncup();';
    const cup = await new CadProject(source, { parts: [{ name: 'cup', call: 'cup()', hulls: 2 }] }).imported();
    assert.ok(hullsOf(cup).length <= 2);
    assertCovered(cup, 'cup', 1e-4);
  });
});
