import assert from 'node:assert/strict';
import { globSync } from 'node:fs';
import { basename, join } from 'node:path';
import { it } from 'node:test';

import { Ajv2020, type SchemaObject } from 'ajv/dist/2020.js';

import { describeCollections } from './collections.ts';
import { checkout } from './locations.ts';
import { readJson } from './release.ts';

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

await describeCollections('schemas', ({ outFolder, assets }) => {
  it('the manifest matches its schema', () => assertMatchesItsSchema(join(outFolder, 'manifest.json')));
  it('every sidecar matches its schema', () => assets.forEach((asset) => assertMatchesItsSchema(asset.sidecarPath)));
});
