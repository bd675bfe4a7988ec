import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { exampleNames, importedExample } from './cad/examples.ts';
import { cart, cartSource } from './cad/cart.ts';
import { CadProject } from './cad/project.ts';
import { describeCollections } from './collections.ts';
import { cadExamplesFolder, checkout, examplesFolder } from './locations.ts';
import { assertStatus, shipshape } from './program.ts';
import { readJson } from './release.ts';
import { scratchFolder } from './run-folder.ts';
import { ajv, assertMatchesItsSchema, schemas } from './schemas.ts';

function examplesIn(page: string): object[] {
  const blocks = readFileSync(join(checkout, page), 'utf8').matchAll(/```json\n(.*?)```/gs);
  return [...blocks].map(([, text]) => JSON.parse(text) as object);
}

function assertSchemaSays(isValid: boolean, schema: string, sample: unknown): void {
  assert.equal(ajv.validate(schema, sample), isValid, `${JSON.stringify(sample)}: ${ajv.errorsText()}`);
}

it('every schema compiles', () => {
  assert.ok(schemas.size > 0);
  for (const name of schemas.keys()) assert.ok(ajv.getSchema(name));
});

describe('the settings schema and the program', () => {
  const accepted = [
    {},
    { version: 1, tiers: [128, 128], textures: 'avif', assets: { '**': {} } },
    { ladder: { 128: { textureSide: 16384, triangleShare: 1, error: 0.5 } }, limits: { angle: 90 } },
    { parts: { lid: { kind: 'slide', axis: [0, 2, 0] } }, partWords: { fan: { kind: 'spin', axis: 'z' } } },
    { addSockets: { torch: { offset: [0, 0, 1] } } },
    ...examplesIn('docs/settings.md'),
  ];
  const refused = [
    [],
    { texture: 'webp' },
    { version: 2 },
    { target: 'unity' },
    { target: null },
    { textures: 'KTX2' },
    { tiers: [] },
    { tiers: ['512'] },
    { tiers: [2048] },
    { embedClips: 1 },
    { skip: 'yes' },
    { maxTriangles: 0 },
    { maxTriangles: 1.5 },
    { ladder: { 64: {} } },
    { ladder: { 512: { textureSide: 30 } } },
    { ladder: { 512: { triangleShare: 50 } } },
    { lods: { 512: { error: 0 } } },
    { limits: { part: 2 } },
    { limits: { angel: 2 } },
    { partWords: { two_words: false } },
    { parts: { lid: true } },
    { parts: { lid: {} } },
    { parts: { lid: { kind: 'hinge', axis: [0, 0, 0] } } },
    { parts: { lid: { kind: 'hinge', range: [1] } } },
    { parts: { lid: { kind: 'hinge', states: { open: 'wide' } } } },
    { sockets: { muzzle: 3 } },
    { socketAliases: { muzzle: ['--'] } },
    { clips: { Dance: 'dance' } },
    { stateAliases: { dance: ['jig'] } },
    { weakStateAliases: { walk: 'trot' } },
    { assets: { '*': { assets: {} } } },
    { assets: { '*': { version: 1 } } },
    { assets: { '*': false } },
    { faces: 'north' },
    { height: 0 },
    { addSockets: { torch: { offset: [0, 1] } } },
    { animations: '../clips.glb' },
  ];

  function assertBothSay(isValid: boolean, samples: unknown[]): void {
    const folder = scratchFolder('settings');
    copyFileSync(join(examplesFolder, 'knight/character.glb'), join(folder, 'unit.glb'));
    for (const sample of samples) {
      const text = JSON.stringify(sample);
      assertSchemaSays(isValid, 'settings.schema.json', sample);
      writeFileSync(join(folder, 'shipshape.json'), text);
      const outcome = shipshape('inspect', folder);
      assertStatus({ ...outcome, transcript: `${text}\n${outcome.transcript}` }, isValid ? 0 : 2);
    }
  }

  it('accept the same samples, and every example in the docs', () => assertBothSay(true, accepted));
  it('refuse the same samples', () => assertBothSay(false, refused));
});

describe('the CAD schema', () => {
  const [body, lid, lamp] = cart.parts;
  const withLamp = (keys: object) => ({ parts: [body, lid, { ...lamp, ...keys }] });
  const accepted = [
    { $schema: 'cad.schema.json', version: 1, name: 'trolley', up: 'Z', forward: '+X' },
    { source: { path: 'model.scad', as: 'other.scad' }, includes: [], variables: { $fn: 8 } },
    { colors: { body: { color: '#A0b0c0', metallic: '1 / 2', roughness: 1, density: 700, role: 'paint' } } },
    { mass: { kg: '2 * 45', center: 'hinge / 2', inertia: [2, 3, '2 + 2'] } },
    withLamp({ hulls: 0, joint: { kind: 'spin', axis: [0, '1 + 1', 0], rolls: true } }),
  ];
  const refused = [
    { version: 2 },
    { unit: 'mm' },
    { units: undefined },
    { units: 'yd' },
    { source: undefined },
    { up: 'north' },
    { parts: [] },
    { includes: 'lib' },
    { includes: [{ url: 'http://127.0.0.1/lib.scad' }] },
    { variables: { 'two words': 1 } },
    { colors: { body: { color: 'green' } } },
    { colors: { body: { metallic: 2 } } },
    { markers: { hitch: { part: 'body', at: [0, 0] } } },
    { mounts: { main: { traverse: 'lid' } } },
    { mass: { kg: 0 } },
    { mass: { inertia: [1, 2, 3, 4] } },
    withLamp({ name: undefined }),
    withLamp({ colour: 'body' }),
    withLamp({ hulls: -1 }),
    withLamp({ density: -5 }),
    withLamp({ joint: { kind: 'ball', axis: 'X' } }),
    withLamp({ joint: { kind: 'hinge', axis: 'X', range: [1] } }),
    withLamp({ joint: { kind: 'hinge', axis: 'X', states: { open: { call: 'lamp()' } } } }),
  ];

  function assertBothSay(isValid: boolean, changes: object[]): void {
    for (const change of changes) {
      const cadProject = new CadProject(cartSource, { ...cart, ...change });
      assertSchemaSays(isValid, 'cad.schema.json', readJson(cadProject.manifestPath));
      const outcome = cadProject.run();
      assertStatus({ ...outcome, transcript: `${JSON.stringify(change)}\n${outcome.transcript}` }, isValid ? 0 : 2);
    }
  }

  it('and the program accept the same samples', () => assertBothSay(true, accepted));
  it('and the program refuse the same samples', () => assertBothSay(false, refused));

  it('accepts the examples in the docs, of which the later add keys to the first', () => {
    const documented = examplesIn('docs/cad.md');
    assert.ok(documented.length > 0);
    for (const keys of documented) assertSchemaSays(true, 'cad.schema.json', { ...documented[0], ...keys });
  });

  for (const name of exampleNames) {
    it(`accepts the ${name}, whose sidecars match theirs`, async () => {
      assertSchemaSays(true, 'cad.schema.json', readJson(join(cadExamplesFolder, `${name}.json`)));
      const { sidecarPath, built } = await importedExample(name);
      [sidecarPath, built.sidecarPath].forEach(assertMatchesItsSchema);
    });
  }
});

describe('the package and scene schemas', () => {
  const [documented] = examplesIn('docs/packages.md') as { model: object; parts: object[]; placements: object[] }[];
  const [part] = documented.parts;
  const [placement] = documented.placements;
  const withPart = (keys: object) => ({ parts: [{ ...part, children: [{ ...part, ...keys }] }] });
  const withPlacement = (keys: object) => ({ placements: [{ ...placement, ...keys }] });

  const goodEdits = { move: [1, 2, 3], turn: [0, 90, 0], scale: [1, 2, 1], hidden: true, fields: { a: null }, note: 1 };
  const badEdits = [
    { id: undefined },
    { id: 'door' },
    { name: 3 },
    { move: [1, 2] },
    { turn: 90 },
    { hidden: 'yes' },
    { fields: [] },
    { components: { script: 'door.gd' } },
  ];
  const badPlacements = [...badEdits, { package: undefined }];

  function assertPackageSchemaSays(isValid: boolean, changes: object[]): void {
    for (const change of changes) assertSchemaSays(isValid, 'package.schema.json', { ...documented, ...change });
  }

  it('accept the example in the docs, with edits and unknown keys at every level', () => {
    for (const scene of [[], documented.placements, withPlacement(goodEdits).placements]) {
      assertSchemaSays(true, 'scene.schema.json', scene);
    }
    assertPackageSchemaSays(true, [
      {},
      { note: 1, name: 'Mill', components: { tax: {} } },
      { model: { ...documented.model, note: 1 } },
      { kind: 'character', animations: { path: '../clips.glb', note: 1 } },
      withPart(goodEdits),
      withPlacement(goodEdits),
    ]);
  });

  it('refuse a known key that is missing or has the wrong form', () => {
    assertSchemaSays(false, 'scene.schema.json', { placements: [placement] });
    for (const keys of badPlacements) assertSchemaSays(false, 'scene.schema.json', withPlacement(keys).placements);
    assertPackageSchemaSays(false, [
      { format: 'shipshape-unit' },
      { version: 2 },
      { kind: 'scene' },
      { target: 'unity' },
      { model: { path: 'model.glb' } },
      { size: [1, -1, 1] },
      { fields: 3 },
      { animations: 'clips.glb' },
      ...[...badEdits, { node: undefined }, { index: -1 }, { children: {} }].map(withPart),
      ...badPlacements.map(withPlacement),
    ]);
  });

  it("the sidecar's schema accepts the package key in the docs", () => {
    const [, sidecar] = examplesIn('docs/packages.md') as { package: object }[];
    assertSchemaSays(true, 'unit.schema.json#/$defs/package', sidecar.package);
    assertSchemaSays(false, 'unit.schema.json#/$defs/package', { ...sidecar.package, parts: [part] });
  });
});

await describeCollections('schemas', ({ outFolder, assets }) => {
  it('the manifest matches its schema', () => assertMatchesItsSchema(join(outFolder, 'manifest.json')));
  it('every sidecar matches its schema', () => assets.forEach((asset) => assertMatchesItsSchema(asset.sidecarPath)));
});
