import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { assertMatchesItsSchema } from '../schemas.ts';
import { cottage, cottageAfter, rebuiltCottage } from './draft.ts';
import { digest, flatten, Site } from './site.ts';

describe('package part', () => {
  it('sets, replaces and takes away edits, and leaves the model alone', () => {
    const home = new Site().imported('home');
    const { id, node, index, children } = home.part('lamp');
    home.do('part', 'lamp', '--move', '9,9,9', '--field', 'watts=40', '--field', 'old=1', '--component', 'old');
    home.do('part', 'lamp', '--name', 'Lanterne à gaz', '--move', '-1,0.5,0', '--turn', '0,90,0', '--scale', '2');
    home.do(
      'part',
      'lamp',
      '--hide',
      '--field',
      'motto=a=b, c',
      '--field',
      'tags=["lit",null]',
      '--unset-field',
      'old',
    );
    home.do('part', 'lamp', '--component', 'light={"range":3,"on":true}', '--component', 'solid');
    home.do('part', 'lamp', '--unset-component', 'old');
    assert.deepEqual(home.part('lamp'), {
      ...{ id, node, index, children },
      name: 'Lanterne à gaz',
      move: [-1, 0.5, 0],
      turn: [0, 90, 0],
      scale: [2, 2, 2],
      hidden: true,
      fields: { watts: 40, motto: 'a=b, c', tags: ['lit', null] },
      components: { light: { range: 3, on: true }, solid: {} },
    });
    home.do('part', 'lamp', '--show');
    assert.ok(!home.part('lamp').hidden);
    assert.equal(home.contents.model, digest(cottage));
    assertMatchesItsSchema(home.documentPath);
  });

  it('finds a part by its label, its node, its id or the start of that', () => {
    const home = new Site().imported('home');
    const { id } = home.part('door');
    home.do('part', 'door', '--name', 'Front door');
    ['Front door', 'door', id, id.slice(0, 8)].forEach((word, i) => home.do('part', word, '--field', `by${i}=true`));
    assert.deepEqual(home.part('door').fields, { by0: true, by1: true, by2: true, by3: true });
    home.refusal('part', id.slice(0, 7), '--hide');
    assert.match(home.refusal('part', 'attic', '--hide'), /attic/);
  });

  it('lists the parts that an ambiguous name fits', () => {
    const model = cottageAfter((draft) => draft.duplicate(draft.named('lamp')));
    const home = new Site().imported('home', 'building', model);
    const message = home.refusal('part', 'lamp', '--hide');
    for (const { id, node } of home.parts) assert.equal(message.includes(id.slice(0, 8)), node === 'lamp', message);
  });

  it('refuses values that make no sense', () => {
    const home = new Site().imported('home');
    const bad = ['--move 1,2', '--move 1,2,nan', '--turn inf,0,0', '--scale 0', '--scale 1,2', '--hide --show'];
    for (const flags of [...bad, '--field watts', '--component light=3', '--component light={']) {
      home.refusal('part', 'lamp', ...flags.split(' '));
    }
    home.refusal('part', '--move', '1,0,0');
  });
});

describe('a document that was edited by hand', () => {
  it('keeps unknown keys in their order at every level', () => {
    const site = new Site();
    const home = site.imported('home');
    const barrel = site.imported('barrel', 'object');
    home.do('part', '--field', 'owner=miller');
    home.do('part', 'knob', '--field', 'metal=brass', '--component', 'grip={"z":1,"a":2}');
    home.do('place', barrel.path, '--move', '1,0,0');

    const surround = <T extends object>(known: T) => ({ zulu: { y: [{ b: 1, a: 2 }], x: null }, ...known, alpha: 0.1 });
    const annotated = JSON.parse(home.contents.document!, (_, value: unknown) =>
      value && typeof value === 'object' && !Array.isArray(value) && !('grip' in value) ? surround(value) : value,
    ) as object;
    writeFileSync(home.documentPath, JSON.stringify(annotated));

    home.do('part', 'knob', '--field', 'metal=iron');
    home.do('part', 'barrel', '--move', '2,0,0');
    home.import(cottageAfter((draft) => (draft.named('smoke').name = 'steam')));
    const expected = JSON.stringify(annotated).replace('"brass"', '"iron"').replace('[1,0,0]', '[2,0,0]');
    assert.equal(JSON.stringify(home.document), expected);
  });

  it('keeps keys that look like numbers in their order, and long integers whole', () => {
    const home = new Site().imported('home');
    writeFileSync(home.documentPath, home.contents.document!.replace('{', '{"lods":{"10":1,"2":9007199254740993},'));
    home.do('part', 'door', '--hide');
    assert.match(home.contents.document!.replaceAll(/\s/g, ''), /^\{"lods":\{"10":1,"2":9007199254740993\},/);
  });

  for (const [form, respell] of Object.entries({
    'a byte order mark': (text: string) => `\ufeff${text}`,
    'CRLF line ends': (text: string) => text.replaceAll('\n', '\r\n'),
  })) {
    it(`may have ${form}, which undo brings back`, () => {
      const home = new Site().imported('home');
      writeFileSync(home.documentPath, respell(home.contents.document!));
      const before = home.contents;
      assert.equal(home.site.built().home.lods[0].triangles, 60);
      home.do('part', 'door', '--hide');
      assert.equal(home.part('door').hidden, true);
      home.do('undo');
      assert.deepEqual(home.contents, before);
    });
  }

  it('is read but not rewritten if it has comments', () => {
    const home = new Site().imported('home');
    home.do('part', '--field', 'wiki=see //mill and /* this */');
    home.do('part', 'roof', '--hide');
    writeFileSync(home.documentPath, home.contents.document!.replace('{', '{ // Ask the miller first.\n'));
    const path = home.site.exported(rebuiltCottage);
    assert.match(home.refusal('part', 'door', '--hide'), /comment/);
    assert.match(home.refusal('import', path, '--yes'), /comment/);
    home.do('show');
    assert.equal(home.site.built().home.lods[0].triangles, 48);
  });

  it('is a step once a command has found it, even one that changes nothing', () => {
    const home = new Site().imported('home');
    home.editByHand((document) => (document.first = true));
    const found = home.contents;
    assert.equal(home.import(cottage).changed, false);
    home.editByHand((document) => (document.second = true));
    home.do('undo');
    assert.deepEqual(home.contents, found);
  });

  it('is refused if two parts have one id', () => {
    const home = new Site().imported('home');
    home.editByHand(({ parts }) => (flatten(parts)[1].id = parts[0].id));
    assert.match(home.refusal('part', 'lamp', '--hide'), /object\.json/);
  });

  it('is refused if it is broken, and undo fixes it', () => {
    const home = new Site().imported('home');
    const whole = home.contents;
    writeFileSync(home.documentPath, whole.document!.slice(0, 100));
    assert.match(home.refusal('part', 'lamp', '--hide'), /object\.json/);
    home.do('undo');
    assert.deepEqual(home.contents, whole);
  });
});

it('the history is ignored by Git, and is safe to delete', () => {
  const home = new Site().imported('home');
  const history = join(home.path, '.shipshape-history');
  assert.match(readFileSync(join(history, '.gitignore'), 'utf8'), /^\*$/m);
  rmSync(history, { recursive: true });
  const before = home.contents;
  home.import(rebuiltCottage);
  home.do('undo');
  assert.deepEqual(home.contents, before);
});
