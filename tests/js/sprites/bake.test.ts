// What `sprites` writes for a model: its files, timing, grips and packing.
import assert from 'node:assert/strict';
import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import sharp from 'sharp';
import { Vector3 } from 'three';

import { examplesFolder } from '../locations.ts';
import { loadRig } from '../oracle/load.ts';
import { applyPose } from '../oracle/rig.ts';
import { assertStatus, shipshape } from '../program.ts';
import { scratchFolder } from '../run-folder.ts';
import { times } from '../scenes/dice.ts';
import { wagon, writeModel } from '../scenes/wagon.ts';
import { cameraFor } from './camera.ts';
import { momentsOf, sidecarOf } from './moments.ts';
import { crop, decode, grown, inkBox, overlap } from './picture.ts';
import { boundsOf, cellOf, drawFrame, makeSprite, readSprite, sequenceOf, type Sprite } from './sprite.ts';

const files = {
  model: join(examplesFolder, 'knight/character.glb'),
  animations: join(examplesFolder, 'knight/animations.glb'),
};
const flags = ['--size', '64', '--fps', '10', '--frames', '12'];
const knight = await makeSprite(files.model, ...flags, '-j', '2');
const sidecar = sidecarOf(files.model);
const wagonPath = await writeModel(scratchFolder('wagon'), 'wagon', await wagon('sprites'));
const small = ['--size', '32', '--frames', '4'];

const listing = (folder: string) => globSync('**/*.*', { cwd: folder }).sort();
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const picturesOf = (sprite: Sprite, animation: string, view: number) =>
  sequenceOf(sprite, animation, view).frames.map((frame) => drawFrame(sprite, frame, boundsOf(sprite)));

describe('a baked character', () => {
  it('has eight sequences for each state with a clip, as long as the clip', () => {
    const expected = {
      idle: { frames: 12, ticks: 144, loop: true },
      walk: { frames: 10, ticks: 60, loop: true },
      attack: { frames: 9, ticks: 54, loop: false },
      death: { frames: 12, ticks: 78, loop: false },
    };
    assert.deepEqual(Object.keys(knight.animations).sort(), Object.keys(expected).sort());
    for (const [state, timing] of Object.entries(expected))
      for (let view = 0; view < 8; view++) {
        const { frames, ticks, loop = false } = sequenceOf(knight, state, view);
        assert.equal(ticks.length, frames.length);
        assert.deepEqual({ frames: frames.length, ticks: sum(ticks), loop }, timing, state);
      }
  });

  it('hits while his sword comes down, and gives his walking speed in pixels', () => {
    for (let view = 0; view < 8; view++) {
      const hit = sequenceOf(knight, 'attack', view).events?.find(({ name }) => name === 'hit');
      assert.ok(hit && hit.tick >= 0.4 * 54 && hit.tick <= 0.7 * 54, `the hit is at tick ${hit?.tick}`);
    }
    const { speed } = sidecar.clips.walk![0] as { speed?: number };
    assert.ok(Math.abs(knight.animations.walk.speed! / knight.baked!.pixelsPerMetre / speed! - 1) < 0.01);
  });

  it('has a grip within a pixel of each socket, in every frame', async () => {
    const rig = await loadRig(files);
    const window = boundsOf(knight);
    const moments = momentsOf(knight, sidecar);
    assert.equal(moments.length, 8 * 43);
    for (const { frame, view, pose } of moments) {
      applyPose(rig, pose);
      const camera = cameraFor(knight.baked!, window, view);
      for (const [name, { node }] of Object.entries(sidecar.sockets)) {
        const seen = rig.nodes[node!].getWorldPosition(new Vector3()).project(camera);
        const [x, y] = [window.x + (window.w * (1 + seen.x)) / 2, window.y + (window.h * (1 - seen.y)) / 2];
        const grip = knight.frames[frame].grips?.[name];
        assert.ok(
          grip && Math.hypot(grip.x - x, grip.y - y) < 1,
          `${name} in ${frame}: ${grip?.x}, ${grip?.y} for ${x}, ${y}`,
        );
      }
    }
  });

  it('has a portrait and an icon that he fills', async () => {
    for (const [kind, side] of Object.entries({ portrait: 256, icon: 64 })) {
      const picture = await decode(sharp(globSync(join(knight.folder, `*.${kind}.webp`))[0]));
      assert.deepEqual([picture.w, picture.h], [side, side]);
      const { w, h } = inkBox(picture);
      assert.ok(Math.max(w, h) > 0.8 * side, `the ${kind} fills ${w} by ${h}`);
    }
  });

  it('has smooth edges', () => {
    const alphas = picturesOf(knight, 'walk', 1)[0].rgba.filter((_, i) => i % 4 === 3);
    assert.ok(new Set(alphas).size >= 5);
    assert.equal(knight.filter, 'linear');
  });

  it('has trimmed cells with a clear gutter, each of them used', () => {
    const used = new Set(
      Object.values(knight.frames).flatMap(({ tiles }) => tiles.map((tile) => cellOf(knight, tile))),
    );
    assert.equal(used.size, knight.cells.length);
    for (const cell of knight.cells) {
      const ink = inkBox(crop(knight.pictures[cell.sheet ?? 0], grown(cell, 1)));
      assert.deepEqual(ink, { x: 1, y: 1, w: cell.w, h: cell.h }, `cell ${cell.id}`);
    }
  });

  it('keeps one cell for a pose that comes twice', () => {
    // His breath is a sine, so the twelfths on either side of its peak are one pose.
    for (let view = 0; view < 8; view++) {
      const cells = sequenceOf(knight, 'idle', view).frames.map((frame) => knight.frames[frame].tiles[0].cell);
      assert.equal(cells[2], cells[4]);
      assert.notEqual(cells[0], cells[3]);
    }
  });

  it('is the same bytes on one thread as on two', async () => {
    const { folder } = await makeSprite(files.model, ...flags, '-j', '1');
    assert.deepEqual(listing(folder), listing(knight.folder));
    for (const name of listing(folder))
      assert.ok(readFileSync(join(folder, name)).equals(readFileSync(join(knight.folder, name))), name);
  });
});

describe('a baked machine', () => {
  it('idles with its rotor, walks with its wheels and attacks with its hinges', async () => {
    const sprite = await makeSprite(wagonPath, '--size', '64', '--frames', '4', '--format', 'png');
    assert.deepEqual(Object.keys(sprite.animations).sort(), ['attack', 'idle', 'walk']);
    for (const [state, loops] of Object.entries({ idle: true, walk: true, attack: false })) {
      assert.equal(sequenceOf(sprite, state).loop ?? false, loops, state);
      const [first, second] = picturesOf(sprite, state, 2);
      assert.notDeepEqual(first, second, `${state} stands still`);
    }
    assert.notDeepEqual(picturesOf(sprite, 'walk', 2), picturesOf(sprite, 'idle', 2));
    assert.ok(sequenceOf(sprite, 'attack').events?.some(({ name }) => name === 'hit'));
  });

  it('is as large as it is asked to be', async () => {
    for (const size of [16, 100]) {
      const sprite = await makeSprite(wagonPath, '--size', `${size}`, '--frames', '1');
      const longest = Math.max(
        ...sprite.idle.views.map((frame) => boundsOf(sprite, [frame])).flatMap(({ w, h }) => [w, h]),
      );
      assert.ok(Math.abs(longest - size) <= 2, `${longest} pixels for ${size}`);
    }
  });

  it('is the same picture in each format', async () => {
    const exact = await makeSprite(wagonPath, ...small, '--format', 'png');
    for (const [format, container] of Object.entries({ webp: 'webp', avif: 'heif' })) {
      const sprite = await makeSprite(wagonPath, ...small, '--format', format);
      const images = ['icon', 'portrait', 'sheet-0'].map((kind) => `wagon.${kind}.${format}`);
      assert.deepEqual(listing(sprite.folder), [...images, 'wagon.sprite.json']);
      for (const name of images) assert.equal((await sharp(join(sprite.folder, name)).metadata()).format, container);
      for (let view = 0; view < 8; view++)
        assert.ok(overlap(picturesOf(sprite, 'idle', view)[0], picturesOf(exact, 'idle', view)[0]) > 0.98, format);
    }
  });
});

describe('sprites', () => {
  it('bakes a folder under its ids, and goes on past a broken model', async () => {
    const [sources, out] = times(2, () => scratchFolder('folder'));
    cpSync(wagonPath, join(sources, 'siege/war wagon.glb'));
    writeFileSync(join(sources, 'broken.glb'), readFileSync(wagonPath).subarray(0, 500));
    const outcome = shipshape('sprites', sources, '-o', out, ...small, '--json');
    assertStatus(outcome, 2);
    const report = JSON.parse(outcome.stdout) as { sprites: object; errors: { file: string }[] };
    assert.deepEqual(Object.keys(report.sprites), ['siege/war wagon']);
    assert.match(report.errors.map(({ file }) => file).join(), /^[^,]*broken\.glb$/);
    assert.equal((await readSprite(join(out, 'siege/war wagon.sprite.json'))).idle.views.length, 8);
  });

  const refused = [
    'size 15',
    'size 513',
    'size big',
    'fps 0',
    'fps nan',
    'frames 0',
    'elevation 91',
    'elevation nan',
    'format gif',
  ];
  for (const [name, value] of refused.map((text) => text.split(' ')))
    it(`refuses --${name} ${value}, and writes nothing`, () => {
      const out = scratchFolder('refused');
      const outcome = shipshape('sprites', wagonPath, '-o', out, `--${name}`, value);
      assertStatus(outcome, 2);
      assert.match(outcome.stderr, new RegExp(name));
      assert.deepEqual(listing(out), []);
    });
});
