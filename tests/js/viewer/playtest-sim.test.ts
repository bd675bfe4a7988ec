// The simulation alone, with no browser.
import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { advance, type Frame, muster } from '../../../viewer/src/playtest/sim/battle.ts';
import { brookAt, halfLength, halfWidth, lastStep } from '../../../viewer/src/playtest/sim/field.ts';
import { isAlive, type Setup } from '../../../viewer/src/playtest/sim/state.ts';
import { faultsOf, kindOf, type Limits, limits, spells } from '../../../viewer/src/playtest/sim/stats.ts';
import { checkout } from '../locations.ts';

type Stats = Record<string, unknown>;

/** Each stat is at its least, at its most, or near its usual value. */
function randomSetup(seed: number): Setup {
  let dice = seed * 7919 + 1;
  const below = (count: number) => (dice = (dice * 48271) % 2147483647) % count;
  const pick = <T>(choices: readonly T[]) => choices[below(choices.length)];
  const stat = ({ least, most, usual }: Limits) => pick([least, most, usual, usual, usual, 2 * usual, 3 * usual, 3]);
  const kinds = Array.from({ length: 4 }, () =>
    kindOf({
      ...Object.fromEntries(Object.entries(limits).map(([key, limit]) => [key, stat(limit)])),
      spell: pick([null, ...spells]),
      canHop: pick([true, false]),
      isFlying: pick([true, false, false]),
    }),
  );
  return { seed, kinds, armies: [0, 1].map(() => Array.from({ length: 1 + below(8) }, () => below(4))) };
}

function setupOf(blue: Stats[], red: Stats[], seed = 1): Setup {
  const armies = [blue.map((_, i) => i), red.map((_, i) => blue.length + i)];
  return { seed, kinds: [...blue, ...red].map(kindOf), armies };
}

const endOf = (setup: Setup): Frame => advance(muster(setup), 'end')[0];
const wholeOf = (blue: Stats[], red: Stats[]): Frame[] => advance(muster(setupOf(blue, red)), lastStep);
const happenings = (frames: Frame[], type: string) =>
  frames.flatMap((frame) => frame.happenings).filter((each) => each.type === type);

describe('the playtest’s simulation', () => {
  it('ends any battle with a true outcome, in whole numbers and on the field', () => {
    const outcomes = new Set<unknown>();
    for (let seed = 0; seed < 100; seed++) {
      const setup = randomSetup(seed);
      const { state } = endOf(setup);
      const standing = [...new Set(state.fighters.filter(isAlive).map(({ side }) => side))];
      assert.equal(state.outcome, standing.length === 1 ? standing[0] : 'draw', `seed ${seed}`);
      assert.ok(standing.length === 2 ? state.step === lastStep : state.step <= lastStep, `seed ${seed}`);
      JSON.stringify(state, (key, value: unknown) => {
        assert.ok(typeof value !== 'number' || Number.isSafeInteger(value), `seed ${seed}: ${key}`);
        return value;
      });
      for (const fighter of state.fighters) {
        assert.ok(Math.abs(fighter.x) <= halfLength && Math.abs(fighter.z) <= halfWidth, `seed ${seed}`);
        assert.ok(isAlive(fighter) ? fighter.hp > 0 && fighter.hp <= setup.kinds[fighter.kind].hp : fighter.hp === 0);
      }
      outcomes.add(state.outcome);
    }
    assert.deepEqual(outcomes, new Set([0, 1, 'draw']));
  });

  it('gives the same hash however its steps are batched', () => {
    for (let seed = 0; seed < 20; seed++) {
      const battle = muster(randomSetup(seed));
      for (const count of [1, 7, seed + 1, 40, 90]) advance(battle, count);
      assert.equal(advance(battle, 'end')[0].hash, endOf(randomSetup(seed)).hash, `seed ${seed}`);
    }
  });

  it('gives another hash for another seed, and for a change in any stat', () => {
    const all = {
      ...Object.fromEntries(Object.entries(limits).map(([key, { usual }]) => [key, usual])),
      spell: 'fireball',
    };
    const hashWith = (change: Stats, seed = 1) => endOf(setupOf([{ ...all, ...change }], [{ hp: 150 }], seed)).hash;
    const changes = [
      ...Object.keys(limits).map((key) => ({ [key]: 3 })),
      { spell: 'frost' },
      { canHop: true },
      { isFlying: true },
    ];
    for (const change of changes) assert.notEqual(hashWith(change), hashWith({}), JSON.stringify(change));
    assert.notEqual(hashWith({}, 2), hashWith({}));
    assert.equal(hashWith({ modelId: 'other', renderScale: 3 }), hashWith({}));
  });

  it('uses no clock and no arithmetic that engines may do differently, and imports nothing else', () => {
    const files = globSync(join(checkout, 'viewer/src/playtest/sim/*.ts'));
    assert.ok(files.length > 0);
    for (const file of files) {
      const forbidden = /Math\.(?!abs|ceil|floor|imul|max|min|round|sign|sqrt)| \*\* |Date|performance|from '(?!\.\/)/;
      assert.doesNotMatch(readFileSync(file, 'utf8'), forbidden, file);
    }
  });

  it('favours neither side', () => {
    const army = [{}, {}, { range: 3 }, { spell: 'fireball', range: 4 }];
    const outcomes = Array.from({ length: 200 }, (_, seed) => endOf(setupOf(army, army, seed)).state.outcome);
    const [blue, red] = [0, 1].map((side) => outcomes.filter((outcome) => outcome === side).length);
    assert.ok(Math.abs(blue - red) < 40, `${blue} to ${red}`);
  });

  it('hops a brook dry-shod, and sooner than it wades one', () => {
    const crossing = (canHop: boolean) =>
      wholeOf([{ canHop }], [{ speed: 0.1 }])
        .map(({ state }) => state.fighters[0])
        .filter(({ x }) => brookAt(x) === -2700);
    assert.deepEqual(new Set(crossing(true).map(({ action }) => action)), new Set(['hop']));
    assert.deepEqual(new Set(crossing(false).map(({ action }) => action)), new Set(['walk']));
    assert.ok(crossing(true).length < crossing(false).length);
  });

  it('lets no two that hop pass each other until the time is up', () => {
    const [slow, usual] = [{ canHop: true, speed: 0.3, hp: 130, armor: 2 }, { canHop: true }];
    for (let seed = 1; seed <= 100; seed++)
      for (const speed of [0.3, 0.5, 0.8]) {
        const { state } = endOf(setupOf([{ ...slow, speed }], [usual], seed));
        assert.ok(state.step < lastStep, `seed ${seed}, at speed ${speed}`);
      }
  });

  it('pays for spells with what is gathered, until the crystal is spent', () => {
    const casts = (gatherRate: number) =>
      happenings(
        wholeOf(
          [
            { spell: 'fireball', spellCost: 20, hp: 5000 },
            { gatherRate, hp: 5000 },
          ],
          [{ hp: 9000 }],
        ),
        'cast',
      ).length;
    // A side starts with 20 mana, and its crystal holds 150.
    assert.deepEqual([casts(0), casts(10)], [1, 8]);
  });

  it('wounds at a distance only when the missile lands', () => {
    const frames = wholeOf([{ range: 6, damage: 10 }], [{}]);
    const [launch, impact] = ['launch', 'impact'].map((type) =>
      frames.findIndex((frame) => happenings([frame], type).length > 0),
    );
    assert.ok(impact > launch + 10);
    assert.equal(frames[impact - 1].state.fighters[1].hp, 100);
    assert.ok(Math.abs(frames[impact].state.fighters[1].hp - 90) <= 2);
  });

  it('heals friends and slows enemies', () => {
    const healths = wholeOf([{}, { spell: 'heal', range: 4, damage: 1 }], [{}]).map(
      ({ state }) => state.fighters[0].hp,
    );
    assert.ok(healths.some((hp, i) => hp > healths[i - 1]));
    const firstStrike = (spell: string) =>
      wholeOf([{ spell, speed: 0.1 }], [{}]).findIndex(({ state }) => state.fighters[1].action === 'attack');
    assert.ok(firstStrike('frost') > firstStrike('fireball') + 20);
  });

  it('refuses a stat that is zero, negative, huge or no number', () => {
    for (const key of ['hp', 'speed', 'damage', 'range', 'cooldown', 'gridWidth']) {
      for (const value of [0, -1, 1e12, NaN, Infinity, '7', true, [1], {}]) {
        assert.deepEqual([...faultsOf({ [key]: value }).keys()], [key]);
        assert.throws(() => kindOf({ id: 'imp', [key]: value }), new RegExp(`imp: ${key} is .* Give a`));
      }
    }
  });
});
