import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { boundsOf } from '../oracle/surface.ts';
import { assertStatus } from '../program.ts';
import { scratchFolder } from '../run-folder.ts';
import { cart, cartSource, cartWith } from './cart.ts';
import { assertNear } from './vehicle.ts';
import { CadProject } from './project.ts';

const written = ({ modelPath, sidecarPath }: CadProject) =>
  Buffer.concat([readFileSync(modelPath), readFileSync(sidecarPath)]);

it('equal inputs give equal bytes, in any folder, on one thread or two, cached or not', () => {
  // OpenSCAD writes the faces of a union like this in another order each time.
  const studs = 'for (x = [-300 : 200 : 300]) translate([x, 0, -40]) rotate(x) cylinder(r = 70, h = 60, $fn = 7)';
  const source = `${cartSource}module studded() { body(); ${studs}; }\nstudded();`;
  const manifest = { ...cart, parts: cart.parts.with(0, { name: 'body', call: 'studded()' }) };
  const cache = ['--cache', join(scratchFolder('cache'), 'cad')];
  const runs = [
    ['--no-cache', '-j', '1'],
    ['--no-cache', '-j', '2'],
    [...cache, '-j', '2'],
    [...cache, '-j', '1'],
  ];
  const [first, ...others] = runs.map((flags) => {
    const cadProject = new CadProject(source, manifest);
    assertStatus(cadProject.run(...flags), 0);
    return written(cadProject);
  });
  assert.deepEqual(
    others.map((bytes) => bytes.equals(first)),
    [true, true, true],
  );
});

it('a change to an included file is not hidden by the cache', async () => {
  const cadProject = new CadProject('include <lib/size.scad>\ncube(side);', {
    includes: ['lib'],
    parts: [{ name: 'box', call: 'cube(side)' }],
  });
  for (const side of [1, 2]) {
    cadProject.write('lib/size.scad', `side = ${side};`);
    assertNear([boundsOf((await cadProject.imported()).surface()).max.y], [side], 1e-6);
  }
});

describe('--check', () => {
  /** Imports the cart, changes its inputs, and returns what the check says. */
  function checkAfter(status: number, change: (cadProject: CadProject) => void): string {
    const cadProject = new CadProject(cartSource, cart);
    assertStatus(cadProject.run(), 0);
    const before = written(cadProject);
    change(cadProject);
    const outcome = cadProject.run('--check');
    assertStatus(outcome, status);
    assert.ok(written(cadProject).equals(before));
    return (outcome.stdout + outcome.stderr).replaceAll(cadProject.folder, '');
  }

  it("passes when only the manifest's layout has changed", () => {
    checkAfter(0, (cadProject) => {
      cadProject.write(
        'model.json',
        JSON.stringify(JSON.parse(readFileSync(cadProject.manifestPath, 'utf8')), null, 4),
      );
    });
  });

  it('names a changed joint, and no other part', () => {
    const message = checkAfter(1, (cadProject) => cadProject.writeManifest(cartWith({ range: [0, 80] })));
    assert.match(message, /lid.*(joint|range)|(joint|range).*lid/);
    assert.doesNotMatch(message, /lamp/);
  });

  it('names a changed part, and no other', () => {
    const message = checkAfter(1, (cadProject) => cadProject.write('model.scad', cartSource.replace('= 150', '= 160')));
    assert.match(message, /lamp/);
    assert.doesNotMatch(message, /\blid\b/);
  });

  it('names a changed source that draws the same', () => {
    const message = checkAfter(1, (cadProject) => cadProject.write('model.scad', `// A remark.\n${cartSource}`));
    assert.match(message, /source|model\.scad/);
    assert.doesNotMatch(message, /lamp|\blid\b/);
  });

  it('fails when nothing has been imported', () => {
    const cadProject = new CadProject(cartSource, cart);
    assert.match(cadProject.refusal(1, cadProject.run('--check')), /model\.glb/);
  });
});
