import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';

/** By relative path, with `/` between folders. */
export type Files = Record<string, Uint8Array>;

export async function readFolder(root: string, folder = ''): Promise<Files> {
  const files: Files = {};
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory()) Object.assign(files, await readFolder(root, path));
    else files[path] = await readFile(join(root, path));
  }
  return files;
}

export async function inTemporaryFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'shipshape-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
