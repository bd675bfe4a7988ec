// The libraries of one source file each, which are compiled in.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { type Component, noticesIn } from './component.ts';

/** `folder` is where scripts/setup/mesh-libraries.sh put them. */
export function meshLibraryComponents(folder: string): Component[] {
  const read = (path: string) => readFileSync(join(folder, path));
  const common = { version: 'as in Godot 4', use: 'libshipshape.a, compiled in' };
  return [
    { name: 'xatlas', licence: 'MIT', texts: { LICENSE: read('xatlas/LICENSE') }, ...common },
    { name: 'ufbx', licence: 'MIT OR Unlicense', texts: { LICENSE: read('ufbx/LICENSE') }, ...common },
    { name: 'mikktspace', licence: 'Zlib', texts: { LICENSE: noticesIn(read('misc/mikktspace.h')) }, ...common },
  ];
}
