// Baked frames beside stock three.js's pictures of the same models, poses and views.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it, type TestContext } from 'node:test';

import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';

import { corpusFolder, examplesFolder } from '../locations.ts';
import type { Files } from '../release.ts';
import { scratchFolder } from '../run-folder.ts';
import { times } from '../scenes/dice.ts';
import { openReferenceRenderer } from './reference-renderer.ts';
import { momentsOf, sidecarOf } from './moments.ts';
import type { Moment } from './page.ts';
import { crop, grown, isSolid, overlap, type Picture } from './picture.ts';
import { panels, sampler } from './sampler.ts';
import { boundsOf, drawFrame, makeSprite, sequenceOf, type Sprite } from './sprite.ts';

interface Pair {
  frame: string;
  baked: Picture;
  stock: Picture;
}

const reference = await openReferenceRenderer(scratchFolder('darkroom'));
after(() => reference.close());

/** The margin lets three.js show what a bake has left out. */
const windowOf = (sprite: Sprite) => grown(boundsOf(sprite), 8);

async function pairsOf(sprite: Sprite, files: Files, moments: (Moment & { frame: string })[]): Promise<Pair[]> {
  const window = windowOf(sprite);
  const pictures = await reference.photograph({ ...files, lens: sprite.baked!, window, moments });
  return moments.map(({ frame }, i) => ({ frame, baked: drawFrame(sprite, frame, window), stock: pictures[i] }));
}

function assertSilhouettesAgree(test: TestContext, pairs: Pair[]): void {
  assert.ok(pairs.length >= 8);
  const shares = pairs.map(({ baked, stock }) => overlap(baked, stock));
  test.diagnostic(`${pairs.length} frames; the least overlap is ${(100 * Math.min(...shares)).toFixed(1)}%`);
  const poor = pairs.flatMap(({ frame }, i) => (shares[i] >= 0.95 ? [] : [`${frame}: ${shares[i].toFixed(3)}`]));
  assert.deepEqual(poor, []);
}

describe('the baked knight', () => {
  const folder = join(examplesFolder, 'knight');
  const files = { model: join(folder, 'character.glb'), animations: join(folder, 'animations.glb') };
  let pairs: Pair[];
  before(async () => {
    const sprite = await makeSprite(files.model, '--frames', '3');
    pairs = await pairsOf(sprite, files, momentsOf(sprite, sidecarOf(files.model)));
  });

  it('has his silhouette in every state and view', (test) => assertSilhouettesAgree(test, pairs));

  it('is red where his cloth is', () => {
    const isRed = (rgba: Uint8Array, at: number) => isSolid(rgba, at) && rgba[at] > 2 * rgba[at + 1] + 10;
    for (const { frame, baked, stock } of pairs) {
      const share = overlap(baked, stock, isRed);
      assert.ok(share > 0.8, `${frame}: ${share}`);
    }
  });
});

describe('the baked gyrocopter', () => {
  const model = join(examplesFolder, 'gyrocopter.glb');

  it('has its silhouette from another elevation, and in few frames turns its rotor by one of its three blades', async (test) => {
    const sprite = await makeSprite(model, '--elevation', '50', '--frames', '5');
    const { node, axis } = sidecarOf(model).parts.find(({ kind }) => kind === 'spin')!;
    const { frames, loop } = sequenceOf(sprite, 'idle');
    assert.ok(loop && frames.length >= 3);
    const moments = frames.flatMap((_, i) => {
      const pose = { turns: [{ node, axis, angle_rad: (2 * Math.PI * i) / 3 / frames.length }] };
      return times(8, (view) => ({ frame: sequenceOf(sprite, 'idle', view).frames[i], view, pose }));
    });
    const pairs = await pairsOf(sprite, { model }, moments);
    assertSilhouettesAgree(test, pairs);
    assert.ok(overlap(pairs[0].stock, pairs[8].stock) < 0.9, 'a rotor that stood still would pass');
  });

  it('turns its rotor even in as many frames as that has blades', async () => {
    const sprite = await makeSprite(model, '--size', '64', '--frames', '3');
    const [first, second] = sequenceOf(sprite, 'idle').frames.map((frame) =>
      drawFrame(sprite, frame, windowOf(sprite)),
    );
    assert.ok(second && overlap(first, second) < 0.9, 'the rotor stands still');
  });
});

describe('baked models of the corpus', { skip: !existsSync(corpusFolder) && '../shared/corpus is absent' }, () => {
  for (const path of ['characters/Fox.glb', 'characters/RobotExpressive.glb', 'machines/KayKit_car_police.glb'])
    it(`${path} has its silhouette`, async (test) => {
      const model = join(corpusFolder, path);
      const sprite = await makeSprite(model, '--frames', '2');
      assertSilhouettesAgree(test, await pairsOf(sprite, { model }, momentsOf(sprite, sidecarOf(model))));
    });
});

/** The mean difference in levels of 255, with colours weighted by their alpha, over the pixels that either covers. */
function difference(a: Picture, b: Picture): number {
  let [total, count] = [0, 0];
  for (let at = 0; at < a.rgba.length; at += 4) {
    const [alphaA, alphaB] = [a.rgba[at + 3], b.rgba[at + 3]];
    if (alphaA + alphaB === 0) continue;
    const channels = times(3, (c) => Math.abs(a.rgba[at + c] * alphaA - b.rgba[at + c] * alphaB) / 255);
    total += Math.max(Math.abs(alphaA - alphaB), ...channels);
    count++;
  }
  return count > 0 ? total / count : 0;
}

describe('a bake shows, from the front and from behind,', () => {
  let sprite: Sprite;
  let pairs: Pair[];
  before(async () => {
    const model = join(scratchFolder('sampler'), 'sampler.glb');
    await new NodeIO().registerExtensions(ALL_EXTENSIONS).write(model, await sampler());
    sprite = await makeSprite(model, '--size', '256', '--elevation', '0', '--format', 'png');
    const moments = [0, 4].map((view) => ({ frame: sprite.idle.views[view], view, pose: {} }));
    pairs = await pairsOf(sprite, { model }, moments);
  });

  for (const { name, centre } of panels)
    it(name, () => {
      const [scale, window] = [sprite.baked!.pixelsPerMetre, windowOf(sprite)];
      pairs.forEach(({ frame, baked, stock }, isBehind) => {
        const [x, y] = [(isBehind ? -1 : 1) * centre[0] * scale - window.x, -centre[1] * scale - window.y];
        const box = grown({ x: Math.round(x), y: Math.round(y), w: 0, h: 0 }, Math.round(0.6 * scale));
        const [ours, theirs] = [crop(baked, box), crop(stock, box)];
        assert.ok(isBehind || theirs.rgba.some((value) => value > 0), 'three.js drew no panel there');
        const levels = difference(ours, theirs);
        assert.ok(levels < 10, `${frame} is ${levels.toFixed(1)} levels from three.js's picture`);
      });
    });
});
