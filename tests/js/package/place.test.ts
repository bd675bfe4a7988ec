import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { Vector3 } from 'three';

import { verifyReport } from '../fleet.ts';
import { examplesFolder } from '../locations.ts';
import { loadRig } from '../oracle/load.ts';
import { validatorErrors } from '../oracle/validator.ts';
import { assertStatus } from '../program.ts';
import { assertMatchesItsSchema } from '../schemas.ts';
import { cottage } from './draft.ts';
import { packageKeyOf, Site } from './site.ts';

const character = readFileSync(join(examplesFolder, 'knight/character.glb'));

describe('package place', () => {
  const mayHold = {
    scene: ['building', 'character', 'object'],
    building: ['object'],
    object: ['object'],
    character: [] as string[],
  };

  function ofKind(site: Site, name: string, kind: string) {
    if (kind !== 'scene') return site.imported(name, kind, kind === 'character' ? character : cottage);
    const scene = site.at(`${name}/scene.json`);
    scene.do('place', site.imported(`${name}-prop`, 'object').path);
    return scene;
  }

  for (const [holderKind, allowed] of Object.entries(mayHold)) {
    it(`lets any ${holderKind} hold ${allowed.join(', ') || 'nothing'}`, () => {
      const site = new Site();
      const holder = ofKind(site, 'holder', holderKind);
      for (const kind of Object.keys(mayHold)) {
        const { path } = ofKind(site, kind, kind);
        if (allowed.includes(kind)) holder.do('place', path);
        else holder.refusal('place', path);
      }
      assertMatchesItsSchema(holder.documentPath);
    });
  }

  it('refuses a cycle, however indirect, but not two ways to one package', () => {
    const site = new Site();
    const [cart, crate, jar] = ['cart', 'crate', 'jar'].map((name) => site.imported(name, 'object'));
    cart.do('place', crate.path);
    crate.do('place', jar.path);
    cart.do('place', jar.path);
    const alias = join(site.folder, 'alias');
    symlinkSync(cart.path, alias);
    for (const path of [jar.path, `${jar.path}/`, crate.path, cart.path, alias]) jar.refusal('place', path);
  });

  it('makes no scene for a package that is not there', () => {
    const site = new Site();
    assert.match(site.at('scene.json').refusal('place', site.at('barrel').path), /barrel/);
  });

  it('adds, edits and removes the placements of a scene, each as one step', () => {
    const site = new Site();
    const scene = site.at('levels/scene.json');
    const barrel = site.imported('barrel', 'object');
    const first = scene.do('place', barrel.path).id;
    const second = scene.do('place', barrel.path, '--name', 'spare', '--move', '2,0,3').id;
    scene.do('part', second, '--turn', '0,90,0');
    scene.do('place', '--remove', first);
    assert.deepEqual(scene.placements, [
      { id: second, name: 'spare', package: '../barrel', move: [2, 0, 3], turn: [0, 90, 0] },
    ]);

    const last = scene.contents;
    for (let i = 0; i < 4; i++) scene.do('undo');
    assert.ok(!existsSync(scene.path));
    for (let i = 0; i < 4; i++) scene.do('redo');
    assert.deepEqual(scene.contents, last);
  });

  it('is not got round by changing the kind of the holder', () => {
    const site = new Site();
    const home = site.imported('home');
    home.do('place', site.imported('barrel', 'object').path);
    home.refusal('import', site.exported(character), '--yes', '--kind', 'character');
  });
});

describe('building placements', () => {
  for (const [name, id, kind] of [
    ['home', 'home', 'building'],
    ['levels/scene.json', 'levels/scene', 'scene'],
  ]) {
    it(`gives a ${kind} an empty node and a sidecar entry for each`, async () => {
      const site = new Site();
      const holder = kind === 'scene' ? site.at(name) : site.imported(name);
      const barrel = site.imported('props/barrel', 'object');
      const flags = ['--move', '2,0,3', '--turn', '90,90,0', '--scale', '1,2,3', '--field', 'full=true'];
      const placed = holder.do('place', barrel.path, ...flags);
      const assets = site.built();
      assert.deepEqual(Object.keys(assets).sort(), [id, 'props/barrel']);
      assertMatchesItsSchema(assets[id].sidecarPath);

      const key = packageKeyOf(assets[id]);
      assert.deepEqual([key.kind, 'uid' in key], [kind, kind !== 'scene']);
      const [{ node }] = key.placements;
      assert.deepEqual(key.placements, [
        {
          ...{ id: placed.id, name: 'barrel', asset: 'props/barrel', node },
          ...{ move: [2, 0, 3], turn: [90, 90, 0], scale: [1, 2, 3] },
          ...{ hidden: false, fields: { full: true }, components: {} },
        },
      ]);
      for (const lod of assets[id].lods) {
        assert.deepEqual(await validatorErrors(lod.model), []);
        const { nodes, scene } = await loadRig(lod);
        assert.ok(scene.getObjectById(nodes[node].id));
        assert.deepEqual([nodes[node].type, nodes[node].children], ['Object3D', []]);
        // Scaled to (1, 2, 3), turned about X to (1, -3, 2) and about Y to (2, -3, -1), then moved.
        assert.ok(nodes[node].localToWorld(new Vector3(1, 1, 1)).distanceTo(new Vector3(4, -3, 2)) < 1e-5);
      }
      await verifyReport(0, site.town, site.outFolder, '--deep');
    });
  }

  it("takes in packages from outside the source folder, under their folders' names", async () => {
    const site = new Site();
    const crate = site.imported('../library/crate', 'object');
    crate.do('place', site.imported('../library/small/jar', 'object').path);
    site.imported('../library/unused', 'object');
    site.imported('home').do('place', crate.path);
    const assets = site.built();
    assert.deepEqual(Object.keys(assets).sort(), ['crate', 'home', 'jar']);
    assert.equal(packageKeyOf(assets.home).placements[0].asset, 'crate');
    assert.equal(packageKeyOf(assets.crate).placements[0].asset, 'jar');
    await verifyReport(0, site.town, site.outFolder, '--deep');
  });

  it('names a placed package that is gone, and builds the others', () => {
    const site = new Site();
    const [home, barrel] = [site.imported('home'), site.imported('barrel', 'object')];
    site.imported('shed');
    home.do('place', barrel.path);
    rmSync(barrel.path, { recursive: true });
    const outcome = site.build();
    assertStatus(outcome, 2);
    assert.match(outcome.stdout + outcome.stderr, /home.*barrel/s);
    assert.ok('shed' in site.assets);
    home.do('place', '--remove', 'barrel');
    assert.deepEqual(Object.keys(site.built()).sort(), ['home', 'shed']);
  });

  it('reports a cycle that was written by hand', () => {
    const site = new Site();
    const [cart, crate] = ['cart', 'crate'].map((name) => site.imported(name, 'object'));
    cart.do('place', crate.path);
    crate.editByHand((document) => (document.placements = [{ ...cart.placements[0], package: '../cart' }]));
    assertStatus(site.build(), 2);
  });
});
