// `sprites` on Aseprite's exports: each frame must come out as it was drawn.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { isDeepStrictEqual } from 'node:util';

import sharp from 'sharp';

import { corpusFolder } from '../locations.ts';
import { assertStatus, shipshape } from '../program.ts';
import { scratchFolder } from '../run-folder.ts';
import { times } from '../scenes/dice.ts';
import { canvas, canvasAt, duration_ms, type Export, writeExport } from './export.ts';
import { crop, decode, type Picture } from './picture.ts';
import { drawFrame, makeSprite, sequenceOf, type Sprite } from './sprite.ts';

const imported = async (options: Export) => makeSprite(await writeExport(options));
const standing = { x: -canvas.w / 2, y: -canvas.h, ...canvas };

/** For each frame of a sequence, which of Aseprite's it is, pixel for pixel; -1 for none. */
function shown(sprite: Sprite, animation: string, { view = 0, layers = 1, window = standing } = {}): number[] {
  const drawn = times(12, (frame) => canvasAt(frame, layers));
  return sequenceOf(sprite, animation, view).frames.map((name) => {
    const picture = drawFrame(sprite, name, window);
    return drawn.findIndex((original) => isDeepStrictEqual(original, picture));
  });
}

const mirrored = (picture: Picture) =>
  decode(sharp(picture.rgba, { raw: { width: picture.w, height: picture.h, channels: 4 } }).flop());

const oneTagEach = (names: string[]): Export => ({
  frames: names.length,
  tags: names.map((name, i) => ({ name, from: i, to: i })),
});

describe("Aseprite's export", () => {
  for (const layers of [undefined, ['body', 'sword']])
    it(`with split tags that overlap${layers ? ', and split layers,' : ''} plays each tag's own frames`, async () => {
      const tags = [
        { name: 'attack', from: 0, to: 2 },
        { name: 'windup 2', from: 0, to: 0 },
        { name: 'walk', from: 4, to: 5 },
      ];
      const sprite = await imported({ frames: 6, tags, layers, splitTags: true });
      assert.deepEqual(
        tags.map(({ name }) => shown(sprite, name, { layers: layers?.length })),
        [[0, 1, 2], [0], [4, 5]],
      );
    });

  for (const trim of [false, true])
    it(`with inner padding leaves ${trim ? 'trimmed' : 'whole'} art where it was drawn`, async () => {
      assert.deepEqual(shown(await imported({ trim, innerPadding: 2 }), 'idle'), [0, 1, 2, 3]);
    });

  for (const shape of ['hash', 'array'] as const)
    for (const trim of [false, true])
      it(`as a ${trim ? 'trimmed' : 'whole'} ${shape} without tags is one looping idle`, async () => {
        // Past ten frames, the order of their names is not the order of their numbers.
        const sprite = await imported({ shape, trim, frames: 12 });
        assert.deepEqual(readdirSync(sprite.folder).sort(), ['hero.sheet-0.png', 'hero.sprite.json']);
        assert.deepEqual(Object.keys(sprite.animations), ['idle']);
        assert.deepEqual(
          shown(sprite, 'idle'),
          times(12, (i) => i),
        );
        const { ticks, loop } = sequenceOf(sprite, 'idle');
        assert.deepEqual(
          ticks,
          times(12, (i) => (duration_ms(i) * 60) / 1000),
        );
        assert.ok(loop);
        assert.equal(sprite.filter ?? 'nearest', 'nearest');
      });

  const orders: [direction: string, repeat: string | undefined, frames: number[]][] = [
    ['forward', undefined, [1, 2, 3]],
    ['reverse', undefined, [3, 2, 1]],
    ['pingpong', undefined, [1, 2, 3, 2]],
    ['pingpong_reverse', undefined, [3, 2, 1, 2]],
    ['forward', '1', [1, 2, 3]],
    ['reverse', '2', [3, 2, 1, 3, 2, 1]],
    // Aseprite counts each way of a ping-pong as one repeat.
    ['pingpong', '2', [1, 2, 3, 2, 1]],
  ];
  for (const [direction, repeat, frames] of orders)
    it(`plays a ${direction} tag ${repeat ? `with a repeat of ${repeat}` : 'for ever'}`, async () => {
      const sprite = await imported({ frames: 5, tags: [{ name: 'dance', from: 1, to: 3, direction, repeat }] });
      assert.deepEqual(shown(sprite, 'dance'), frames);
      const { ticks, loop = false } = sequenceOf(sprite, 'dance');
      assert.deepEqual(
        ticks,
        frames.map((i) => (duration_ms(i) * 60) / 1000),
      );
      assert.equal(loop, !repeat);
    });

  it('with split layers has a tile for each, the lowest first', async () => {
    const layers = ['Legs', 'Body 2', 'Arm (near)'];
    const sprite = await imported({ layers, trim: true, tags: [{ name: 'walk', from: 1, to: 3 }] });
    assert.deepEqual(shown(sprite, 'walk', { layers: 3 }), [1, 2, 3]);
    for (const name of sequenceOf(sprite, 'walk').frames) assert.equal(sprite.frames[name].tiles.length, 3);
  });

  it('stands on the slice called origin, and grips by the others, each key holding until the next', async () => {
    const key = (frame: number, x: number, y: number) => ({
      frame,
      bounds: { x, y, w: 4, h: 4 },
      pivot: { x: 1, y: 3 },
    });
    const slices = [
      { name: 'origin', keys: [key(0, 5, 8)] },
      { name: 'hand_r', keys: [key(0, 10, 2), key(2, 12, 4)] },
    ];
    const sprite = await imported({ trim: true, slices });
    assert.deepEqual(shown(sprite, 'idle', { window: { x: -6, y: -11, ...canvas } }), [0, 1, 2, 3]);
    const grips = sequenceOf(sprite, 'idle').frames.map((name) => sprite.frames[name].grips!);
    assert.deepEqual(Object.keys(grips[0]), ['hand_r']);
    assert.deepEqual(
      grips.map(({ hand_r }) => `${hand_r.x} ${hand_r.y}`),
      ['5 -6', '5 -6', '7 -4', '7 -4'],
    );
  });

  const viewsOf = (sprite: Sprite) => sprite.animations.walk.views.map((_, view) => shown(sprite, 'walk', { view })[0]);

  it('pairs a front with a back', async () => {
    assert.deepEqual(viewsOf(await imported(oneTagEach(['walk_back', 'walk_front']))), [1, 0]);
  });

  it('counts the points of the compass from the viewer, through the right', async () => {
    const names = ['n', 'ne', 'e', 'se', 's', 'sw', 'w', 'nw'].map((point) => `walk_${point}`);
    assert.deepEqual(viewsOf(await imported(oneTagEach(names))), [4, 3, 2, 1, 0, 7, 6, 5]);
  });

  it('gives each diagonal one of the two drawn directions beside it', async () => {
    const views = viewsOf(await imported(oneTagEach(['walk_down', 'walk_right', 'walk_up', 'walk_left'])));
    assert.deepEqual([views[0], views[2], views[4], views[6]], [0, 1, 2, 3]);
    for (const view of [1, 3, 5, 7]) assert.ok([views[view - 1], views[(view + 1) % 8]].includes(views[view]));
  });

  it('mirrors the right for a left that is not drawn', async () => {
    const sprite = await imported(oneTagEach(['walk_down', 'walk_right', 'walk_up']));
    assert.deepEqual(drawFrame(sprite, sequenceOf(sprite, 'walk', 6).frames[0], standing), await mirrored(canvasAt(1)));
  });

  it('walks by a tag called Run', async () => {
    const sprite = await imported(oneTagEach(['Idle', 'Run']));
    assert.deepEqual(shown(sprite, sprite.modes!.walk.animation!), [1]);
  });

  const first = 'hero 0.aseprite';
  const faults: [string, Export, RegExp][] = [
    ['a tag past the last frame', { tags: [{ name: 'walk', from: 2, to: 4 }] }, /walk|frameTags/],
    ['a tag that ends before it begins', { tags: [{ name: 'walk', from: 2, to: 1 }] }, /walk|frameTags/],
    ['an unknown direction', { tags: [{ name: 'walk', from: 0, to: 1, direction: 'sideways' }] }, /sideways/],
    ['a missing sheet', { edit: ({ meta }) => (meta.image = 'gone.png') }, /gone\.png/],
    [
      'a frame outside its sheet',
      { edit: ({ frames }) => (frames[first].frame = { x: 70, y: 0, ...canvas }) },
      /90, 14.*80 × 14/,
    ],
    ['a rotated frame', { edit: ({ frames }) => (frames[first].rotated = true) }, /hero 0[^]*rotation/],
    ['no frames', { edit: (data) => (data.frames = {}) }, /frames/],
  ];
  for (const [name, options, cause] of faults)
    it(`with ${name} is refused, with the cause and a way out`, async () => {
      const out = scratchFolder('refused');
      const outcome = shipshape('sprites', await writeExport(options), '-o', out);
      assertStatus(outcome, 2);
      for (const pattern of [/hero\.json/, cause, /fix: /]) assert.match(outcome.stderr, pattern);
      assert.deepEqual(readdirSync(out), []);
    });
});

describe('real exports', { skip: !existsSync(corpusFolder) && '../shared/corpus is absent' }, () => {
  const samples: Record<string, Record<string, [frame: number, ticks: number][]>> = {
    // prettier-ignore
    'deliveryman/16x16Deliveryman': { idle: [[0, 60], [1, 3]], walk: [[2, 6], [3, 6], [4, 6], [5, 6]] },
    // prettier-ignore
    'boonga/boonga': { idle: [[0, 15], [1, 15]] },
  };
  for (const [stem, animations] of Object.entries(samples))
    it(`${stem} is drawn as it was`, async () => {
      const sprite = await makeSprite(join(corpusFolder, `sprites/${stem}.json`));
      const sheet = await decode(sharp(join(corpusFolder, `sprites/${stem}.png`)));
      const visible = ({ rgba }: Picture) => rgba.map((value, i) => (rgba[i | 3] > 0 ? value : 0));
      for (const [animation, steps] of Object.entries(animations)) {
        const { frames, ticks } = sequenceOf(sprite, animation);
        assert.deepEqual(
          ticks,
          steps.map((step) => step[1]),
        );
        steps.forEach(([frame], i) => {
          const picture = drawFrame(sprite, frames[i], { x: -8, y: -16, w: 16, h: 16 });
          assert.deepEqual(picture.rgba, visible(crop(sheet, { x: 16 * frame, y: 0, w: 16, h: 16 })));
        });
      }
    });
});
