// What clang-tidy needs to know of each C++ file: its flags, and the files that it includes.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

export interface Unit {
  file: string;
  /** Compiler flags, quoted for a shell. */
  flags: string;
  /** The file itself and every project header that it reaches. */
  own: string[];
  /** What those files include in angle brackets. */
  foreign: string[];
}

interface CompileCommand {
  file: string;
  command: string;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function describe(file: string, { command }: CompileCommand): Unit {
  const flags = command.replace(/^("[^"]*"|\S+) /, '').replace(/ -o .*$/, '');
  const folders = [...flags.matchAll(/(?:^| )-I(?:"([^"]*)"|(\S+))/g)].map((match) => match[1] ?? match[2]);
  const own = new Set([file]);
  const foreign = new Set<string>();
  for (const path of own) {
    for (const [, name] of readFileSync(path, 'utf8').matchAll(/^#include ["<](.*?)[">]/gm)) {
      const header = [dirname(path), ...folders].map((folder) => resolve(folder, name)).find(existsSync);
      if (header) own.add(header);
      else foreign.add(name);
    }
  }
  return { file, flags, own: [...own], foreign: [...foreign] };
}

/** A file that the lint preset does not compile, such as the fuzz target, borrows its nearest neighbour's flags. */
export function readUnits(database: string, alsoFiles: string[]): Unit[] {
  const commands = JSON.parse(readFileSync(database, 'utf8')) as CompileCommand[];
  const nearest = (file: string) =>
    commands.reduce((a, b) => (sharedLength(b.file, file) > sharedLength(a.file, file) ? b : a));
  const files = new Set([...commands.map((command) => command.file), ...alsoFiles]);
  return [...files].filter(existsSync).map((file) => describe(file, nearest(file)));
}
