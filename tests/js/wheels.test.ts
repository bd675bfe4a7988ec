// Wheels that their authors placed correctly must pass the fit.
import assert from 'node:assert/strict';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { corpusFolder } from './locations.ts';
import { assertStatus, shipshape } from './program.ts';
import type { Sidecar } from './release.ts';
import { scratchFolder } from './run-folder.ts';

const wheelCounts = { Kenney_truck: 4, Kenney_motorcycle: 2, KayKit_car_police: 4, CesiumMilkTruck: 2 };

/** A clip turns these about their own Y, and `inspect` offers no setting for a node that a clip animates. */
const axle = { kind: 'spin', axis: 'Y', rolls: true };
const declaredParts: Record<string, object | undefined> = { CesiumMilkTruck: { Wheels: axle, 'Wheels.001': axle } };

/** The `parts` settings that `inspect` offers to paste. */
function offeredParts(model: string): object {
  const offers = shipshape('inspect', model).stdout.matchAll(/add to shipshape\.json: "parts": (.*)/g);
  return Object.fromEntries([...offers].flatMap(([, json]) => Object.entries(JSON.parse(json) as object)));
}

describe('verify', { skip: !existsSync(corpusFolder) && 'skipped, as ../shared/corpus is absent' }, () => {
  for (const [name, count] of Object.entries(wheelCounts)) {
    it(`passes the ${count} wheels of ${name}`, () => {
      const [sources, out] = ['wheels', 'out'].map(scratchFolder);
      const model = join(sources, `${name}.glb`);
      copyFileSync(join(corpusFolder, 'machines', `${name}.glb`), model);
      writeFileSync(
        join(sources, 'shipshape.json'),
        JSON.stringify({ parts: declaredParts[name] ?? offeredParts(model) }),
      );
      const { parts } = JSON.parse(shipshape('inspect', model, '--json').stdout) as Sidecar;
      assert.equal(parts.filter(({ kind }) => kind === 'spin').length, count);

      assertStatus(shipshape('build', sources, '-o', out, '--tiers', '128', '--textures', 'keep', '--no-cache'), 0);
      const outcome = shipshape('verify', sources, out);
      assertStatus(outcome, 0);
      assert.doesNotMatch(outcome.stderr, /no clear axis/);
    });
  }
});
