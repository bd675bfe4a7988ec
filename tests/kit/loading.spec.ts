import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

import { Group, type Material, OrthographicCamera } from 'three';
import { describe, expect, it, vi } from 'vitest';

import { hasCorpus, withoutCorpus } from '../js/kit/army.ts';
import { loadRig } from '../js/oracle/load.ts';
import { applyPose } from '../js/oracle/rig.ts';
import { boundsOf, modelDiagonal } from '../js/oracle/surface.ts';
import { army, drawn, type Fault, Game, gapBetween, placeOf, visibleMeshes } from './game.ts';

const knight = army.assets['human/units/knight'];
const definitions = [{ id: 'guard', modelId: 'knight' }];
const tiersAsked = ({ requests }: Game) =>
  requests.flatMap((path) => /\.(\d{3,4})\./.exec(path)?.[1] ?? []).map(Number);
const pathOfTier = (tier: number) => knight.lods.find((lod) => lod.tier === tier)!.path;

describe('LODs', () => {
  it('are not fetched until a unit is spawned, and then only the lightest of its own asset', async () => {
    const game = await Game.start({ definitions });
    expect(game.requests).toEqual(['manifest.json']);
    const unit = game.kit.spawn('guard');
    expect([unit.model, unit.isFallback]).toEqual([undefined, false]);
    await unit.ready;
    expect([unit.tier, tiersAsked(game)]).toEqual([128, [128]]);
    expect(game.requests.slice(1)).toEqual(Array(3).fill(expect.stringContaining('knight')));
  });

  it('get better as a unit grows on screen, and lighter as it shrinks, with each fetched once', async () => {
    const game = await Game.start({ definitions });
    const unit = game.kit.spawn('guard');
    await unit.ready;
    for (const [pixels, tier] of [
      [30, 128],
      [75, 256],
      [150, 512],
      [900, 1024],
      [30, 128],
    ]) {
      game.watch(unit, pixels);
      await game.until(() => unit.tier === tier);
      await game.settle();
      expect(unit.tier).toBe(tier);
      expect(drawn(unit)).toHaveLength(knight.lods.find((lod) => lod.tier === tier)!.triangles);
    }
    expect(tiersAsked(game)).toEqual([128, 256, 512, 1024]);
  });

  it('follow the zoom of an orthographic camera', async () => {
    const game = await Game.start({ definitions });
    const unit = game.kit.spawn('guard');
    await unit.ready;
    const camera = new OrthographicCamera(-500, 500, 500, -500, -100, 100);
    game.kit.update(0, camera);
    expect(tiersAsked(game)).toEqual([128]);
    Object.assign(camera, { zoom: 5 }).updateProjectionMatrix();
    game.kit.update(0, camera);
    expect(tiersAsked(game)).toEqual([128, 512]);
  });

  it('are not fetched for a unit behind the camera', async () => {
    const game = await Game.start({ definitions });
    const unit = game.kit.spawn('guard');
    await unit.ready;
    game.watch(unit, 200);
    game.lookAway();
    await game.settle();
    expect(tiersAsked(game)).toEqual([128]);
  });

  const swapped = ['human/units/knight', 'gyrocopter', 'corpus/RobotExpressive', 'corpus/Fox', 'corpus/Kenney_truck'];
  it.for(swapped)('of %s are swapped with no jump in pose, and keep what is attached', async (id, { skip }) => {
    skip(id.startsWith('corpus') && !hasCorpus, withoutCorpus);
    const [best] = army.assets[id].lods;
    const game = await Game.start();
    const unit = game.kit.spawnAsset(id);
    game.scene.add(unit);
    await unit.ready;
    unit.rotorSpeed = 0;
    const held = new Group();
    unit.socket('hand_r').add(held);
    game.watch(unit, 40);
    unit.setState('walk');
    game.run(0.4);
    const pose = () => [unit.clip, placeOf(held), unit.model!.getObjectsByProperty('isObject3D', true).map(placeOf)];
    game.watch(unit, 900);
    game.step(0);
    const before = pose();
    await game.until(() => unit.tier === best.tier);
    expect(pose()).toEqual(before);

    const stock = await loadRig(best);
    const limit = modelDiagonal(stock) * 1e-4;
    applyPose(stock, { clip: unit.clip && { name: unit.clip.name, time_s: unit.clip.time } });
    expect(gapBetween(drawn(unit), drawn(stock.scene))).toBeLessThan(limit);
  });
});

describe('units of one asset', () => {
  it('share files, geometry and materials, but not their pose', async () => {
    const game = await Game.start({ definitions, detail: 0.01 });
    const [first, second] = await Promise.all([0, 1].map(() => game.show(game.kit.spawn('guard'))));
    expect(game.requests).toHaveLength(4);
    visibleMeshes(first).forEach(({ geometry, material }, i) => {
      expect(visibleMeshes(second)[i].geometry).toBe(geometry);
      expect(visibleMeshes(second)[i].material).toBe(material);
    });
    first.setState('death');
    game.run(2);
    expect(boundsOf(drawn(first)).max.y).toBeLessThan(0.6 * boundsOf(drawn(second)).max.y);
  });

  it('free those with the last of them', async () => {
    const game = await Game.start({ definitions, detail: 0.01 });
    const [first, second] = await Promise.all([0, 1].map(() => game.show(game.kit.spawn('guard'))));
    const [{ geometry, material }] = visibleMeshes(first);
    const freed = [vi.spyOn(geometry, 'dispose'), vi.spyOn(material as Material, 'dispose')];
    first.dispose();
    first.dispose();
    for (const spy of freed) expect(spy).not.toHaveBeenCalled();
    expect(game.scene.children).toEqual([second]);
    game.kit.dispose();
    for (const spy of freed) expect(spy).toHaveBeenCalled();
    expect(game.scene.children).toEqual([]);
  });

  it('may be disposed while they load', async () => {
    const game = await Game.start({ definitions });
    const early = game.kit.spawn('guard');
    early.dispose();
    const late = await game.show(game.kit.spawn('guard'));
    await early.ready;
    expect([visibleMeshes(early), late.isFallback, game.warnings]).toEqual([[], false, []]);
  });
});

describe('a unit that is hard to see', () => {
  async function twins() {
    const games = await Promise.all([0, 1].map(() => Game.with({ modelId: 'knight' }, { detail: 0.01 })));
    for (const [, unit] of games) unit.setState('walk');
    return games;
  }

  it('is not posed off screen, but is right at once on its return, or when a socket is asked for', async () => {
    const [[watched, seen], [hidden, unseen]] = await twins();
    const atFirst = drawn(unseen);
    hidden.lookAway();
    for (const game of [watched, hidden]) game.run(0.3);
    expect(gapBetween(drawn(unseen), atFirst)).toBe(0);
    expect(unseen.socketPosition('hand_r')).toEqual(seen.socketPosition('hand_r'));
    for (const game of [watched, hidden]) game.run(0.3);
    hidden.watch(unseen, 100);
    for (const game of [watched, hidden]) game.step();
    expect(gapBetween(drawn(unseen), drawn(seen))).toBe(0);
  });

  it('is posed every fourth frame under 32 pixels', async () => {
    const [game, unit] = await Game.with({ modelId: 'knight' });
    unit.setState('walk');
    game.watch(unit, 15);
    game.run(0.5);
    const heights = new Set<number>();
    game.run(40 / 60, () => heights.add(placeOf(unit.model!.getObjectByName('LeftFoot')!).z));
    expect(heights.size).toBeOneOf([10, 11]);
  });
});

describe('a lost file', () => {
  const bytesOf = (path: string) => readFileSync(join(army.outFolder, path));
  const spoilers: Record<string, Fault> = {
    'a 404': () => new Response(null, { status: 404 }),
    'a web page in its place': () => new Response('<!doctype html><title>Game</title>'),
    'half of its bytes': (path) => new Response(bytesOf(path).subarray(0, bytesOf(path).length >> 1)),
    'a spoilt second half': (path) => new Response(bytesOf(path).fill(0xff, bytesOf(path).length >> 1)),
    'no connection': () => Promise.reject(new TypeError('Failed to fetch')),
    'a connection that drops': () =>
      new Response(new ReadableStream({ pull: (body) => body.error(new Error('reset')) })),
  };
  const files: Record<string, (path: string) => boolean> = {
    'every LOD': (path) => knight.lods.some((lod) => lod.path === path),
    'the sidecar': (path) => path === relative(army.outFolder, knight.sidecarPath),
    'the clips': (path) => path.includes('.animations.'),
    'the manifest': (path) => path === 'manifest.json',
  };
  const cases = Object.keys(files).flatMap((file) => Object.keys(spoilers).map((spoiler) => [file, spoiler]));

  it.for(cases)('%s with %s gives one warning, and fallbacks that take every order', async ([file, spoiler]) => {
    const fault: Fault = (path) => (files[file](path) ? spoilers[spoiler](path) : undefined);
    const game = await Game.start({ definitions }, army.outFolder, fault);
    for (const unit of await Promise.all([0, 1].map(() => game.show(game.kit.spawn('guard'))))) {
      expect([unit.isFallback, boundsOf(drawn(unit)).max.y]).toEqual([true, 28]);
      unit.strike();
      unit.triggerSpecial(2);
      unit.setJoint('turret', 10);
      expect([unit.moveToState('open'), unit.aimAt(placeOf(game.camera))]).toEqual([false, false]);
      unit.setState('death');
      unit.sink();
    }
    game.run(3);
    expect(game.warnings).toEqual([expect.stringMatching(file === 'the manifest' ? /manifest/ : /knight/)]);
  });

  it('that is the lightest LOD is made up for by the next', async () => {
    const game = await Game.start({ definitions, detail: 0.01 });
    game.fault = (path) => (path === pathOfTier(128) ? spoilers['a 404'](path) : undefined);
    const unit = await game.show(game.kit.spawn('guard'));
    expect([unit.isFallback, unit.tier, game.warnings.length]).toEqual([false, 256, 1]);
  });

  it('that is a better LOD leaves a lighter one on show, and is not asked for again', async () => {
    const game = await Game.start({ definitions });
    game.fault = (path) => (path === pathOfTier(1024) ? spoilers['no connection'](path) : undefined);
    const unit = await game.show(game.kit.spawn('guard'));
    game.watch(unit, 900);
    await game.settle();
    expect([unit.isFallback, game.warnings.length]).toEqual([false, 1]);
    expect(tiersAsked(game).filter((tier) => tier === 1024)).toHaveLength(1);
  });

  it('is tried again once all its units are gone', async () => {
    const game = await Game.start({ definitions });
    game.fault = spoilers['no connection'];
    const lost = await game.show(game.kit.spawn('guard'));
    game.fault = undefined;
    lost.dispose();
    expect((await game.show(game.kit.spawn('guard'))).isFallback).toBe(false);
  });

  it('is not what a unit with no modelId has', async () => {
    const [game, unit] = await Game.with({});
    expect([unit.isFallback, game.warnings, game.requests]).toEqual([true, [], ['manifest.json']]);
  });
});
