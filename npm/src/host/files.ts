// For src/platform/files_node.cpp. What these throw reaches it as an error number.
import { once } from 'node:events';
import { closeSync, constants, fsync, openSync, readSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

import { paths } from './paths.ts';
import { Registry } from './registry.ts';

const pause_ms = 30;
const mostTriesWhileBusy = 100;

export function readAt({ path, offset }: { path: string; offset: number }, bytes: Uint8Array): void {
  const file = openSync(paths.toHost(path), 'r');
  try {
    for (let done = 0, count: number; done < bytes.length; done += count) {
      count = readSync(file, bytes, done, Math.min(bytes.length - done, 1 << 30), offset + done);
      if (!count) throw Object.assign(new Error('the file ended early'), { code: 'EIO', syscall: 'read' });
    }
  } finally {
    closeSync(file);
  }
}

export async function writeNewFile(
  { path, flushes }: { path: string; flushes: boolean },
  bytes: Uint8Array,
): Promise<void> {
  const file = openSync(paths.toHost(path), 'wx');
  try {
    writeFileSync(file, bytes);
    if (flushes) await promisify(fsync)(file);
  } finally {
    closeSync(file);
  }
}

/** Tries `work` again while it fails with one of `codes`. */
async function patiently<Result>(
  codes: string[],
  mostTries: number,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (tries >= mostTries || !codes.includes((error as NodeJS.ErrnoException).code!)) throw error;
      await sleep(pause_ms);
    }
  }
}

export function replaceFile({ from, to }: { from: string; to: string }): Promise<void> {
  // Windows refuses while anyone has either file open.
  const mostTries = process.platform === 'win32' ? mostTriesWhileBusy : 1;
  return patiently(['EPERM', 'EBUSY'], mostTries, () => renameSync(paths.toHost(from), paths.toHost(to)));
}

export function fileStatus({ path }: { path: string }): Record<string, string> {
  const { size, ino, mtimeNs, ctimeNs } = statSync(paths.toHost(path), { bigint: true });
  return { size: `${size}`, identity: `${ino}`, modified: `${mtimeNs}`, changed: `${ctimeNs}` };
}

const releases = new Registry<() => void>();

function holdOpen(path: string, flags: number): () => void {
  const file = openSync(path, flags);
  return () => closeSync(file);
}

/** Node.js has no `flock`. macOS and Windows can lock what they open, and on Linux a socket's name has one owner. */
async function tryLock(folder: string): Promise<() => void> {
  const name = `shipshape-${statSync(folder, { bigint: true }).ino}.lock`;
  if (process.platform === 'darwin') {
    const exclusively = 0x20;
    return holdOpen(folder, constants.O_NONBLOCK | exclusively);
  }
  if (process.platform === 'win32') {
    const [exclusively, untilClosed] = [0x10000000, 0x40];
    const flags = constants.O_CREAT | constants.O_WRONLY | exclusively | untilClosed;
    return patiently(['EPERM'], mostTriesWhileBusy, () => holdOpen(join(tmpdir(), name), flags));
  }
  const server = createServer().listen(`\0${name}`);
  await once(server, 'listening');
  return () => server.close();
}

export async function lockFolder({ path }: { path: string }): Promise<{ id: number }> {
  try {
    return {
      id: releases.add(await patiently(['EADDRINUSE', 'EAGAIN', 'EBUSY'], Infinity, () => tryLock(paths.toHost(path)))),
    };
  } catch (error) {
    // Some network file systems have no locks. Writes are atomic there too, and the last one wins.
    if ((error as NodeJS.ErrnoException).code !== 'ENOTSUP') throw error;
    return { id: releases.add(() => {}) };
  }
}

export function unlockFolder({ id }: { id: number }): void {
  releases.take(id)();
}
