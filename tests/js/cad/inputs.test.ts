import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it, type TestContext } from 'node:test';

import { boundsOf } from '../oracle/surface.ts';
import { assertStatus, startShipshape } from '../program.ts';
import { startMock } from '../servers/mock.ts';
import { assertNear, Vehicle } from './vehicle.ts';
import { CadProject } from './project.ts';

const box = { name: 'box', call: 'cube(1)' };

describe('an expression', () => {
  it('keeps more than the six digits that OpenSCAD prints', async () => {
    const vehicle = await new CadProject('far = 1234.5678;\nfunction third(x) = x / 3;\ncube(1);', {
      parts: [{ ...box, joint: { kind: 'slide', axis: 'X', range: [0, 'far'] } }],
      markers: { far: { part: 'box', at: '[far, 0, 0]' } },
      mass: { kg: 'third(3703702)' },
    }).imported();
    assertNear([vehicle.ray('far').origin.x, vehicle.joint('box').range![1]], [1234.5678, 1234.5678], 2e-4);
    assertNear([vehicle.sidecar.physics.mass], [3703702 / 3], 0.1);
  });

  it("sees the manifest's variables in place of the source's, as the parts do", async () => {
    const vehicle = await new CadProject('side = 1;\ntwice = 2 * side;\ncube(twice);', {
      variables: { side: 3 },
      parts: [{ name: 'box', call: 'cube(twice)' }],
      markers: { top: { part: 'box', at: [0, 0, 'twice'] } },
    }).imported();
    assertNear([boundsOf(vehicle.surface()).max.y, vehicle.ray('top').origin.y], [6, 6], 1e-6);
  });
});

describe('a fault stops the import, is named, and leaves nothing written', () => {
  const faults: Record<string, { source?: string; part: object; says: RegExp[]; flags?: string[] }> = {
    'an undefined variable': {
      source: 'module flap() cube([1, 1, depht]);',
      part: { call: 'flap()' },
      says: [/depht/],
    },
    'an undefined module': { source: 'module flap() { cube(1); hinje(); }', part: { call: 'flap()' }, says: [/hinje/] },
    'an undefined function': { part: { call: 'cube(sise(1))' }, says: [/sise/] },
    'an undefined variable in a place': { part: { call: 'cube(1)', place: 'translate(ofset)' }, says: [/ofset/] },
    'an undefined variable in a joint': {
      part: { call: 'cube(1)', joint: { kind: 'hinge', axis: 'X', range: [0, 'swingg'] } },
      says: [/swingg/],
    },
    'a syntax error in a call': { part: { call: 'cube(1 1)' }, says: [/syntax/i] },
    'an unclosed bracket in a call': { part: { call: 'cube(1' }, says: [/\)/] },
    'a failed assertion': {
      source: 'module flap() assert(false, "too thin");',
      part: { call: 'flap()' },
      says: [/too thin/],
    },
    'an empty part': { part: { call: 'difference() { cube(1); cube(2); }' }, says: [/empty|nothing/] },
    'a flat part': { part: { call: 'square(1)' }, says: [/2D|3D|flat/] },
    'a place that draws its children twice': {
      part: { call: 'cube(1)', place: 'for (x = [2, 9]) translate([x, 0, 0])' },
      says: [/place/],
    },
    'a time-out': {
      source: 'module flap() cube(1 + len([for (i = [0 : 9000], j = [0 : 9000], k = [0 : 9000]) if (i < 0) 1]));',
      part: { call: 'flap()' },
      says: [/time/i],
      flags: ['--timeout', '3'],
    },
  };
  for (const [title, { source = '', part, says, flags = [] }] of Object.entries(faults)) {
    it(title, () => {
      const cadProject = new CadProject(`${source}\ncube(1);`, { parts: [box, { name: 'tailgate', ...part }] });
      const message = cadProject.refusal(2, cadProject.run(...flags));
      for (const pattern of [/tailgate/, ...says]) assert.match(message, pattern);
    });
  }

  it('a syntax error in the source', () => {
    const message = new CadProject('cube(1);\n\nmodule (;\n', { parts: [box] }).refusal(2);
    assert.match(message, /model\.scad/);
    assert.match(message, /\b3\b/);
  });

  it('an include that is missing, in the words of OpenSCAD since late 2025', () => {
    const cadProject = new CadProject('include <extra.scad>\ncube(1);', { parts: [box] });
    cadProject.write(
      'newer',
      `#!/bin/sh\nopenscad "$@" 2>&1 | sed "s/Can't open include file/Can't find include file/"\n`,
    );
    chmodSync(join(cadProject.folder, 'newer'), 0o755);
    const outcome = cadProject.run('--no-cache', '--openscad', join(cadProject.folder, 'newer'));
    assert.match(cadProject.refusal(2, outcome), /Can't find include file 'extra\.scad'/);
  });

  const readers: Record<string, (folder: string) => string> = {
    'an include that is not listed': () => 'include <extra.scad>',
    'a use that is not listed': () => 'use <extra.scad>',
    'an include by its whole path that is not listed': (folder) => `include <${join(folder, 'extra.scad')}>`,
  };
  for (const [title, line] of Object.entries(readers)) {
    it(title, () => {
      const cadProject = new CadProject('', { parts: [box] });
      cadProject.write('extra.scad', 'unused = 1;');
      cadProject.write('model.scad', `${line(cadProject.folder)}\ncube(1);`);
      assert.match(cadProject.refusal(2), /extra\.scad/);
    });
  }
});

it('quotes, angle brackets and semicolons in names stay text', async () => {
  const odd = `it's "odd" > x; cube(9); $(y)`;
  const cadProject = new CadProject('', {
    source: `${odd}/${odd}.scad`,
    colors: { [odd]: { color: '#102030' } },
    parts: [
      {
        name: odd,
        call: 'box()',
        color: odd,
        joint: { kind: 'hinge', axis: 'X', states: { [odd]: { value: 90, place: 'rotate([90, 0, 0])' } } },
      },
    ],
    markers: { [`on ${odd}`]: { part: odd, at: [0, 0, 'side'] } },
  });
  cadProject.write(`${odd}/${odd}.scad`, 'side = 2;\nmodule box() cube(side);\nbox();');
  const vehicle = await cadProject.imported();
  assert.deepEqual(vehicle.joint(odd).states, { [odd]: 90 });
  assert.equal(vehicle.json.materials![0].name, odd);
  assertNear(boundsOf(vehicle.surface(odd)).max, [2, 2, 0], 1e-6);
  assertNear(vehicle.ray(`on ${odd}`).origin, [0, 2, 0], 1e-6);
});

describe('an include by URL', () => {
  const library = 'module crate() cube([1, 2, 3]);\n';
  const sha256Of = (text: string) => createHash('sha256').update(text).digest('hex');

  async function setUp(test: TestContext, file: string, sha256: string) {
    const server = { requests: 0, isUp: true };
    const origin = await startMock(test, ({ url }, response) => {
      server.requests++;
      if (!server.isUp) response.destroy();
      else if (url === '/v1/crates.scad') response.end(library);
      else response.writeHead(404).end();
    });
    const cadProject = new CadProject('use <yard/crates.scad>\ncrate();', {
      includes: [{ url: `${origin}/v1/${file}`, sha256, as: 'yard/crates.scad' }],
      parts: [{ name: 'crate', call: 'crate()' }],
    });
    const args = cadProject.args('--cache', join(cadProject.folder, 'cache'));
    return { server, cadProject, run: () => startShipshape(args, { PATH: process.env.PATH! }).outcome };
  }

  it('is fetched once, and then comes from the cache', async (test) => {
    const { server, cadProject, run } = await setUp(test, 'crates.scad', sha256Of(library));
    assertStatus(await run(), 0);
    server.isUp = false;
    cadProject.write('model.scad', 'use <yard/crates.scad>\n// Changed, so that it is exported again.\ncrate();');
    assertStatus(await run(), 0);
    assert.equal(server.requests, 1);
    const vehicle = await Vehicle.load(cadProject.modelPath, cadProject.sidecarPath);
    assertNear(boundsOf(vehicle.surface()).max, [1, 3, 0], 1e-6);
    assert.deepEqual(vehicle.sidecar.provenance.includes, { 'yard/crates.scad': sha256Of(library) });
  });

  it('is refused each time if its hash is wrong, and the true hash is given', async (test) => {
    const { cadProject, run } = await setUp(test, 'crates.scad', sha256Of('another file'));
    for (const outcome of [await run(), await run()]) {
      const message = cadProject.refusal(2, outcome);
      assert.match(message, /crates\.scad/);
      assert.ok(message.includes(sha256Of(library)), message);
    }
  });

  it('is refused if the server does not have it', async (test) => {
    const { cadProject, run } = await setUp(test, 'gone.scad', sha256Of(library));
    const message = cadProject.refusal(2, await run());
    assert.match(message, /gone\.scad/);
    assert.match(message, /\b404\b/);
  });
});
