// Someone else's model, which was not written with an importer in mind.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';

import { corpusFolder } from '../locations.ts';
import { validatorErrors } from '../oracle/validator.ts';
import { assertStatus, shipshape } from '../program.ts';
import { scratchFolder } from '../run-folder.ts';
import { assertNear, Vehicle } from './vehicle.ts';
import { sharedCache } from './project.ts';

const skip = !existsSync(corpusFolder) && 'skipped, as ../shared/corpus is absent';

it("OpenSCAD's animated arm imports and builds, and its pen goes where $t sends it", { skip }, async () => {
  const [models, out] = [scratchFolder('arm'), scratchFolder('arm-out')];
  assertStatus(
    shipshape('cad', join(import.meta.dirname, 'robot-arm.json'), '-o', models, '--cache', sharedCache()),
    0,
  );
  const model = join(models, 'robot-arm.glb');
  assert.deepEqual(await validatorErrors(model), []);
  assertStatus(shipshape('build', models, '-o', out, '--no-cache'), 0);
  assertStatus(shipshape('verify', models, out, '--deep'), 0);

  const arm = await Vehicle.load(model, join(models, 'robot-arm.unit.json'));
  assert.deepEqual(arm.sidecar.proofs.states.map(({ part }) => part).sort(), ['forearm', 'upper_arm']);
  // The source's position(t) is [-50, 60] at 0, and [0, 90] at 0.25.
  assertNear(arm.ray('nib').origin, [-0.05, -0.005, -0.06], 1e-6);
  arm.pose(Object.fromEntries(arm.sidecar.parts.map(({ name, states }) => [name, states!.quarter])));
  assertNear(arm.ray('nib').origin, [0, -0.005, -0.09], 1e-6);
});
