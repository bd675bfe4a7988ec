// The conda packages whose shared libraries are in the archive.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

import { type Component, isLicenceName, readFolder, statesTerms, type Texts, Unlicensed } from './component.ts';

interface PackageRecord {
  name: string;
  version: string;
  license?: string;
  files: string[];
  /** Its folder in the client's cache, which alone has `info/`. */
  link: { source: string };
}

/** Notices that some packages install, beside those in `info/licenses`. */
const otherNotices = /^RUNTIME\.LIBRARY\.EXCEPTION$/;

function readRecords(env: string): PackageRecord[] {
  const folder = join(env, 'conda-meta');
  return readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')) as PackageRecord);
}

function notFound(name: string): Unlicensed {
  return new Unlicensed(
    `the conda package ${name} has no licence text in its client's cache`,
    `if the cache was cleaned: micromamba install --prefix .deps/env --channel conda-forge --force-reinstall ${name}`,
  );
}

/** GCC's runtime comes with its exception but not with the licence that this amends. patchelf has the same one. */
function gplText(records: PackageRecord[]): Texts {
  const patchelf = records.find(({ name }) => name === 'patchelf');
  const texts = patchelf ? Object.values(readFolder(join(patchelf.link.source, 'info/licenses'))) : [];
  const text = texts.find((text) => /GNU GENERAL PUBLIC LICENSE\s+Version 3/.test(text.toString()));
  if (!text) throw notFound('patchelf');
  return { 'GPL-3.0.txt': text };
}

function describe(env: string, records: PackageRecord[], record: PackageRecord, use: string): Component {
  const { name, version, license: licence = '', files, link } = record;
  const texts = readFolder(join(link.source, 'info/licenses'));
  for (const path of files.filter((path) => path.startsWith('share/'))) {
    const file = basename(path);
    if (isLicenceName(file) || otherNotices.test(file)) texts[file] ??= readFileSync(join(env, path));
  }
  if (!statesTerms(texts)) throw notFound(name);
  if (/(?<![AL])GPL-3/.test(licence)) Object.assign(texts, gplText(records));
  const recipe = /GPL|MPL/.test(licence) ? readFolder(join(link.source, 'info/recipe')) : undefined;
  if (recipe && !Object.keys(recipe).length) throw notFound(name);
  return { name, version, licence, use, texts, recipe };
}

/** `libraries` are file names. */
export function condaComponents(env: string, libraries: string[]): Component[] {
  const records = readRecords(env);
  const uses = new Map<PackageRecord, string>();
  for (const library of libraries) {
    const owner = records.find(({ files }) => files.includes(`lib/${library}`));
    if (!owner) {
      throw new Unlicensed(
        `${library} belongs to no conda package, so its licence is unknown`,
        'take it from conda-forge, in scripts/packages/build.txt',
      );
    }
    uses.set(owner, uses.has(owner) ? `${uses.get(owner)}, ${library}` : library);
  }
  return [...uses].map(([record, use]) => describe(env, records, record, use));
}
