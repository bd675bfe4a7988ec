import assert from 'node:assert/strict';
import { copyFileSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, it } from 'node:test';

import { Ajv2020, type SchemaObject } from 'ajv/dist/2020.js';

import { describeCollections } from './collections.ts';
import { checkout, examplesFolder } from './locations.ts';
import { assertStatus, shipshape } from './program.ts';
import { readJson } from './release.ts';
import { scratchFolder } from './run-folder.ts';

const schemas = new Map(
  globSync(join(checkout, 'schemas/*.schema.json')).map((path) => [basename(path), readJson<SchemaObject>(path)]),
);
const ajv = new Ajv2020({ allErrors: true, allowUnionTypes: true });
for (const [name, schema] of schemas) ajv.addSchema(schema, name);

/** A file names its format, and a schema names the format that it is for. */
function assertMatchesItsSchema(path: string): void {
  const file = readJson<{ format: string }>(path);
  const describesFile = ({ properties }: SchemaObject) =>
    (properties as { format?: { const?: string } } | undefined)?.format?.const === file.format;
  const name = [...schemas].find(([, schema]) => describesFile(schema))?.[0];
  assert.ok(name, `no schema is for ${file.format}`);
  assert.ok(ajv.validate(name, file), `${basename(path)}: ${ajv.errorsText()}`);
}

it('every schema compiles', () => {
  assert.ok(schemas.size > 0);
  for (const name of schemas.keys()) assert.ok(ajv.getSchema(name));
});

describe('the settings schema and the program', () => {
  const documented = [...readFileSync(join(checkout, 'docs/settings.md'), 'utf8').matchAll(/```json\n(.*?)```/gs)];
  const accepted = [
    {},
    { version: 1, tiers: [128, 128], textures: 'avif', assets: { '**': {} } },
    { ladder: { 128: { textureSide: 16384, triangleShare: 1, error: 0.5 } }, limits: { angle: 90 } },
    { parts: { lid: { kind: 'slide', axis: [0, 2, 0] } }, partWords: { fan: { kind: 'spin', axis: 'z' } } },
    ...documented.map(([, text]) => JSON.parse(text) as unknown),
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
    { ladder: { 512: { error: 0 } } },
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
    { addSockets: { torch: { offset: [0, 0, 1] } } },
    { animations: '../clips.glb' },
  ];

  function assertBothSay(isValid: boolean, samples: unknown[]): void {
    const folder = scratchFolder('settings');
    copyFileSync(join(examplesFolder, 'knight/character.glb'), join(folder, 'unit.glb'));
    for (const sample of samples) {
      const text = JSON.stringify(sample);
      assert.equal(ajv.validate('settings.schema.json', sample), isValid, `${text}: ${ajv.errorsText()}`);
      writeFileSync(join(folder, 'shipshape.json'), text);
      const outcome = shipshape('inspect', folder);
      assertStatus({ ...outcome, transcript: `${text}\n${outcome.transcript}` }, isValid ? 0 : 2);
    }
  }

  it('accept the same samples, and every example in the docs', () => assertBothSay(true, accepted));
  it('refuse the same samples', () => assertBothSay(false, refused));
});

await describeCollections('schemas', ({ outFolder, assets }) => {
  it('the manifest matches its schema', () => assertMatchesItsSchema(join(outFolder, 'manifest.json')));
  it('every sidecar matches its schema', () => assets.forEach((asset) => assertMatchesItsSchema(asset.sidecarPath)));
});
