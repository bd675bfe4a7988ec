import { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';

import type { State, Unit } from '../../runtime/three/src/index.ts';
import { hasCorpus } from '../js/kit/army.ts';
import { boundsOf } from '../js/oracle/surface.ts';
import { readJson } from '../js/release.ts';
import { dice, times } from '../js/scenes/dice.ts';
import { army, drawn, frame_s, Game, gapBetween } from './game.ts';

const champion = (random = () => 0) => Game.with({ modelId: 'champion' }, { random });
const topOf = (unit: Unit) => boundsOf(drawn(unit)).max.y;
const armOf = (unit: Unit) => unit.model!.getObjectByName('RightArm')!.quaternion.clone().normalize();

describe('the nine states', () => {
  it.for([
    ['attack', 'Attack', 0.9],
    ['death', 'Death', 1.3],
    ['hop', 'Jump', 0.6],
    ['special_1', 'Special_1', 0.5],
    ['special_2', 'Special_2', 0.75],
    ['special_3', 'Special_3', 1.25],
  ] as const)('%s plays once and holds its end', async ([state, name, duration_s]) => {
    const [game, unit] = await champion();
    game.run(2, () => unit.setState(state));
    const end = drawn(unit);
    game.run(0.4, () => unit.setState(state));
    expect([unit.state, unit.clip]).toEqual([state, { name, time: expect.closeTo(duration_s, 4) as number }]);
    expect(gapBetween(drawn(unit), end)).toBe(0);
  });

  it.for([
    ['idle', 'knight', 'Idle', 2.4],
    ['walk', 'knight', 'Walk', 1],
    ['gather', 'champion', 'Gather', 1.1],
  ] as const)('%s repeats', async ([state, modelId, name, duration_s]) => {
    const [game, unit] = await Game.with({ modelId });
    game.run(2 * duration_s + 0.3, () => unit.setState(state));
    expect(unit.clip).toEqual({ name, time: expect.closeTo(0.3, 4) as number });
  });

  it('one that is set while the model loads is joined where it has got to', async () => {
    const game = await Game.start({ definitions: [{ id: 'guard', modelId: 'knight' }] });
    const unit = game.kit.spawn('guard');
    unit.setState('death');
    game.run(0.5);
    await game.show(unit);
    expect(unit.clip).toEqual({ name: 'Death', time: expect.closeTo(0.5) as number });
  });

  it.for<State>(['gather', 'hop', 'special_1'])('%s without a clip idles', async (state) => {
    const [game, unit] = await Game.with({ modelId: 'knight' });
    game.run(0.3, () => unit.setState('walk'));
    game.run(0.3, () => unit.setState(state));
    expect([unit.state, unit.clip?.name]).toEqual([state, 'Idle']);
    expect(boundsOf(drawn(unit)).min.y).toBeLessThan(1);
  });

  it('without a clip, a unit keels over for death, and bounces if it can hop', async () => {
    const [game, unit] = await Game.with({ modelId: 'orc/units/catapult', canHop: true });
    game.run(0.35, () => unit.setState('hop'));
    expect(boundsOf(drawn(unit)).min.y).toBeGreaterThan(5);
    game.run(1);
    expect(boundsOf(drawn(unit)).min.y).toBeCloseTo(0, 0);
    const standing = boundsOf(drawn(unit));
    game.run(2, () => unit.setState('death'));
    // On its side, it is as wide as it was tall, and none of it is underground.
    const { min, max } = boundsOf(drawn(unit));
    expect(max.x).toBeLessThan(0.2 * standing.max.x);
    expect(min.x).toBeLessThan(-0.9 * standing.max.y);
    expect(min.y).toBeGreaterThan(-0.01);
    expect(min.y).toBeLessThan(0.2 * standing.max.y);
  });

  it.for([0.1, 0.3, 1.5])('a strike with a wind-up of %s s lands then, and is over in its time', async (windUp) => {
    const [game, unit] = await champion();
    const reach = () => unit.socketPosition('weapon_tip').z;
    unit.strike();
    const reaches: number[] = [];
    game.run(0.9, () => reaches.push(reach()));
    const [least, most] = [Math.min(...reaches), Math.max(...reaches)];

    unit.strike({ windUp, duration: windUp + 0.1 });
    game.run(windUp, () => unit.setState('idle'));
    expect(reach()).toBeGreaterThan(most - 0.1 * (most - least));
    game.run(0.1 + frame_s);
    expect(unit.clip!.time).toBeCloseTo(0.9);
    unit.setState('idle');
    expect(unit.state).toBe('idle');
  });

  it('one long step ends in the same idle, at the same moment, as many short ones', async () => {
    const [[game, unit], [other, twin]] = [await champion(), await champion()];
    game.run(11);
    other.step(11);
    expect(unit.clip!.time).toBeGreaterThan(0);
    expect(twin.clip).toEqual({ name: unit.clip!.name, time: expect.closeTo(unit.clip!.time) as number });
  });

  it('a unit that cannot hop never does', async () => {
    const [game, unit] = await Game.with({ modelId: 'champion', canHop: false });
    game.run(0.3, () => unit.setState('hop'));
    expect(unit.state).toBe('idle');
  });

  it("leave the unit's own transform to the game, and survive a clock that is no number", async () => {
    const [game, unit] = await Game.with({ modelId: 'champion', isNaval: true, canHop: true });
    unit.position.set(1, 2, 3);
    for (const state of ['walk', 'attack', 'hop', 'death'] as const) game.run(0.2, () => unit.setState(state));
    unit.sink();
    for (const seconds of [NaN, -1, Infinity, 0.5]) game.step(seconds);
    expect([unit.position, unit.quaternion.w, unit.scale.y]).toEqual([new Vector3(1, 2, 3), 1, 1]);
    expect(topOf(unit)).not.toBeNaN();
  });
});

describe('a cross-fade', () => {
  it('starts from the old pose, is half way at half time, and ends in the new clip alone', async () => {
    const start = (fadeSeconds: number) => Game.with({ modelId: 'knight' }, { fadeSeconds, detail: 0.01 });
    const games = await Promise.all([start(0.6), start(0), start(0)]);
    const [fading, cut, idling] = games.map(([, unit]) => unit);
    const run = (seconds: number) => games.forEach(([game]) => game.step(seconds));
    fading.setState('attack');
    cut.setState('attack');
    run(0);
    expect(gapBetween(drawn(fading), drawn(idling))).toBeLessThan(1e-4);
    run(0.3);
    expect(armOf(cut).angleTo(armOf(idling))).toBeGreaterThan(0.5);
    expect(armOf(fading).angleTo(armOf(idling).slerp(armOf(cut), 0.5))).toBeLessThan(0.01);
    run(0.31);
    expect(gapBetween(drawn(fading), drawn(cut))).toBe(0);
  });

  it('that is cut short does not jump', async () => {
    const [game, unit] = await champion();
    const { pick } = dice(1);
    game.run(0.5, () => {
      const before = drawn(unit);
      unit.setState(pick(['idle', 'walk', 'attack', 'gather', 'death'] as const));
      game.step(0);
      expect(gapBetween(drawn(unit), before)).toBeLessThan(1e-3);
    });
  });
});

describe('pools', () => {
  it('give each blow the clip that the random source picks', async () => {
    let roll = 0;
    const [game, unit] = await champion(() => roll);
    const blows = [0.9, 0, 0.5, 0.5, 1].map((next) => {
      game.run(0.2);
      roll = next;
      unit.strike();
      return unit.clip;
    });
    const names = ['Attack_High', 'Attack', 'Attack_Low', 'Attack_Low', 'Attack_High'];
    expect(blows).toEqual(names.map((name) => ({ name, time: 0 })));
  });

  it('play several idles once each', async () => {
    const [game, unit] = await champion();
    const seen = [1, 2, 2, 2].map((seconds) => (game.run(seconds), unit.clip?.name));
    expect(seen).toEqual(['Idle', 'Idle_Look', 'Idle', 'Idle_Look']);
  });

  it('replay alike from one seed', async () => {
    async function battle(seed: number) {
      const { between } = dice(seed);
      const [, unit] = await champion(() => between(0, 1));
      return times(20, () => (unit.strike(), unit.clip?.name));
    }
    expect(await battle(1)).toEqual(await battle(1));
    expect(await battle(1)).not.toEqual(await battle(2));
  });
});

describe('a walk', () => {
  const { bounds, clips } = readJson<{ bounds: { max: number[] }; clips: { walk: { speed: number }[] } }>(
    army.assets['human/units/knight'].sidecarPath,
  );
  /** World units a second at which a knight of the standard height takes its own strides. */
  const natural = (clips.walk[0].speed * 28) / bounds.max[1];

  it.for([
    [1, 1, 1],
    [2, 1, 2],
    [0.5, 1, 0.5],
    [1, 2, 0.5],
  ])('at %d times its own speed, and %d times the size, plays at %d', async ([speed, renderScale, rate]) => {
    const [game, unit] = await Game.with({ modelId: 'knight', renderScale });
    unit.speed = speed * natural;
    game.run(0.4, () => unit.setState('walk'));
    expect(unit.clip!.time).toBeCloseTo(0.4 * rate, 3);
  });

  it('measures its speed when it is not told', async () => {
    const [game, unit] = await Game.with({ modelId: 'knight' });
    unit.setState('walk');
    const stride = () => (unit.position.x += 1.5 * natural * frame_s);
    game.run(2, stride);
    const before = unit.clip!.time;
    game.run(0.2, stride);
    expect((unit.clip!.time - before + 1) % 1).toBeCloseTo(0.3, 2);
  });
});

describe('a special', () => {
  it.for([1, 2, 3] as const)('%d plays through an unchanged setState, which then takes over', async (special) => {
    const [game, unit] = await champion();
    game.run(0.2, () => unit.setState('walk'));
    unit.triggerSpecial(special);
    game.run(0.4, () => unit.setState('walk'));
    expect([unit.state, unit.clip?.name]).toEqual([`special_${special}`, `Special_${special}`]);
    game.run(1, () => unit.setState('walk'));
    expect([unit.state, unit.clip?.name]).toEqual(['walk', 'Walk']);
  });

  it('gives way to a change of state', async () => {
    const [game, unit] = await champion();
    unit.triggerSpecial(3);
    game.run(0.1, () => unit.setState('death'));
    expect(unit.clip?.name).toBe('Death');
  });
});

describe('a corpse', () => {
  it.for([
    { modelId: 'knight' },
    { modelId: 'orc/units/catapult' },
    { modelId: 'gyrocopter' },
    { modelId: 'knight', deathStyle: 'shatter' },
  ])('of %j lies until told to sink, and comes back with another state', async (keys) => {
    const [game, unit] = await Game.with(keys);
    game.run(4, () => unit.setState('death'));
    const lying = topOf(unit);
    expect(lying).toBeGreaterThan(1);
    unit.sink(1);
    game.run(0.2, () => unit.setState('death'));
    expect(topOf(unit)).toBeLessThan(lying - 1);
    game.run(0.85, () => unit.setState('death'));
    expect(topOf(unit)).toBeLessThan(0);
    game.run(0.5, () => unit.setState('idle'));
    expect(topOf(unit) / 28).toBeCloseTo(1, 1);
  });
});

describe('a clip by name', () => {
  it('repeats, even one that its state plays once, until the state changes', async () => {
    const [game, unit] = await champion();
    expect([unit.playClip('Attack_Low'), unit.playClip('Attack_Low', 1), unit.playClip('Dance')]).toEqual([
      true,
      false,
      false,
    ]);
    game.run(1.6, () => unit.setState('idle'));
    expect(unit.clip).toEqual({ name: 'Attack_Low', time: expect.closeTo(0.2, 4) as number });
    unit.setState('walk');
    expect(unit.clip?.name).toBe('Walk');
  });

  it('can be asked for before the unit is ready, and null is the rest pose', async () => {
    const game = await Game.start();
    const unit = game.kit.spawnAsset('knight');
    unit.playClip(null);
    await game.show(unit);
    game.run(0.2);
    const rest = drawn(unit);
    game.run(0.5);
    expect([unit.clip, gapBetween(drawn(unit), rest)]).toEqual([undefined, 0]);
  });

  it.skipIf(!hasCorpus).for([true, false])(
    'is found outside the pools only with otherClips: %s',
    async (otherClips) => {
      const [, unit] = await Game.with({ modelId: 'RobotExpressive' }, { otherClips });
      expect(unit.playClip('Dance')).toBe(otherClips);
    },
  );
});
