// What the page makes of text: a search, and a warning's remedy.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { warningsOf } from '../../../viewer/src/asset/findings.ts';
import { search } from '../../../viewer/src/gallery/search.ts';
import type { Inspection } from '../../../viewer/src/server.ts';
import { changesIn, fixOf } from '../../../viewer/src/setup/remedies.ts';

test('a search finds a file by its name, its path or its URL', () => {
  const assets = [
    { id: 'elves/Wood Elf', kind: 'model', path: 'elves/Wood Elf/character.glb' },
    { id: 'orc', kind: 'model', path: 'orc/character.glb' },
    { id: 'town/mill', kind: 'model', path: 'town/mill.fbx' },
    { id: 'farm/mill', kind: 'package', path: 'farm/mill/object.json' },
    { id: 'tank v1.250', kind: 'model', path: 'tank v1.250.glb' },
  ];
  for (const [query, wanted] of [
    ['"C:\\Users\\me\\models\\town\\mill.fbx"', [2]],
    ['mill.256.9b1f03c4d8e6.glb', [2, 3]],
    ['https://cdn.example/units/elves/Wood%20Elf.animations.77c0d1e2aa04.glb?v=2', [0]],
    ['/home/me/orc/character.glb', [1]],
    ['character.glb', [0, 1]],
    ['orc.3f9a1c07be52.json', [1]],
    ['v1.250', [4]],
    ['MILL package', [3]],
    ['nothing.glb', []],
  ] as const)
    assert.deepEqual(
      search(assets, query).map((found) => assets.indexOf(found)),
      wanted,
      query,
    );
});

test('a remedy gives the first setting that it spells out, and nothing of a name in it', () => {
  for (const [remedy, wanted] of [
    ['add to shipshape.json: "up": "+Z"; or "up": "+Y" if it is right as it is', [{ path: ['up'], value: '+Z' }]],
    ['give it "height": 1.85 in shipshape.json', [{ path: ['height'], value: 1.85 }]],
    ['add to shipshape.json: "parts": { "a\\": }; b": false }', [{ path: ['parts', 'a": }; b'], value: false }]],
    [
      'add to shipshape.json: "assets": { "orc": { "merge": true } }',
      [{ path: ['assets', 'orc', 'merge'], value: true }],
    ],
    ['raise "maxBytes" or lower "appearance" in shipshape.json', []],
  ] as const)
    assert.deepEqual(changesIn(remedy), wanted);
});

test('a few clips with no state are a warning each, and many are one, with its button', () => {
  const warningsFor = (names: string) => {
    const unsettledClips = names.split(' ').map((name) => ({ name, reason: 'why', setting: '' }));
    return warningsOf(undefined, { unsettledClips } as Inspection);
  };
  assert.deepEqual(
    warningsFor('Sit Lie').map(({ message }) => message),
    ['Sit: why', 'Lie: why'],
  );
  assert.deepEqual(
    warningsFor('Sit Lie Wave Cheer').map((warning) => [warning.message, fixOf(warning)?.caption]),
    [['4 clips have no sure state: Sit, Lie, Wave, Cheer', 'Choose states…']],
  );
});
