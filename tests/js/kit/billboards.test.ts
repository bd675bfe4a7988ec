// What sprite units look like in Chromium, with WebGL and without. tests/kit/sprites.spec.ts has what needs no picture.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { examplesFolder } from '../locations.ts';
import { assertBetween, openTab } from './tab.ts';

const { page } = await openTab(examplesFolder);
const game = await page.evaluateHandle<typeof import('./sprite-page.ts')>('import("/tests/js/kit/sprite-page.ts")');

const inBoth = (rows: string) => [0, 1].map(() => rows.trim().split(/\s+/));
const cameras = [
  ['an orthographic', false],
  ['a perspective', true],
] as const;

describe('the example', () => {
  it('is the same with both renderers, and as its data says, on every frame at all eight steps', async () => {
    const { frames, steps } = await game.evaluate(async (game) => {
      const { Studio, three, everyFrame, loadExample, drawByTheBook, stepByTheBook } = game;
      const art = await loadExample();
      const { data } = art;
      const book = { data, sheet: await createImageBitmap(await (await fetch('/units/skirmisher.png')).blob()) };
      const bare = Object.keys(data.animations!).map((name): [string, string] => [`bare ${name}`, name]);
      for (const [mode, animation] of bare) art.addMode(mode, { animation });
      const armed = Object.entries(data.modes!).flatMap(([mode, { prop, animation = mode }]): [string, string][] =>
        prop ? [[mode, animation]] : [],
      );
      const [width, height] = data.pixel!;
      const steps = [];
      let frames = 0;
      for (const modes of [bare, armed]) {
        const moments = everyFrame(art, modes);
        frames += moments.length;
        // Each pixel of the art is 2 × 2 of the picture.
        const studio = new Studio({ width: 1000, height: 900, zoom: [2 / width, 2 / height] });
        const units = moments.map(({ mode, inWater, tick }, i) => {
          const unit = studio.spawn(art);
          unit.play(mode);
          unit.rotation.y = (i * Math.PI) / 4;
          return Object.assign(unit, { inWater, tick });
        });
        for (let step = 0; step < 8; step++) {
          studio.orbit(step, 35);
          units.forEach(({ position }, i) =>
            position
              .set(((i % 11) - 5) * 31.1, (4 - Math.floor(i / 11)) * 39.3, 100 * i - 4000)
              .applyEuler(studio.camera.rotation),
          );
          const [webGl, canvas] = [studio.draw3d(), studio.draw2d()];
          const drawReference = (on: CanvasRenderingContext2D) =>
            moments.forEach((moment, i) => {
              const view = (i + step) % 8;
              const [forward, up] = stepByTheBook(data, moment.animation, moment.index, view, moment.inWater).motion;
              const { x, y } = studio.project(
                units[i].localToWorld(new three.Vector3(0, up * height, forward * width)),
              );
              on.save();
              on.setTransform(2, 0, 0, 2, Math.round(x + 1e-7), Math.round(y + 1e-7));
              drawByTheBook(on, book, { ...moment, view });
              on.restore();
            });
          const fromBook = modes === bare ? webGl.differences(studio.draw2d(drawReference)) : 0;
          steps.push({ areaEach: webGl.area / moments.length, wrong: [webGl.differences(canvas), fromBook] });
        }
        studio.layer.dispose();
      }
      art.dispose();
      return { frames, steps };
    });
    assertBetween(frames, 100, Infinity, 'the number of frames');
    for (const { areaEach } of steps) assertBetween(areaEach, 800, 3000, "a frame's area");
    assert.deepEqual(
      steps.map(({ wrong }) => wrong),
      Array(16).fill([0, 0]),
    );
  });

  it('has pixels of 15 × 18 at a scale of 20, with both renderers', async () => {
    const { small, large, wrong } = await game.evaluate(async ({ Studio, loadExample }) => {
      const art = await loadExample();
      const [small, large] = [
        new Studio({ width: 80, height: 80, zoom: [1 / 0.75, 1 / 0.9] }),
        new Studio({ width: 900, height: 900, zoom: [20, 20] }),
      ];
      for (const studio of [small, large]) {
        const unit = studio.spawn(art);
        unit.position.y = -14;
        unit.play('attack');
      }
      const picture = large.draw3d();
      return { small: small.draw3d().area, large: picture.area, wrong: picture.differences(large.draw2d()) };
    });
    assertBetween(small, 200, 800, 'its area');
    assert.deepEqual([large, wrong], [small * 15 * 18, 0]);
  });
});

describe('a picture worked out by hand', () => {
  /** The origin is the corner between the fourth and fifth columns, under the fourth row. */
  const draw = (options: {
    facing?: number;
    step?: number;
    mode?: string;
    tick?: number;
    inWater?: boolean;
    isSettled?: boolean;
  }) =>
    game.evaluate(
      ({ Studio, artOf }, { facing = 2, step = 0, mode = 'idle', tick = 0, inWater = false, isSettled = true }) => {
        const art = artOf(['RGYCM', 'RBYWM', '...WW'], {
          cells: [
            { id: 'body', x: 0, y: 0, w: 2, h: 2 },
            { id: 7, x: 2, y: 0, w: 1, h: 2 },
            { id: 'stick', x: 3, y: 0, w: 1, h: 3 },
          ],
          frames: {
            front: {
              tiles: [
                { cell: 'body', x: -1, y: -2 },
                { cell: '7', x: 0, y: -3 },
              ],
              grips: { hand_r: { x: -1, y: -2, angle: 90, layer: 1 } },
            },
            back: { tiles: [{ cell: 'body', x: 0, y: -2, flipX: true, flipY: true }] },
            stick: { tiles: [{ cell: 'stick', x: 0, y: -3 }] },
          },
          sequences: {
            lunge: {
              frames: ['back', 'front'],
              ticks: [3, 2],
              motion: [
                [0, 0],
                [2, 1],
              ],
            },
            toss: { frames: ['front'], ticks: [9], events: [{ name: 'release', tick: 4 }] },
          },
          animations: { lunge: { views: ['lunge'] }, toss: { views: ['toss'] } },
          idle: { views: ['front', 'back'] },
          waterline: -1,
          modes: { toss: { prop: 'stick' } },
        });
        const studio = new Studio({ width: 8, height: 8 });
        studio.orbit(step, 0);
        const unit = studio.spawn(art);
        unit.rotation.y = (facing * Math.PI) / 4;
        unit.play(mode);
        Object.assign(unit, { inWater, isSettled });
        studio.layer.time += tick / 60;
        return studio.drawBoth().map((rows) => rows.slice(0, 5));
      },
      options,
    );

  const front = '........ ....Y... ...RY... ...RB... ........';
  const frontMirrored = '........ ...Y.... ...YR... ...BR... ........';
  const back = '........ ........ ....BR.. ....GR.. ........';
  const backMirrored = '........ ........ ..RB.... ..RG.... ........';

  it('has four patterns in its eight views, whether the unit or the camera turns', async () => {
    const patterns = [frontMirrored, front, front, back, back, backMirrored, backMirrored, frontMirrored];
    for (const [view, pattern] of patterns.entries()) {
      assert.deepEqual(await draw({ facing: view }), inBoth(pattern));
      assert.deepEqual(await draw({ facing: 3.4, step: view - 3.4 }), inBoth(pattern));
    }
  });

  it('moves along its facing in the world, and holds its last frame', async () => {
    assert.deepEqual(await draw({ mode: 'lunge', tick: 2 }), inBoth(back));
    assert.deepEqual(await draw({ mode: 'lunge', tick: 3 }), inBoth('......Y. .....RY. .....RB. ........ ........'));
    assert.deepEqual(
      await draw({ mode: 'lunge', tick: 99, step: 4 }),
      inBoth('.Y...... .YR..... .BR..... ........ ........'),
    );
    assert.deepEqual(
      await draw({ mode: 'lunge', tick: 3, step: 6 }),
      inBoth('...Y.... ...YR... ...BR... ........ ........'),
    );
  });

  it('shows its idle frame until it has settled', async () => {
    assert.deepEqual(await draw({ mode: 'lunge', tick: 3, isSettled: false }), inBoth(front));
  });

  it('is lowered and cut off in water, for want of water frames', async () => {
    assert.deepEqual(await draw({ inWater: true }), inBoth('........ ........ ....Y... ...RY... ........'));
  });

  it('comes out of the water as it jumps', async () => {
    const jumping = await draw({ inWater: true, mode: 'lunge', tick: 3 });
    assert.deepEqual(jumping, inBoth('........ ......Y. .....RY. .....RB. ........'));
  });

  it('holds a turned prop between its tiles, mirrored with them, until it is released', async () => {
    assert.deepEqual(await draw({ mode: 'toss', tick: 3 }), inBoth('........ ....Y... ...WYC.. ...RB... ........'));
    assert.deepEqual(await draw({ mode: 'toss', facing: 0 }), inBoth('........ ...Y.... ..CYW... ...BR... ........'));
    assert.deepEqual(await draw({ mode: 'toss', tick: 4 }), inBoth(front));
  });
});

for (const [name, isPerspective] of cameras) {
  describe(`under ${name} camera`, () => {
    it('a prop, mesh or sprite, is within a pixel of its grip at every step and elevation', async () => {
      const gaps = await game.evaluate(({ Studio, artOf, block, cube, three }, isPerspective) => {
        // The red mark's middle is the grip, and the prop's middle is its origin.
        const holder = artOf(block('R', 2, 2), {
          pixel: [0.75, 0.9],
          frames: {
            front: { tiles: [{ cell: 0, x: 8, y: -13 }], grips: { hand_r: { x: 9, y: -12, angle: 30 } } },
            back: { tiles: [{ cell: 0, x: -6, y: -8 }], grips: { hand_r: { x: -5, y: -7, angle: -110, layer: 0 } } },
          },
          sequences: {
            front: { frames: ['front'], ticks: [1], motion: [[5, 3]] },
            back: { frames: ['back'], ticks: [1] },
          },
          animations: { idle: { views: ['front', 'back'] } },
          idle: { views: ['front'] },
        });
        const ball = artOf(block('G', 8, 8), { frames: { still: { tiles: [{ cell: 0, x: -4, y: -4 }] } } });
        const studio = new Studio({ width: 160, height: 160, zoom: [3, 3], isPerspective });
        const deck = new three.Group();
        deck.rotation.set(0.1, 0.7, 0);
        deck.scale.setScalar(1.2);
        const unit = studio.spawn(holder, deck);
        unit.position.set(2.3, 0, -1.7);
        studio.scene.add(deck);
        const gaps = [];
        for (const elevation of [0, 30, 60, 90]) {
          for (let step = 0; step < 8; step++) {
            studio.orbit(step, elevation);
            unit.hold(null);
            const grip = studio.draw3d().find('R');
            for (const prop of [cube(5, 0x00ff00), { art: ball, frame: 'still' }]) {
              unit.hold(prop);
              const { x, y } = studio.draw3d().find('G');
              gaps.push(Math.hypot(x - grip.x, y - grip.y));
            }
          }
        }
        return gaps;
      }, isPerspective);
      assert.equal(gaps.length, 64);
      for (const gap of gaps) assertBetween(gap, 0, 1, 'the gap in pixels');
    });

    it('a prop is among the tiles, and a nearer unit is over them all', async () => {
      const rows = await game.evaluate(({ Studio, artOf, block, three }, isPerspective) => {
        const green = artOf(block('G', 6, 2), { frames: { still: { tiles: [{ cell: 0, x: -3, y: -1 }] } } });
        const mesh = new three.Mesh(new three.BoxGeometry(6, 2, 30), new three.MeshBasicMaterial({ color: 0x00ff00 }));
        return [mesh, { art: green, frame: 'still' }].flatMap((prop) =>
          [0, 1, 2].map((layer) => {
            const tiles = [
              { cell: 'red', x: -4, y: -1 },
              { cell: 'blue', x: -1, y: -1 },
            ];
            const holder = artOf(['RRRRBB'], {
              cells: [
                { id: 'red', x: 0, y: 0, w: 4, h: 1 },
                { id: 'blue', x: 4, y: 0, w: 2, h: 1 },
              ],
              frames: { still: { tiles, grips: { hand_r: { x: 0, y: 0, layer } } } },
            });
            const studio = new Studio({ width: 10, height: 4, isPerspective });
            studio.orbit(0, 40);
            const nearer = studio.spawn(artOf(['Y']));
            nearer.position.set(2, 0, 0.01);
            // This makes the prop's sheet the first to be drawn, or the last.
            if (layer === 1) studio.spawn(green).position.set(0, 3, -100).applyEuler(studio.camera.rotation);
            studio.spawn(holder).hold(prop);
            return studio.draw3d().rows[1];
          }),
        );
      }, isPerspective);
      assert.deepEqual(
        rows,
        [0, 1].flatMap(() => ['.RRRBBGY..', '.RGGBBGY..', '.RGGGGGY..']),
      );
    });

    it('units of several sheets do not interleave, under a turned and scaled parent, with any depth buffer', async () => {
      const results = await game.evaluate(({ Studio, artOf, block, three, renderer }, isPerspective) => {
        const others = [{ logarithmicDepthBuffer: true }, { reversedDepthBuffer: true }].map(
          (options) => new three.WebGLRenderer(options),
        );
        const results = [renderer, ...others].flatMap((by) => {
          const tiles = [
            { cell: 0, x: -6, y: -8 },
            { cell: 1, x: -2, y: -5 },
          ];
          const arts = ['RG', 'BY', 'MC'].map(([back, front]) =>
            artOf([...block(back, 8, 8), ...block(front, 8, 8)], {
              cells: [0, 1].map((id) => ({ id, x: 0, y: 8 * id, w: 8, h: 8 })),
              frames: { still: { tiles, grips: { hand_r: { x: 1, y: 1, angle: 20, layer: 1 } } } },
            }),
          );
          const studio = new Studio({ width: 96, height: 64, isPerspective });
          const deck = new three.Group();
          deck.scale.setScalar(2);
          deck.rotation.y = Math.PI;
          studio.scene.add(deck);
          for (let i = 0; i < 60; i++) {
            const unit = studio.spawn(arts[(i * i + (i >> 2)) % 3], deck);
            // Rows of them are at one depth, and the rows are a hair apart. Some cross the edge of the picture.
            unit.position.set(((i * 37) % 50) - 25, ((i * 11) % 30) - 15, (i % 4) * 1e-4);
            if (i % 2) unit.hold({ art: arts[i % 3], frame: 'still' });
          }
          return [
            [0, 0],
            [4, 0],
            [1, 50],
            [6, 90],
          ].map(([step, elevation]) => {
            studio.orbit(step, elevation);
            const picture = studio.draw3d(by);
            return { area: picture.area, wrong: picture.differences(studio.draw2d()) };
          });
        });
        for (const other of others) other.dispose();
        return results;
      }, isPerspective);
      for (const { area } of results) assertBetween(area, 1000, Infinity, 'their area');
      assert.deepEqual(
        results.map(({ wrong }) => wrong),
        Array(12).fill(0),
      );
    });

    it('the ground hides nothing that is drawn below the origin, but a wall in front hides it all', async () => {
      const areas = await game.evaluate(({ Studio, artOf, block, cube, three }, isPerspective) => {
        const studio = new Studio({ width: 64, height: 64, isPerspective });
        const ground = new three.Mesh(
          new three.PlaneGeometry(900, 900).rotateX(-Math.PI / 2),
          new three.MeshBasicMaterial(),
        );
        const wall = cube(60, 0x0000ff);
        studio.scene.add(ground, wall);
        studio.spawn(artOf(block('R', 20, 20), { frames: { still: { tiles: [{ cell: 0, x: -10, y: -12 }] } } }));
        return [20, 45, 90].flatMap((elevation) =>
          [-70, 70].map((toward) => {
            studio.orbit(3, elevation);
            wall.position.copy(studio.camera.position).setLength(toward);
            return studio.draw3d().find('R').area;
          }),
        );
      }, isPerspective);
      assert.deepEqual(areas, [400, 0, 400, 0, 400, 0]);
    });
  });
}

it('of two units, the nearer is on top from either side, whichever was made first', async () => {
  const seen = await game.evaluate(({ Studio, artOf }) => {
    const studio = new Studio({ width: 2, height: 2 });
    studio.spawn(artOf(['RR'])).position.z = 0.001;
    studio.spawn(artOf(['BB']));
    return [0, 4].flatMap((step) => (studio.orbit(step, 0), studio.drawBoth().map(([row]) => row)));
  });
  assert.deepEqual(seen, ['RR', 'RR', 'BB', 'BB']);
});

it('a mesh prop is lit as it would be on its own, and turned and mirrored with the grip', async () => {
  const results = await game.evaluate(({ Studio, artOf, three }) => {
    const holder = artOf(['.'], {
      frames: { still: { tiles: [], grips: { hand_r: { x: 4, y: -3, angle: 90 } } } },
      idle: { views: ['still'] },
    });
    const horn = () =>
      new three.Mesh(new three.ConeGeometry(6, 20).translate(0, 10, 0), new three.MeshLambertMaterial());
    return [1, -1].map((side) => {
      const [held, alone] = [0, 1].map(() => new Studio({ width: 64, height: 32 }));
      for (const { scene } of [held, alone])
        scene.add(new three.DirectionalLight(0xffffff, 3).translateZ(1).translateX(0.5));
      const unit = held.spawn(holder);
      unit.rotation.y = (side * Math.PI) / 2;
      unit.hold(horn());
      const stock = horn();
      stock.position.set(4 * side, 3, 0);
      stock.rotation.z = (-side * Math.PI) / 2;
      stock.scale.x = side;
      alone.scene.add(stock);
      const picture = held.draw3d();
      return { shades: new Set(picture.colors).size, wrong: picture.differences(alone.draw3d()) };
    });
  });
  for (const { shades, wrong } of results) {
    assertBetween(shades, 20, Infinity, 'the number of its shades');
    assertBetween(wrong, 0, 2, 'the number of pixels that differ');
  }
});

it('no cell bleeds into its neighbour, at any scale, with either filter', async () => {
  const seen = await game.evaluate(({ Studio, artOf, block }) =>
    (['nearest', 'linear'] as const).flatMap((filter) =>
      [0.23, 1, 2.71].map((zoom) => {
        const rows = [...block('R', 18, 1), ...block(`R${'G'.repeat(16)}R`, 1, 16), ...block('R', 18, 1)];
        const art = artOf(rows, { filter, cells: [{ id: 0, x: 1, y: 1, w: 16, h: 16 }] });
        const studio = new Studio({ width: 128, height: 128, zoom: [zoom, zoom] });
        [0, 33].forEach((tilt) => Object.assign(studio.spawn(art), { tilt }).position.set(0.37, -0.6 * tilt, 0));
        return [studio.draw3d(), studio.draw2d()].map(
          ({ area, colors }) => area > 0 && colors.every((color) => (color & 0xff) === 0),
        );
      }),
    ),
  );
  assert.deepEqual(seen, Array(6).fill([true, true]));
});

it('every sRGB level comes out as it went in, under tone mapping, and alpha is cut out at a half', async () => {
  const pictures = await game.evaluate(async ({ Studio, shipshape, wholeSheet, renderer, three }) => {
    const levels = Array.from({ length: 256 }, (_, level) => level);
    const bytes = [
      ...levels.flatMap((level) => [level, 255 - level, level, 255]),
      ...levels.flatMap((alpha) => [255, 0, 0, alpha]),
    ];
    const sheet = await createImageBitmap(new ImageData(new Uint8ClampedArray(bytes), 256), {
      premultiplyAlpha: 'none',
    });
    const studio = new Studio({ width: 256, height: 4 });
    studio.spawn(new shipshape.SpriteArt(wholeSheet(256, 2), [sheet]));
    Object.assign(renderer, { toneMapping: three.ACESFilmicToneMapping, toneMappingExposure: 2 });
    const pictures = [studio.draw3d(), studio.draw2d()].map(({ colors }) => [...colors.subarray(0, 512)]);
    renderer.toneMapping = three.NoToneMapping;
    return pictures;
  });
  const levels = Array.from({ length: 256 }, (_, level) => level);
  const expected = [
    ...levels.map((level) => level * 0x10001 + (255 - level) * 0x100),
    ...levels.map((alpha) => (alpha < 128 ? 0 : 0xff)),
  ];
  assert.deepEqual(pictures, [expected, expected]);
});

it('a crowd takes one draw call for each sheet, and leaves nothing behind', async () => {
  const { calls, area, before, later, isHookBack, children } = await game.evaluate(({ Studio, artOf, renderer }) => {
    const memory = () => ({ ...renderer.info.memory });
    const before = memory();
    const studio = new Studio({ width: 100, height: 100 });
    const hook = (studio.scene.onBeforeRender = () => {});
    const arts = ['R', 'G', 'B'].map((letter) => artOf([letter]));
    const calls = [];
    let area = 0;
    for (const count of [2, 4998]) {
      for (let i = 0; i < count; i++) studio.spawn(arts[i % 3]).position.set((i % 100) - 50, Math.floor(i / 100), 0);
      area = studio.draw3d().area;
      calls.push(renderer.info.render.calls);
    }
    studio.layer.dispose();
    for (const art of arts) art.dispose();
    return {
      calls,
      area,
      before,
      later: memory(),
      isHookBack: studio.scene.onBeforeRender === hook,
      children: studio.scene.children.length,
    };
  });
  assert.deepEqual([calls, area, later, isHookBack, children], [[2, 3], 4998, before, true, 0]);
});

describe('the visual update', () => {
  it('runs once in each render, not at all off screen, and is right at once on return', async () => {
    const { log, pictures } = await game.evaluate(({ Studio, artOf, cube }) => {
      const art = artOf(['RG'], {
        cells: [0, 1].map((id) => ({ id, x: id, y: 0, w: 1, h: 1 })),
        frames: {
          still: { tiles: [{ cell: 0, x: 0, y: -1 }], grips: { hand_r: { x: -1.5, y: -0.5 } } },
          spark: { tiles: [{ cell: 1, x: 0, y: -1 }] },
        },
        modes: { spell: { rig: 'sparks', stride: 10 } },
      });
      const studio = new Studio({ width: 8, height: 2 });
      const log: string[] = [];
      studio.layer.rigs.set('sparks', (_, row) => ({
        draw: ({ tick, view }) => (
          log.push(`${tick} ${view}`),
          ['body', { frame: 'spark', x: tick / Number(row.stride) }]
        ),
        dispose: () => log.push('disposed'),
      }));
      const unit = studio.spawn(art);
      unit.play('spell');
      unit.hold(cube(1, 0x0000ff));
      const pictures = [0, 500, 0].map((x, i) => {
        studio.layer.time = (10 * (i + 1)) / 60;
        unit.position.x = x;
        return studio.draw3d().rows[0];
      });
      unit.play('idle');
      return { log, pictures: [...pictures, studio.draw3d().rows[0]] };
    });
    assert.deepEqual(pictures, ['..B.RG..', '........', '..B.R..G', '..B.R...']);
    assert.deepEqual(log, ['10 0', '30 0', 'disposed']);
  });

  it("outlives the game's own hooks and scene.clear(), and heeds visibility and layers", async () => {
    const { log, areas } = await game.evaluate(({ Studio, artOf, three }) => {
      const studio = new Studio({ width: 4, height: 4 });
      const { scene } = studio;
      const log: string[] = [];
      studio.layer.rigs.set('log', () => ({ draw: () => (log.push('kit'), ['body']) }));
      const deck = new three.Group();
      const unit = studio.spawn(artOf(['R'], { modes: { idle: { rig: 'log' } } }), deck);
      const changes = [
        () => scene.add(deck),
        () => (scene.onBeforeRender = () => log.push('first')),
        () => {
          const replaced = scene.onBeforeRender.bind(scene);
          scene.onBeforeRender = (...parameters) => (replaced(...parameters), log.push('second'));
        },
        () => (scene.clear().add(deck).onBeforeRender = () => {}),
        () => (deck.visible = false),
        () => ((deck.visible = true), unit.layers.set(3)),
        () => studio.camera.layers.set(3),
        () => unit.removeFromParent(),
      ];
      return { log, areas: changes.map((change) => (change(), studio.draw3d().area)) };
    });
    assert.deepEqual(areas, [1, 1, 1, 1, 0, 0, 1, 0]);
    assert.deepEqual(log, ['kit', 'first', 'kit', 'first', 'second', 'kit', 'kit', 'kit']);
  });

  it('is not upset by a mirror that draws the scene in the midst of the picture', async () => {
    const [plain, mirrored] = await game.evaluate(({ Studio, artOf, block, Reflector, three }) => {
      const studio = new Studio({ width: 64, height: 64, isPerspective: true });
      studio.orbit(0, 30);
      studio.spawn(artOf(block('R', 6, 9))).position.set(12, 5, 0);
      const plain = studio.draw3d().rows;
      studio.scene.add(
        new Reflector(new three.PlaneGeometry(200, 200), { color: 0, textureWidth: 32, textureHeight: 32 }).rotateX(
          -Math.PI / 2,
        ),
      );
      return [plain, studio.draw3d().rows];
    });
    const feet = plain.findLastIndex((row) => row.includes('RRRRRR')) + 1;
    assert.deepEqual(mirrored.slice(0, feet), plain.slice(0, feet));
    assertBetween(feet, 26, 30, 'the row of its feet');
    assert.match(mirrored.slice(feet).join(), /R/, 'it has no reflection');
  });
});
