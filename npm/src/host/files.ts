// For src/platform/files_node.cpp. What these throw reaches it as an error number.
import { once } from 'node:events';
import { closeSync, constants, fsync, openSync, readSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

import { paths } from './paths.ts';
import { Registry } from './registry.ts';

const pause_ms = 30;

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

export async function writeNewFile({ path, flushes }: { path: string; flushes: boolean }, bytes: Uint8Array): Promise<void> {
  const file = openSync(paths.toHost(path), 'wx');
  try {
    writeFileSync(file, bytes);
    if (flushes) await promisify(fsync)(file);
  } finally {
    closeSync(file);
  }
}

/** Tries `work` again while it fails with one of `codes`. */
async function patiently<Result>(codes: string[], mostTries: number, work: () => Result | Promise<Result>): Promise<Result> {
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
  const mostTries = process.platform === 'win32' ? 100 : 1;
  return patiently(['EPERM', 'EBUSY'], mostTries, () => renameSync(paths.toHost(from), paths.toHost(to)));
}

export function fileStatus({ path }: { path: string }): Record<string, string> {
  const { size, ino, mtimeNs, ctimeNs } = statSync(paths.toHost(path), { bigint: true });
  return { size: `${size}`, identity: `${ino}`, modified: `${mtimeNs}`, changed: `${ctimeNs}` };
}

const releases = new Registry<() => void>();

/** Node.js cannot lock a file, but macOS can as it opens one, and a socket's name has one owner at a time. */
async function tryLock(folder: string): Promise<() => void> {
  if (process.platform === 'darwin') {
    const exclusiveLock = 0x20;
    const file = openSync(folder, constants.O_RDONLY | constants.O_NONBLOCK | exclusiveLock);
    return () => closeSync(file);
  }
  const { ino } = statSync(folder, { bigint: true });
  const server = createServer().listen(`${process.platform === 'win32' ? '\\\\.\\pipe\\' : '\0'}shipshape-${ino}`);
  await once(server, 'listening');
  return () => server.close();
}

export async function lockFolder({ path }: { path: string }): Promise<{ id: number }> {
  try {
    return { id: releases.add(await patiently(['EAGAIN', 'EADDRINUSE'], Infinity, () => tryLock(paths.toHost(path)))) };
  } catch (error) {
    // Some network file systems have no locks. Writes are atomic there too, and the last one wins.
    if ((error as NodeJS.ErrnoException).code !== 'ENOTSUP') throw error;
    return { id: releases.add(() => {}) };
  }
}

export function unlockFolder({ id }: { id: number }): void {
  releases.take(id)();
}
