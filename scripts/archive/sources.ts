// The libraries that are compiled in, from the folder that cmake/libraries/fetch.cmake fills.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { type Component, isLicenceName, noticesIn, readFolder, type Texts, Unlicensed } from './component.ts';

const use = 'compiled in';

export function licencesIn(folder: string): Texts {
  const entries = readdirSync(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isFile() && (isLicenceName(entry.name) || entry.name === 'README.ijg'));
  return Object.fromEntries(names.map(({ name }) => [name, readFileSync(join(folder, name))]));
}

/** These state their terms only in comments. */
function noticesInside(folder: string): Texts {
  const headers = Object.entries(readFolder(folder)).filter(([name]) => name.endsWith('.h'));
  const notices = headers.map(([name, code]) => [`${name}.txt`, noticesIn(code)]);
  for (const [name, text] of notices)
    if (!text)
      throw new Unlicensed(`${join(folder, name.slice(0, -4))} states no licence`, 'add its terms in scripts/archive');
  return Object.fromEntries(notices) as Texts;
}

function insideGodot(folder: string, version: string): Component[] {
  const common = { version: `as in Godot ${version}`, use };
  return [
    ...['meshoptimizer', 'ufbx', 'xatlas'].map((name) => ({
      name,
      licence: 'MIT',
      texts: licencesIn(join(folder, name)),
      ...common,
    })),
    {
      name: 'mikktspace',
      licence: 'Zlib',
      texts: { LICENSE: noticesIn(readFileSync(join(folder, 'misc/mikktspace.h'))) },
      ...common,
    },
  ];
}

export function sourceComponents(sources: string, list: { name: string; licence: string }[]): Component[] {
  return list.flatMap(({ name, licence }) => {
    const folder = join(sources, name);
    const pin = readdirSync(folder).find((file) => file.startsWith('.pinned-'))!;
    const archive = readFileSync(join(folder, pin), 'utf8');
    const [, version] = /_(.*)\.orig/.exec(archive)!;
    if (name === 'godot') return insideGodot(join(folder, 'thirdparty'), version);
    const texts = { ...licencesIn(folder), ...(name === 'basisu' && noticesInside(join(folder, 'encoder/3rdparty'))) };
    const recipe = /MPL/.test(licence) ? { SOURCE: `Unchanged, from ${archive} in Debian's archive.\n` } : undefined;
    return { name, version, licence, use, texts, recipe };
  });
}
