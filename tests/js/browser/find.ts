import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The program that `variable` names, or else the first of `names` on the PATH. */
export function findBrowser(variable: string, names: string[]): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? paths.find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on the PATH; install it, or set ${variable}`);
  return found;
}
