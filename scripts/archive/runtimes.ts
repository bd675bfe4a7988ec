// What a released program takes from its compiler.
import { globSync } from 'node:fs';
import { join } from 'node:path';

import type { Component } from './component.ts';
import { licencesIn } from './sources.ts';

const llvm = 'Apache-2.0 WITH LLVM-exception';

export function runtimeComponents(deps: string, system: string): Component[] {
  const isNpm = system === 'npm';
  const [root] = globSync(join(deps, isNpm ? 'wasm/lib/emscripten-*' : 'cross/lib/zig'));
  const parts = isNpm
    ? [
        ['emscripten', '.', 'MIT'],
        ['llvm', 'system/lib/libcxx', llvm],
        ['mimalloc', 'system/lib/mimalloc', 'MIT'],
      ]
    : [['llvm', 'libcxx', llvm], ...(system.startsWith('windows') ? [['mingw-w64', 'libc/mingw', 'ZPL-2.1']] : [])];
  return parts.map(([name, folder, licence]) => ({
    name,
    version: `as in ${isNpm ? 'Emscripten' : 'Zig'}`,
    licence,
    use: 'the runtime, compiled in',
    texts: licencesIn(join(root, folder)),
  }));
}
