// Textured machines with UV seams and uneven triangles, whose truth is known face by face.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import sharp from 'sharp';

import { openStudio } from '../browser/studio.ts';
import { validatorErrors } from '../oracle/validator.ts';
import { assertStatus, shipshape } from '../program.ts';
import { scratchFolder } from '../run-folder.ts';
import {
  assertCapsTextured,
  assertClosed,
  assertNamedByConvention,
  assertNamesKept,
  assertOnShafts,
  assertOwners,
  assertShips,
  distanceToLine,
  tilt_deg,
  unsoundEdges,
} from './checks.ts';
import { type Cut, split } from './cut.ts';
import { facesOf, readDocument } from './faces.ts';
import { type Machine, type Recipe, titleOf, writeMachine } from './machine.ts';
import { hingeFlags, partFlags } from './truth.ts';

const aircraft: Recipe = { design: 'aircraft', seed: 4 };
const cart: Recipe = { design: 'solid-cart', seed: 1 };

/** Between them, the aircraft have every count of blades from two to six. */
const spinning: Recipe[] = [
  { design: 'aircraft', seed: 3 },
  aircraft,
  { design: 'aircraft', seed: 5 },
  cart,
  { design: 'spoked-cart', seed: 2 },
  { design: 'aircraft', seed: 6, damaged: true },
  { design: 'spoked-cart', seed: 3, damaged: true },
];

const swinging: Recipe[] = [
  { design: 'catapult', seed: 2 },
  { design: 'hanger-ram', seed: 1 },
  { design: 'rope-ram', seed: 2 },
];

const machines = new Map<string, Promise<Machine>>();

function machineOf(recipe: Recipe): Promise<Machine> {
  const title = titleOf(recipe);
  if (!machines.has(title)) machines.set(title, writeMachine(join(scratchFolder('fused'), `${title}.glb`), recipe));
  return machines.get(title)!;
}

async function assertSound(cut: Cut, { damaged }: Recipe): Promise<void> {
  if (!damaged) assertClosed(cut);
  assertCapsTextured(cut);
  assert.deepEqual(await validatorErrors(cut.path), []);
}

describe('the generator', () => {
  it('makes a valid closed skin whose vertices are split at seams', async () => {
    const { path } = await machineOf(aircraft);
    const faces = facesOf(await readDocument(path));
    const corners = faces.flatMap((face) => face.corners);
    assert.equal(unsoundEdges(faces), 0);
    assert.equal(unsoundEdges(faces.slice(1)), 3, 'a hole would go unseen');
    assert.ok(new Set(corners).size > 1.2 * new Set(corners.map(({ place }) => place)).size);
    assert.deepEqual(await validatorErrors(path), []);
  });
});

describe('split, on generated machines', () => {
  for (const recipe of spinning) {
    it(`frees the parts of ${titleOf(recipe)} from hints`, async () => {
      const { path, spinners, owners } = await machineOf(recipe);
      const cut = await split(path, partFlags(spinners));
      const names = assertOnShafts(cut, spinners);
      assertNamesKept(names);
      assertOwners(cut, owners, names);
      await assertSound(cut, recipe);
      assert.ok(!cut.warnings.includes('hits-hull'), 'a part with room to turn is said to hit the hull');
      assertShips(cut, 'spin');
    });

    it(`finds the parts of ${titleOf(recipe)}, and no other, with --auto`, async () => {
      const { path, spinners, owners } = await machineOf(recipe);
      const cut = await split(path, ['--auto']);
      const names = assertOnShafts(cut, spinners);
      assertNamedByConvention(names);
      assertOwners(cut, owners, names);
      await assertSound(cut, recipe);
      // The same faces were built above, under other names.
      if (recipe === aircraft || recipe === cart) assertShips(cut, 'spin');
    });
  }

  for (const recipe of swinging) {
    it(`hinges ${titleOf(recipe)} on its axle, and takes nothing of the frame`, async () => {
      const { path, hinges, owners } = await machineOf(recipe);
      const [{ name, axle, direction }] = hinges;
      const cut = await split(path, hingeFlags(hinges));
      assert.deepEqual(
        cut.parts.map((part) => part.name),
        [name],
      );
      assert.ok(distanceToLine(cut.parts[0].pivot, axle, direction) < 1e-4, 'the pivot is off the axle');
      assert.ok(tilt_deg(cut.parts[0], direction) < 0.01, 'the axis is not along the axle');
      assertOwners(cut, owners, new Map([[name, name]]));
      await assertSound(cut, recipe);
      assertShips(cut, 'hinge');
    });
  }

  for (const recipe of [aircraft, cart]) {
    it(`refuses hints on the hull of ${titleOf(recipe)}, and writes nothing`, async () => {
      const { path, stillPoints } = await machineOf(recipe);
      const out = scratchFolder('refused');
      for (const [where, hint] of Object.entries(stillPoints)) {
        const name = `rotor_${where}`;
        const outcome = shipshape('split', path, '-o', join(out, 'machine.glb'), ...partFlags([{ name, hint }]));
        assertStatus(outcome, 2);
        assert.ok(outcome.stderr.includes(name), outcome.transcript);
        assert.deepEqual(readdirSync(out), []);
      }
    });
  }

  it('leaves the picture at rest unchanged in Chromium', async (test) => {
    const { path, spinners } = await machineOf(aircraft);
    const cut = await split(path, partFlags(spinners));
    const nodes = (await readDocument(cut.path)).getRoot().listNodes();
    const node = nodes.findIndex((each) => each.getName() === 'rotor_1');
    const turned = { turns: [{ node, axis: [0, 1, 0], angle_rad: 0.4 }] };

    const studio = await openStudio();
    test.after(() => studio.close());
    const size = 384;
    const { pngs, framing } = await studio.shoot({ model: path, poses: [{}], size });
    pngs.push(...(await studio.shoot({ model: cut.path, poses: [{}, turned], size, framing })).pngs);
    const [before, atRest, inMotion] = await Promise.all(
      pngs.map((png) => sharp(Buffer.from(png, 'base64')).removeAlpha().raw().toBuffer()),
    );

    // Rounding in the pivot's transform and its inverse may tip a sample at the edge of a triangle.
    const mostChanged = 30;
    const changedIn = (picture: Buffer) => picture.filter((value, i) => Math.abs(value - before[i]) > 4).length;
    assert.ok(changedIn(atRest) <= mostChanged, `${changedIn(atRest)} channels of pixels have changed`);
    assert.ok(changedIn(inMotion) > 10 * mostChanged, 'a turned rotor would pass');
  });
});
