import { describe, it } from 'node:test';

import { Matrix3, Vector3 } from 'three';

import { boundsOf } from '../oracle/surface.ts';
import { times } from '../scenes/dice.ts';
import { assertNear, type Vehicle } from './vehicle.ts';
import { importSolid, CadProject } from './project.ts';

/** Its moments are about its own centre, along glTF's axes. */
interface Body {
  kg: number;
  center_m: Vector3;
  moments: number[];
}

/** Between two corners in glTF's space. A negative density takes material away. */
function box(from_m: Vector3, to_m: Vector3, density: number): Body {
  const { x, y, z } = to_m.clone().sub(from_m);
  const kg = Math.abs(x * y * z) * density;
  const moments = [y * y + z * z, x * x + z * z, x * x + y * y].map((squares) => (kg * squares) / 12);
  return { kg, center_m: from_m.clone().lerp(to_m, 0.5), moments };
}

/** Sums the bodies by the parallel axis theorem. */
function assertMassOf({ sidecar: { physics } }: Vehicle, bodies: Body[]): void {
  const kg = bodies.reduce((sum, body) => sum + body.kg, 0);
  const center_m = bodies.reduce((sum, body) => sum.addScaledVector(body.center_m, body.kg / kg), new Vector3());
  const inertia = times(9, (i) => {
    const [row, column] = [Math.floor(i / 3), i % 3];
    return bodies.reduce((sum, body) => {
      const arm = body.center_m.clone().sub(center_m);
      const diagonal = row === column ? body.moments[row] + body.kg * arm.lengthSq() : 0;
      return sum + diagonal - body.kg * arm.getComponent(row) * arm.getComponent(column);
    }, 0);
  });
  const largest = Math.max(...inertia);
  assertNear([physics.mass], [kg], 1e-5 * kg);
  assertNear(physics.center, center_m, 1e-5 * Math.sqrt(largest / kg));
  assertNear(physics.inertia, inertia, 1e-5 * largest);
}

/** With the default axes, in metres. */
const at = (x: number, y: number, z: number) => new Vector3(x, z, -y);

describe('mass, centre and inertia', () => {
  const frames = [
    { units: 'm', unit_m: 1, up: '+Z', forward: '-Y', rows: [1, 0, 0, 0, 0, 1, 0, -1, 0] },
    { units: 'mm', unit_m: 0.001, up: '+Z', forward: '+X', rows: [0, 1, 0, 0, 0, 1, 1, 0, 0] },
    { units: 'cm', unit_m: 0.01, up: '+Y', forward: '+Z', rows: [1, 0, 0, 0, 1, 0, 0, 0, 1] },
    { units: 'in', unit_m: 0.0254, up: '-X', forward: '+Y', rows: [0, 0, -1, -1, 0, 0, 0, 1, 0] },
    { units: 'ft', unit_m: 0.3048, up: '-Z', forward: '-X', rows: [0, 1, 0, 0, 0, -1, -1, 0, 0] },
  ];
  for (const { unit_m, rows, ...frame } of frames) {
    const toGltf = new Matrix3().fromArray(rows).transpose().multiplyScalar(unit_m);
    const point = (x: number, y: number, z: number) => new Vector3(x, y, z).applyMatrix3(toGltf);

    it(`of two boxes of two densities, in ${frame.units} with ${frame.up} up and ${frame.forward} forward`, async () => {
      const vehicle = await new CadProject('cube([20, 30, 50]);\ntranslate([40, 50, 70]) cube([10, 20, 40]);', {
        ...frame,
        colors: { wood: { color: '#806040', density: 600 } },
        parts: [
          { name: 'wood', call: 'cube([20, 30, 50])', color: 'wood' },
          { name: 'steel', call: 'cube([10, 20, 40])', place: 'translate([40, 50, 70])', color: 'wood', density: 7800 },
        ],
      }).imported();
      assertMassOf(vehicle, [
        box(point(0, 0, 0), point(20, 30, 50), 600),
        box(point(40, 50, 70), point(50, 70, 110), 7800),
      ]);
      const { min, max } = boundsOf(vehicle.surface());
      const far = point(50, 70, 110);
      assertNear([...min, ...max], [...new Vector3().min(far), ...new Vector3().max(far)], 1e-4 * unit_m);
    });
  }

  it('of a box, as dense as water unless told', async () => {
    assertMassOf(await importSolid('cube([2, 3, 5])'), [box(at(0, 0, 0), at(2, 3, 5), 1000)]);
  });

  it('of a prism of seven sides', async () => {
    const [sides, radius, height, density] = [7, 2, 3, 2700];
    const turn = (2 * Math.PI) / sides;
    const kg = (density * height * sides * radius ** 2 * Math.sin(turn)) / 2;
    const polar = (kg * radius ** 2 * (2 + Math.cos(turn))) / 6;
    const across = polar / 2 + (kg * height ** 2) / 12;
    const prism = await importSolid(`cylinder(r = ${radius}, h = ${height}, $fn = ${sides})`, { mass: { density } });
    assertMassOf(prism, [{ kg, center_m: at(0, 0, height / 2), moments: [across, polar, across] }]);
  });

  it('of a box with a closed hollow', async () => {
    const hollow = await importSolid('difference() { cube([4, 5, 6]); translate([1, 1, 1]) cube([1, 2, 4]); }');
    assertMassOf(hollow, [box(at(0, 0, 0), at(4, 5, 6), 1000), box(at(1, 1, 1), at(2, 3, 5), -1000)]);
  });

  it('of a box and its mirror image', async () => {
    const place = 'translate([-1, 2, 3]) mirror([1, 0, 0])';
    const pair = await new CadProject(`cube([2, 3, 5]);\n${place} cube([2, 3, 5]);`, {
      parts: [
        { name: 'plain', call: 'cube([2, 3, 5])' },
        { name: 'image', call: 'cube([2, 3, 5])', place },
      ],
    }).imported();
    assertMassOf(pair, [box(at(0, 0, 0), at(2, 3, 5), 1000), box(at(-1, 2, 3), at(-3, 5, 8), 1000)]);
  });

  it('are scaled to the kilograms of a record', async () => {
    assertMassOf(await importSolid('cube([2, 3, 5])', { mass: { kg: 90 } }), [box(at(0, 0, 0), at(2, 3, 5), 3)]);
  });

  it("are those of a full record, in glTF's axes", async () => {
    const mass = { kg: 90, center: [100, 200, 300], inertia: [40, 50, 60] };
    const vehicle = await importSolid('cube([2, 3, 5])', { units: 'cm', mass });
    assertMassOf(vehicle, [{ kg: 90, center_m: at(1, 2, 3), moments: [40, 60, 50] }]);
  });
});
