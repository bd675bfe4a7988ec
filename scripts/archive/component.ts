// Someone else's work that the archive holds, and the texts that must go with it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

/** By file name. */
export type Texts = Record<string, Buffer | string>;

export interface Component {
  name: string;
  version: string;
  /** An SPDX expression, as its makers or packagers state it. Empty when they state none. */
  licence: string;
  /** Where it is in the archive. */
  use: string;
  texts: Texts;
  /** For a copyleft licence: where its source is, and how it was patched and built. */
  recipe?: Texts;
}

/** Stops the packaging, and is shown without a stack. */
export class Unlicensed extends Error {
  constructor(cause: string, remedy: string) {
    super(`${cause}\n  fix: ${remedy}`);
  }
}

export const isLicenceName = (name: string) => /^(licen[cs]e|copying|copyright|notice|patents)/i.test(name);

/** Every file under `folder`; none when it is missing. */
export function readFolder(folder: string): Texts {
  if (!existsSync(folder)) return {};
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

/** A file that only points to a licence, as some packages' do, is not one. */
export const statesTerms = (texts: Texts) =>
  Object.values(texts).some((text) => /permission (is|to)|redistribut|hereby grant/i.test(text.toString()));

/** The comments of C or C++ `code` that claim a copyright. */
export function noticesIn(code: Buffer | string): string {
  const comments = code.toString().match(/\/\*[^]*?\*\/|(?:^\/\/.*\r?\n)+/gm) ?? [];
  return comments.flatMap((comment) => (/copyright/i.test(comment) ? `${comment}\n\n` : [])).join('');
}
