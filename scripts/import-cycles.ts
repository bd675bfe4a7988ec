// Fails if any of the TypeScript files named imports itself through others. Imports of types count too.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import ts from 'typescript';

const finished = new Set<string>();

function visit(file: string, importers: string[]): void {
  if (importers.includes(file)) {
    console.error(`import cycle: ${[...importers.slice(importers.indexOf(file)), file].join(' -> ')}`);
    process.exitCode = 1;
    return;
  }
  if (finished.has(file)) return;
  for (const { fileName } of ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles) {
    if (/^\..*\.ts$/.test(fileName)) visit(join(dirname(file), fileName), [...importers, file]);
  }
  finished.add(file);
}

for (const file of process.argv.slice(2)) visit(file, []);
