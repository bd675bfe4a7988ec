// Writes examples/models. The files are committed, so that the demo needs no Node.js.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { NodeIO } from '@gltf-transform/core';
import { format, resolveConfig } from 'prettier';

import { catalogue, drawings, modelsFolder } from './catalogue.ts';

for (const [name, make] of Object.entries(catalogue)) {
  const path = join(modelsFolder, name);
  mkdirSync(dirname(path), { recursive: true });
  await new NodeIO().write(path, await make());
  console.log(`examples/models/${name}`);
}

for (const [name, make] of Object.entries(drawings)) {
  const path = join(modelsFolder, name);
  const { data, png } = await make();
  writeFileSync(path, await format(JSON.stringify(data), { ...(await resolveConfig(path)), parser: 'json' }));
  writeFileSync(join(dirname(path), data.sheets[0].image), png);
  console.log(`examples/models/${name}`);
}
