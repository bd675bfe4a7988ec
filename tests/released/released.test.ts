// The two promises: what a release offered to programs is still there, and what it stored still opens.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';

import { type PlayFile, resolveDefinitions } from '../../runtime/three/src/index.ts';
import { assertStatus, shipshape } from '../js/program.ts';
import { readJson, readRelease } from '../js/release.ts';
import { assertMatchesItsSchema } from '../js/schemas.ts';
import { publicSurface, storedBy } from './surface.ts';

describe('release 7cd53f0', () => {
  it('has no flag, JSON key, kit export or Godot member that is gone', () => {
    const released = readFileSync(storedBy('7cd53f0')('surface.txt'), 'utf8').trim().split('\n');
    const offered = publicSurface();
    assert.deepEqual(
      released.filter((name) => !offered.has(name)),
      [],
    );
  });

  it('built a folder that still passes, and that trim leaves whole', () => {
    const at = storedBy('7cd53f0');
    assertStatus(shipshape('verify', at('models'), at('out'), '--strict'), 0);
    assertStatus(shipshape('verify', at('models'), at('out'), '--deep'), 0);
    assert.match(shipshape('trim', at('out'), '--json').stdout, /"deleted": \[\]/);
    for (const { sidecarPath } of readRelease(at('models'), at('out'))) assertMatchesItsSchema(sidecarPath);
    assertMatchesItsSchema(at('out/manifest.json'));
  });

  it('built a folder that still fails when the settings say something else', () => {
    const at = storedBy('7cd53f0');
    const settings = readJson<object>(at('models/shipshape.json'));
    writeFileSync(at('models/shipshape.json'), JSON.stringify({ ...settings, clips: { Attack: 'gather' } }));
    const outcome = shipshape('verify', at('models'), at('out'));
    assertStatus(outcome, 1);
    assert.match(outcome.stdout, /sidecar\.clips.* does not agree/);
  });

  it('saved cuts, packages, a scene and a sprite that give the same units', () => {
    const at = storedBy('7cd53f0');
    const contracts = () =>
      readRelease(at('models'), at('out')).map(({ id, sidecarPath }) => {
        const { parts, sockets, bones, package: edits } = readJson<Record<string, unknown>>(sidecarPath);
        return { id, parts, sockets, bones, edits };
      });
    const sprites = () => readJson<{ sprites: unknown }>(at('out/manifest.json')).sprites;
    const before = [contracts(), sprites()];
    assertStatus(shipshape('build', at('models'), '-o', at('out'), '--no-cache'), 0);
    assert.deepEqual([contracts(), sprites()], before);
  });

  it("kept a package's history that can be undone to its start and redone", () => {
    const at = storedBy('7cd53f0');
    const mill = at('models/town/mill');
    const files = () => ['object.json', 'model.glb'].map((name) => readFileSync(`${mill}/${name}`));
    const latest = files();
    for (let step = 0; step < 4; step++) assertStatus(shipshape('package', 'undo', mill), 0);
    assert.doesNotMatch(files()[0].toString(), /Front door/);
    assert.notDeepEqual(files()[1], latest[1]);
    for (let step = 0; step < 4; step++) assertStatus(shipshape('package', 'redo', mill), 0);
    assert.deepEqual(files(), latest);
  });

  it('imported a CAD vehicle that a fresh import equals', () => {
    const at = storedBy('7cd53f0');
    assertStatus(shipshape('cad', at('cart.json'), '-o', at('cad'), '--check'), 0);
  });

  it('saved a .play.json that resolves the same', () => {
    const play = readJson<PlayFile>(storedBy('7cd53f0')('map.play.json'));
    const champion = resolveDefinitions([{ id: 'runner', hp: 100 }], play).get('champion');
    assert.deepEqual([champion?.hp, champion?.armor], [900, 4]);
  });
});
