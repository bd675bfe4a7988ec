// Sprite units, as far as that needs no picture. tests/js/kit/billboards.test.ts has the rest.
import { Group, OrthographicCamera, Raycaster, Vector2, Vector3 } from 'three';
import { describe, expect, it, onTestFinished, vi } from 'vitest';

import {
  type Definition,
  type KitOptions,
  SpriteArt,
  type SpriteData,
  SpriteLayer,
} from '../../runtime/three/src/index.ts';
import { army, Game } from './game.ts';

const sheet = () => ({ width: 16, height: 16, close: vi.fn() });

const slinger = (): SpriteData => ({
  format: 'shipshape-sprite',
  version: 1,
  sheets: [{ image: 'the sheet #1.png' }],
  pixel: [0.5, 2],
  cells: [{ id: 0, x: 0, y: 0, w: 8, h: 16 }],
  frames: {
    stand: { tiles: [{ cell: 0, x: -4, y: -16 }], grips: { hand_r: { x: 2, y: -5 } } },
    swing: { tiles: [{ cell: 0, x: 0, y: -16 }], grips: { hand_r: { x: 12, y: -10 } } },
  },
  sequences: {
    walk: { frames: ['stand', 'swing'], ticks: [10, 10], loop: true, events: [{ name: 'step', tick: 0 }] },
    attack: { frames: ['stand', 'swing'], ticks: [30, 60], events: [{ name: 'hit', tick: 30 }] },
  },
  animations: { walk: { views: ['walk'], speed: 40 }, attack: { views: ['attack'] } },
  idle: { views: ['stand'] },
  modes: { sling: { animation: 'attack', launch: [8, 5], damage: 3 } },
});

const artOf = (data = slinger()) => new SpriteArt(data, [sheet()], 'slinger.sprite.json');

function spawned(mode: string) {
  const layer = new SpriteLayer({ pixelScale: 3 });
  layer.time = 100;
  const unit = layer.spawn(artOf());
  unit.play(mode);
  return { layer, unit };
}

describe('events', () => {
  it.for([1, 7, 200])('are each taken once, at %i ticks a frame', (ticks) => {
    for (const [mode, name, expected] of [
      ['attack', 'hit', [30]],
      ['walk', 'step', [0, 20, 40, 60, 80, 100]],
    ] as const) {
      const { layer, unit } = spawned(mode);
      const taken = unit.takeEvents();
      for (let left = 100; left > 0; left -= ticks) {
        layer.time += Math.min(ticks, left) / 60;
        const due = unit.takeEvents();
        for (const { tick } of due) expect(unit.tick - tick).toSatisfy((late: number) => late >= 0 && late < ticks);
        taken.push(...due, ...unit.takeEvents());
      }
      expect(taken).toEqual(expected.map((tick) => ({ name, tick })));
      expect(unit.hasEnded).toBe(mode === 'attack');
    }
  });

  it('wait, as the animation does, until the unit has settled', () => {
    const { layer, unit } = spawned('attack');
    unit.isSettled = false;
    layer.time += 5;
    expect([unit.tick, unit.takeEvents(), unit.hasEnded]).toEqual([0, [], false]);
    unit.isSettled = true;
    layer.time += 0.5;
    expect([unit.tick, unit.takeEvents()]).toEqual([30, [{ name: 'hit', tick: 30 }]]);
  });
});

it('a launch point is forward along the facing and straight up, under any parent', () => {
  const { unit } = spawned('sling');
  const deck = new Group().add(unit);
  deck.position.set(100, 1, 0);
  deck.scale.setScalar(2);
  deck.rotation.y = Math.PI / 3;
  unit.rotation.y = Math.PI / 6;
  expect(unit.launchPoint().distanceTo(new Vector3(100 + 8 * 0.5 * 3 * 2, 1 + 5 * 2 * 3 * 2, 0))).toBeLessThan(1e-9);
});

it('a ray hits a unit within its tiles', () => {
  const { unit } = spawned('idle');
  const camera = new OrthographicCamera(-100, 100, 100, -100, 0, 100).translateZ(50);
  camera.updateMatrixWorld();
  const distances = [
    [0.05, 0.9],
    [0.07, 0.9],
    [0, 0.97],
  ].map(([x, y]) => {
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2(x, y), camera);
    return raycaster.intersectObject(unit).map(({ distance }) => distance);
  });
  expect(distances).toEqual([[50], [], []]);
});

describe('a mode', () => {
  it('is a row that the game can read and add, under any name', () => {
    const art = artOf(JSON.parse(JSON.stringify(slinger()).replaceAll('"attack"', '"__proto__"')) as SpriteData);
    art.addMode('lob', { animation: '__proto__', damage: 9 });
    expect([...art.modes.keys()]).toEqual(['walk', '__proto__', 'sling', 'lob']);
    expect([art.modes.get('lob')!.damage, art.timing('constructor')]).toEqual([9, undefined]);
    expect(art.timing('lob')).toEqual({ ticks: 90, loops: false, events: [{ name: 'hit', tick: 30 }] });
    expect(() => art.addMode('dance', { animation: 'toString' })).toThrow(/slinger.*"dance".*"toString"/);
  });

  it('whose rig is not registered is refused, and the last goes on', () => {
    const { unit } = spawned('walk');
    unit.art.addMode('whirl', { rig: 'flail' });
    expect(() => unit.play('whirl')).toThrow(/slinger.*"whirl".*"flail"; add its factory/);
    expect(unit.mode).toBe('walk');
  });
});

describe('unsound data is refused, with the file, the cause and a remedy', () => {
  const faults: [string, string, RegExp][] = [
    ['"version":1', '"version":2', /version 2; update/],
    ['"cell":0', '"cell":9', /frame "stand" uses the cell "9".*; correct/],
    ['"w":8', '"w":17', /cell 0 is .*; make it .*16 × 16/],
    ['"id":0', '"id":0,"sheet":1', /the sheet of cell 0 is 1; make it 0 to 0/],
    ['["stand","swing"]', '["stand","constructor"]', /sequence "walk" uses the frame "constructor".*; correct/],
    ['[10,10]', '[10]', /"ticks" of sequence "walk" is \[10\]; make it 2/],
    ['[10,10]', '[0,0]', /"ticks" of sequence "walk".*above 0/],
    ['"tick":30', '"tick":90', /event "hit" of sequence "attack" is 90; make it 0 to 89/],
    ['["walk"]', '["walk","walk","walk"]', /"views" of animation "walk".*one, two or eight/],
    ['["attack"]', '["atack"]', /animation "attack" uses the sequence "atack".*; correct/],
    ['{"views":["stand"]}', 'null', /"idle" is null; make it/],
    ['"launch":[8,5]', '"prop":"stone"', /mode "sling" uses the frame "stone".*; correct/],
    ['[0.5,2]', '[0,2]', /"pixel" is \[0,2\]; make it/],
  ];
  it.for(faults)('%s as %s', ([sound, unsound, message]) => {
    const read = () => artOf(JSON.parse(JSON.stringify(slinger()).replace(sound, unsound)) as SpriteData);
    expect(read).toThrow(message);
    expect(read).toThrow(/^slinger\.sprite\.json cannot be used/);
  });
});

describe('in a kit', () => {
  const baked = { pixelsPerMetre: 10, height: 2, elevation: 40 };

  /** The model of `tank` is lost. */
  async function start(definitions: Definition[], options: Partial<KitOptions> = {}) {
    const images: ReturnType<typeof sheet>[] = [];
    vi.stubGlobal('createImageBitmap', () => Promise.resolve(images[images.push(sheet()) - 1]));
    onTestFinished(() => void vi.unstubAllGlobals());
    const sprite = { path: 'tank.sprite.json', portrait: 'tank.portrait.webp', icon: 'tank.icon.webp' };
    const files = new Map<string, object>([
      [
        'manifest.json',
        {
          format: 'shipshape-manifest',
          version: 1,
          assets: { 'units/tank': { sidecar: 'lost.json', models: [], sprite } },
          sprites: { 'drawn/slinger': { path: 'drawn/slinger.json' } },
        },
      ],
      ['drawn/slinger.json', slinger()],
      ['drawn/the sheet #1.png', {}],
      ['tank.sprite.json', { ...slinger(), baked }],
      ['the sheet #1.png', {}],
    ]);
    const answer = (path: string) => (files.has(path) ? Response.json(files.get(path)) : undefined);
    const game = await Game.start({ definitions, ...options }, army.outFolder, answer);
    return { game, images, files, show: (id: string) => game.show(game.kit.spawn(id)) };
  }

  it('a definition with only a spriteKey is a sprite unit, whose art is shared, and freed with the last', async () => {
    const { game, images, show } = await start([{ id: 'unit', spriteKey: 'slinger', renderScale: 2 }], {
      pixelScale: 3,
    });
    const [first, second] = [await show('unit'), await show('unit')];
    expect([first.isFallback, first.sprite!.pixelScale, game.warnings]).toEqual([true, 6, []]);
    expect(game.requests).toEqual(['manifest.json', 'drawn/slinger.json', 'drawn/the sheet #1.png']);
    for (const [unit, closed] of [
      [first, 0],
      [second, 1],
    ] as const) {
      unit.dispose();
      await game.settle();
      expect(images[0].close).toHaveBeenCalledTimes(closed);
    }
  });

  it('a sprite joins in at the time of its state, and a blow lasts as long as its animation', async () => {
    const { game } = await start([{ id: 'unit', spriteKey: 'slinger' }]);
    const unit = game.kit.spawn('unit');
    unit.strike();
    game.run(0.25);
    await game.show(unit);
    expect([unit.sprite!.mode, unit.sprite!.tick, unit.socketPosition('hand_r')]).toEqual([
      'attack',
      15,
      new Vector3(0, 10, 1),
    ]);
    game.run(1, () => unit.setState('idle'));
    expect([unit.state, unit.sprite!.tick, unit.socketPosition('hand_r')]).toEqual([
      'attack',
      75,
      new Vector3(0, 20, 6),
    ]);
    game.run(0.3, () => unit.setState('idle'));
    expect(unit.sprite!.mode).toBe('idle');
  });

  it('a sprite’s hit event comes at the end of a wind-up', async () => {
    const { game, show } = await start([{ id: 'unit', spriteKey: 'slinger' }]);
    const unit = await show('unit');
    unit.strike({ windUp: 0.2 });
    game.run(0.15);
    expect(unit.sprite!.takeEvents()).toEqual([]);
    game.run(0.07);
    expect(unit.sprite!.takeEvents()).toEqual([{ name: 'hit', tick: 30 }]);
  });

  it("a sprite walks at the unit's pace", async () => {
    const { game, show } = await start([{ id: 'unit', spriteKey: 'slinger' }]);
    const unit = await show('unit');
    unit.speed = 3 * 40 * 0.5;
    game.run(0.5, () => unit.setState('walk'));
    expect(unit.sprite!.tick).toBe(90);
  });

  it("a model's own sprite has its size and its turn, and another's only the size", async () => {
    const { game, show } = await start([
      { id: 'own', modelId: 'tank', gridWidth: 2, baseRotationY: 1 },
      { id: 'other', modelId: 'golem', spriteKey: 'tank', baseRotationY: 1 },
    ]);
    const units = [await show('own'), await show('other'), await game.show(game.kit.spawnAsset('tank'))];
    const facts = units.map(({ sprite, height }) => [height, sprite!.pixelScale, sprite!.rotation.y + 0]);
    expect(facts).toEqual([
      [56, 2.8, -1],
      [28, 1.4, 0],
      [2, 0.1, 0],
    ]);
  });

  it("baked portraits and icons serve unless the game's own are named", async () => {
    const definitions = [
      { id: 'baked', modelId: 'tank' },
      { id: 'named', modelId: 'tank', portraitKey: 'face', icon: 'shield' },
    ];
    const { kit } = (await start(definitions)).game;
    const names = definitions.flatMap(({ id }) =>
      [kit.portraitUrl(id), kit.iconUrl(id)].map((url) => url!.split('/').at(-1)),
    );
    expect(names).toEqual(['tank.portrait.webp', 'tank.icon.webp', 'face.png', 'shield.png']);
  });

  it('any listed art is handed out, is tried again if it was lost, and lasts as long as the kit', async () => {
    const { game, images, files } = await start([]);
    const { kit } = game;
    expect(kit.sprites).toEqual(['drawn/slinger', 'units/tank']);
    await expect(kit.loadSprite('archer')).rejects.toThrow(/no sprite "archer"; use one of/);
    files.delete('the sheet #1.png');
    await expect(kit.loadSprite('tank')).rejects.toThrow(/the%20sheet%20%231\.png cannot be used.*404/);
    files.set('the sheet #1.png', {});
    expect(await kit.loadSprite('tank')).toBe(await kit.loadSprite('units/tank'));
    kit.dispose();
    await game.settle();
    expect(images.map(({ close }) => close.mock.calls.length)).toEqual([1]);
  });

  it('a unit may be disposed while its sprite loads', async () => {
    const { game, images } = await start([{ id: 'unit', spriteKey: 'slinger' }]);
    const unit = game.kit.spawn('unit');
    unit.dispose();
    await unit.ready;
    await game.settle();
    expect([unit.sprite, game.warnings, images[0].close.mock.calls.length]).toEqual([undefined, [], 1]);
  });
});
