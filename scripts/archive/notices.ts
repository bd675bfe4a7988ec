// Writes a folder for each component's licence, and a table of them all.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { type Component, statesTerms, type Texts, Unlicensed } from './component.ts';

const preface = `# Other people's work in this archive

Shipshape itself is under the [MIT licence](../LICENSE). Each name leads to a folder with that work's own terms.
Where they are copyleft, \`recipe/\` in the folder says where the source is, and how it was changed and built.

| Name | Version | Licence | Where it is |
|---|---|---|---|
`;

function writeTexts(folder: string, texts: Texts): void {
  for (const [name, text] of Object.entries(texts)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

export function writeNotices(folder: string, components: Component[]): void {
  const lacking = components.filter(({ texts }) => !statesTerms(texts)).map(({ name }) => name);
  if (lacking.length)
    throw new Unlicensed(`no licence was found for ${lacking.join(', ')}`, 'add it in scripts/archive, or do without');

  let index = preface;
  for (const { name, version, licence, use, texts, recipe } of components.toSorted((a, b) =>
    a.name < b.name ? -1 : 1,
  )) {
    writeTexts(join(folder, name), texts);
    writeTexts(join(folder, name, 'recipe'), recipe ?? {});
    index += `| [${name}](${name}) | ${version} | ${licence || 'see its folder'} | ${use} |\n`;
  }
  writeTexts(folder, { 'README.md': index });
}
