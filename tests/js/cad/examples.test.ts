import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { Vector3 } from 'three';

import { cadExamplesFolder } from '../locations.ts';
import { distanceBetween, toProbe } from '../oracle/distance.ts';
import { boundsOf } from '../oracle/surface.ts';
import { validatorErrors } from '../oracle/validator.ts';
import { assertStatus, shipshape } from '../program.ts';
import { scratchFolder } from '../run-folder.ts';
import { exampleNames, exampleVehicle, importedExample } from './examples.ts';
import { Obstacle } from './obstacle.ts';
import { assertNear, Vehicle } from './vehicle.ts';
import { sharedCache } from './project.ts';

const expected = {
  truck: {
    kinds: {
      steer_left: 'steer',
      steer_right: 'steer',
      wheel_front_left: 'spin',
      wheel_front_right: 'spin',
      wheel_rear_left: 'spin',
      wheel_rear_right: 'spin',
      turret: 'hinge',
      gun: 'hinge',
    },
    proved: [
      'steer_left left',
      'steer_left right',
      'steer_right left',
      'steer_right right',
      'turret left',
      'gun raised',
    ],
    markers: ['cargo', 'muzzle', 'seat'],
    mounts: ['main'],
  },
  barge: {
    kinds: {
      ramp: 'hinge',
      hatch: 'slide',
      prop_stern: 'spin',
      turret_left: 'hinge',
      turret_right: 'hinge',
      gun_left: 'hinge',
      gun_right: 'hinge',
    },
    proved: [
      'ramp down',
      'hatch open',
      'turret_left abeam',
      'turret_right abeam',
      'gun_left raised',
      'gun_right raised',
    ],
    markers: ['hold', 'muzzle_left', 'muzzle_right', 'ramp_tip'],
    mounts: ['left', 'right'],
  },
};

const sha256Of = (file: string) =>
  createHash('sha256')
    .update(readFileSync(join(cadExamplesFolder, file)))
    .digest('hex');

for (const name of exampleNames) {
  describe(`the imported ${name}`, () => {
    it('is valid glTF, as are its LODs', async () => {
      const { modelPath, built } = await importedExample(name);
      for (const path of [modelPath, ...built.lods.map((lod) => lod.model)]) {
        assert.deepEqual(await validatorErrors(path), []);
      }
    });

    it('passes verify --deep once built', async () => {
      const { sourceFolder, outFolder } = await importedExample(name);
      assertStatus(shipshape('verify', sourceFolder, outFolder, '--deep'), 0);
    });

    it('has the joints, proofs, markers, mounts and role of its manifest', async () => {
      const vehicle = await exampleVehicle(name);
      const { parts, proofs, markers, mounts, roles, sockets } = vehicle.sidecar;
      assert.deepEqual(Object.fromEntries(parts.map((part) => [part.name, part.kind])), expected[name].kinds);
      for (const part of parts)
        assert.equal(vehicle.json.nodes![part.node].mesh, undefined, `${part.name} is not empty`);
      assert.deepEqual(proofs.states.map(({ part, state }) => `${part} ${state}`).sort(), expected[name].proved.sort());
      assert.deepEqual(Object.keys(markers).sort(), expected[name].markers);
      for (const { node, origin, forward } of Object.values(markers)) {
        const ray = vehicle.ray(vehicle.nameOf(node));
        assertNear([...ray.origin, ...ray.direction], [...origin, ...forward], 1e-5);
      }
      assert.deepEqual(Object.keys(mounts).sort(), expected[name].mounts);
      assert.equal(sockets.muzzle.node, mounts[expected[name].mounts[0]].muzzle);
      assert.deepEqual(
        roles.paint.map((index) => vehicle.json.materials![index].name),
        ['body'],
      );
    });

    it('records the hashes of its files', async () => {
      const { provenance } = (await exampleVehicle(name)).sidecar;
      assert.equal(provenance.source, sha256Of(`${name}.scad`));
      assert.deepEqual(provenance.includes, { 'lib/armour.scad': sha256Of('lib/armour.scad') });
      assert.match(provenance.openscad, /^20\d\d\./);
    });

    it('keeps its record, its paint and its UVs through build', async () => {
      const { sidecar } = await exampleVehicle(name);
      const { built } = await importedExample(name);
      for (const { model, tier } of built.lods) {
        const lod = await Vehicle.load(model, built.sidecarPath);
        for (const key of ['parts', 'roles', 'markers', 'mounts', 'physics', 'proofs', 'provenance'] as const) {
          assert.ok(sidecar[key], key);
          assert.deepEqual(lod.sidecar[key], sidecar[key]);
        }
        assert.equal(lod.json.materials![sidecar.roles.paint[0]].name, 'body');
        for (const { attributes } of lod.json.meshes!.flatMap((mesh) => mesh.primitives)) {
          assert.ok('TEXCOORD_0' in attributes, `tier ${tier} has a primitive without UVs`);
        }
      }
    });

    it('comes out the same from the cache, on one thread', async () => {
      const { modelPath } = await importedExample(name);
      const [manifest, again] = [join(cadExamplesFolder, `${name}.json`), scratchFolder('again')];
      assertStatus(shipshape('cad', manifest, '-o', again, '--cache', sharedCache(), '-j', '1'), 0);
      assert.ok(readFileSync(join(again, `${name}.glb`)).equals(readFileSync(modelPath)));
    });
  });
}

describe('the truck', () => {
  it('stands on four wheels that roll forward, and weighs what its record says', async () => {
    const truck = await exampleVehicle('truck');
    for (const [end, z] of [
      ['front', 2.15],
      ['rear', -1.85],
    ] as const) {
      for (const [side, x] of [
        ['left', 0.98],
        ['right', -0.98],
      ] as const) {
        const name = `wheel_${end}_${side}`;
        const { rolls, axis } = truck.joint(name);
        assert.ok(rolls);
        assertNear(truck.ray(name).origin, [x, 0.56, z], 1e-5);
        assertNear(new Vector3().fromArray(axis).transformDirection(truck.node(name).matrixWorld), [1, 0, 0], 1e-5);
        assertNear([boundsOf(truck.surface(name)).min.y], [0], 0.005);
      }
    }
    assert.equal(truck.sidecar.physics.mass, 7500);
  });

  it('steers to either lock without a tyre touching the body', async () => {
    const truck = await exampleVehicle('truck');
    const body = new Obstacle(truck.ownSurface('hull'));
    for (const side of ['left', 'right']) {
      for (const lock of truck.joint(`steer_${side}`).range!) {
        const meshes = truck.pose({ [`steer_${side}`]: lock }).meshes(`wheel_front_${side}`);
        assert.ok(!meshes.some((mesh) => body.touches(mesh)), `${side} at ${lock}°`);
      }
    }
  });

  it('turns its gun left and up for positive values', async () => {
    const truck = await exampleVehicle('truck');
    assertNear(truck.pose({ turret: 90, gun: 30 }).ray('muzzle').direction, [Math.sqrt(0.75), 0.5, 0], 1e-5);
  });

  it('has its cargo marker on the open floor of its bed', async () => {
    const truck = await exampleVehicle('truck');
    const { x, y, z } = truck.ray('cargo').origin;
    const top = new Obstacle(truck.surface());
    assertNear(
      [-1, 0, 1].flatMap((step) => [top.heightAt(x + step, z), top.heightAt(x, z + step)]),
      Array(6).fill(y),
      1e-5,
    );
  });
});

describe('the barge', () => {
  it('can be boarded by its lowered ramp, with no step above 3 cm', async () => {
    const barge = await exampleVehicle('barge');
    barge.pose({ ramp: barge.joint('ramp').states!.down });
    assertNear([boundsOf(barge.surface('ramp')).min.y, boundsOf(barge.ownSurface('hull')).min.y], [0, 0], 1e-4);
    const [tip, hold] = [barge.ray('ramp_tip').origin, barge.ray('hold').origin];
    assertNear([tip.y, tip.z], [0, boundsOf(barge.surface()).max.z], 0.02);
    const top = new Obstacle(barge.surface());
    for (const x of [-1.45, 0, 1.45]) {
      let height = 0;
      for (let z = tip.z + 0.1; z > hold.z; z -= 0.005) {
        const next = top.heightAt(x, z);
        assert.ok(Math.abs(next - height) <= 0.03, `a step of ${next - height} m at x = ${x}, z = ${z}`);
        height = next;
      }
      assertNear([height, hold.y], [0.4, 0.4], 1e-5);
    }
  });

  it('uncovers its hatchway by sliding the hatch aft', async () => {
    const barge = await exampleVehicle('barge');
    const { x, z } = boundsOf(barge.surface('hatch')).getCenter(new Vector3());
    barge.pose({ hatch: barge.joint('hatch').states!.open });
    assertNear([boundsOf(barge.surface('hatch')).getCenter(new Vector3()).z], [z - 0.75], 1e-5);
    assertNear([new Obstacle(barge.surface()).heightAt(x, z)], [1.3], 1e-5);
  });

  it('has turrets that mirror each other in shape and in motion', async () => {
    const barge = await exampleVehicle('barge');
    barge.pose({ turret_left: 90, turret_right: 90, gun_left: 30, gun_right: 30 });
    assertNear(barge.ray('muzzle_left').direction, [Math.sqrt(0.75), 0.5, 0], 1e-5);
    assertNear(barge.ray('muzzle_right').direction, [-Math.sqrt(0.75), 0.5, 0], 1e-5);
    const mirrored = barge.surface('turret_right').map((triangle) => triangle.clone());
    for (const { a, b, c } of mirrored) for (const corner of [a, b, c]) corner.x *= -1;
    assert.ok(distanceBetween(toProbe(barge.surface('turret_left')), toProbe(mirrored)) < 1e-4);
  });
});
