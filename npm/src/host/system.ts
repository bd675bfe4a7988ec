// For src/platform/system_node.cpp.
import { availableParallelism, tmpdir, totalmem } from 'node:os';

import { paths } from './paths.ts';

export function machine(): object {
  const { platform } = process;
  return { platform, temporary: paths.toGuest(tmpdir()), memory: totalmem(), cores: availableParallelism() };
}

export function variable({ name, isPath }: { name: string; isPath: boolean }): string {
  const value = process.env[name] ?? '';
  return isPath ? paths.toGuest(value) : value;
}
