// What the form does to a `.play.json`, with no browser.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { Draft } from '../../../viewer/src/playtest/draft.ts';
import { battleFaults, guessWarning, planOf, savingFaults } from '../../../viewer/src/playtest/plan.ts';

const catalogue = { assets: ['gyrocopter', 'units/knight'], drawn: ['skirmisher'] };
const draftOf = (...units: unknown[]) => new Draft({ defOverrides: { units } }, catalogue);
const messagesOf = (faults: { message: string }[]) => faults.map(({ message }) => message).join('\n');

describe('a draft of .play.json', () => {
  it('has a battle for any manifest, in which the first four of its ids fight', () => {
    for (const assets of [[], ['chest'], ['soldier', 'mage'], ['__proto__', 'a/b', 'constructor', 'tank']]) {
      const draft = new Draft(null, { assets, drawn: [] });
      assert.deepEqual(battleFaults(draft), []);
      const { definitions } = planOf(draft);
      for (const id of assets) assert.equal(definitions.find((each) => each.id === id)?.modelId, id);
    }
  });

  it('names those that the usual armies have no room for', () => {
    assert.deepEqual(new Draft(null, { assets: [...'abcde'], drawn: ['f'] }).leftOut, ['e', 'f']);
  });

  it('agrees with the kit on what is inherited, and edits the entry that has the last word', () => {
    const draft = draftOf(
      { id: 'imp', hp: 3 },
      { id: 'imp', baseId: 'elder', hp: 2, armor: 2 },
      { id: 'elder', baseId: 'mage', speed: 4 },
      { id: 'mage', damage: 9, modelId: null },
    );
    draft.set('imp', 'hp', 30);
    draft.set('imp', 'armor', 20);
    for (const [id, resolved] of draft.resolve())
      assert.deepEqual({ ...draft.definition(id), baseId: 0 }, { ...resolved, baseId: 0 });
    const { hp, armor, speed, damage, modelId } = draft.definition('imp');
    assert.deepEqual([hp, armor, speed, damage, modelId], [30, 20, 4, 9, null]);
    draft.set('imp', 'hp', undefined);
    assert.deepEqual(draft.play.defOverrides?.units?.[0], { id: 'imp', baseId: 'elder', armor: 20 });
  });

  it('saves a stat of the game’s that it cannot fight with, but not one that was typed', () => {
    const entry = { id: 'tower', speed: 0, damage: { least: 1, most: 6 } };
    const [draft, saved] = [draftOf(entry), draftOf(entry)];
    assert.deepEqual([battleFaults(draft), savingFaults(draft, saved)], [[], []]);
    draft.enlist(0, 'tower', 1);
    assert.deepEqual(
      battleFaults(draft).map(({ control }) => control),
      ['speed', 'damage'],
    );
    draft.set('tower', 'hp', 'lots');
    assert.deepEqual(
      savingFaults(draft, saved).map(({ control }) => control),
      ['hp'],
    );
  });

  it('warns when an army rests on a base that it cannot know', () => {
    const draft = draftOf({ id: 'hero', baseId: 'Soldier' });
    assert.equal(guessWarning(draft), undefined);
    draft.enlist(0, 'hero', 1);
    assert.match(guessWarning(draft)!, /"Soldier" are a guess/);
  });

  it('names what the kit would refuse, and can still show it', () => {
    const cycle = draftOf({ id: 'a', baseId: 'b', hp: 1 }, { id: 'b', baseId: 'a' });
    assert.match(messagesOf(battleFaults(cycle)), /make a cycle/);
    assert.equal(cycle.definition('b').hp, 1);
    assert.match(messagesOf(savingFaults(draftOf(null), draftOf(null))), /units\[0\] has no "id"/);
    for (const json of [[], 7, { defOverrides: [] }, { defOverrides: { units: {} } }])
      assert.throws(() => new Draft(json, catalogue), /cannot be used/);
  });

  it('refuses an army that is empty, too large or of something that is gone', () => {
    const faultsWith = (...army: { id: string; count: number }[]) => {
      const draft = draftOf();
      draft.setArmy(1, army);
      return messagesOf(battleFaults(draft));
    };
    assert.match(faultsWith(), /Red has no units/);
    assert.match(faultsWith({ id: 'mage', count: 1e9 }), /from 1 to 60/);
    assert.match(faultsWith({ id: 'mage', count: 40 }, { id: 'archer', count: 21 }), /archer in Red: .* at most 60/);
    assert.match(faultsWith({ id: 'gone', count: 1 }), /no such definition/);
  });
});
