// usage: forget-prefix.ts TREE
// conda writes its environment's path into some libraries, which may read files from under it.
// On another machine that folder may be anyone's, so it becomes one that only root can make.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const prefix = Buffer.from(resolve(import.meta.dirname, '../../.deps/env'));
/** Of the same length, so that nothing in a binary moves. */
const nowhere = Buffer.from('/nonexistent'.padEnd(prefix.length, '/').slice(0, prefix.length));

for (const folder of ['bin', 'lib']) {
  for (const entry of readdirSync(join(process.argv[2], folder), { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const bytes = readFileSync(path);
    if (!bytes.includes(prefix)) continue;
    for (let at = bytes.indexOf(prefix); at >= 0; at = bytes.indexOf(prefix, at + 1)) nowhere.copy(bytes, at);
    writeFileSync(path, bytes);
  }
}
