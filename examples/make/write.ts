// Writes examples/models. The files are committed, so that the demo needs no Node.js.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { NodeIO } from '@gltf-transform/core';

import { catalogue, modelsFolder } from './catalogue.ts';

for (const [name, make] of Object.entries(catalogue)) {
  const path = join(modelsFolder, name);
  mkdirSync(dirname(path), { recursive: true });
  await new NodeIO().write(path, await make());
  console.log(`examples/models/${name}`);
}
