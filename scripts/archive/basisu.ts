// Basis Universal, which is linked statically and holds code of others in its turn.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import {
  type Component,
  isLicenceName,
  noticesIn,
  readFolder,
  statesTerms,
  type Texts,
  Unlicensed,
} from './component.ts';

/** `installed` is where cmake/basisu put it. */
export function basisuComponent(installed: string): Component {
  const texts: Texts = {};
  for (const name of readdirSync(installed).filter(isLicenceName)) texts[name] = readFileSync(join(installed, name));
  if (!statesTerms(texts))
    throw new Unlicensed('Basis Universal has no licence text', 'build it from a copy that has its LICENSE file');

  // These state their terms only in comments.
  for (const [name, code] of Object.entries(readFolder(join(installed, 'include/basisu/encoder/3rdparty')))) {
    const notices = noticesIn(code);
    if (!notices)
      throw new Unlicensed(`${name}, in Basis Universal, states no licence`, 'add its terms in scripts/archive');
    texts[`${name}.txt`] = notices;
  }
  const version = readFileSync(join(installed, 'version'), 'utf8').trim();
  return { name: 'basis-universal', version, licence: 'Apache-2.0', use: 'libbasisu.a, compiled in', texts };
}
