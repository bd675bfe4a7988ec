// Clang's flags for each system. Those of other systems name the headers that come with zig.
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';

/** conda's GCC finds these by itself, so they are not in the compile commands. */
export const ownDriver = '--config=.deps/env/bin/x86_64-conda-linux-gnu.cfg -isystem .deps/env/include';

function zigDriver(zigTarget: string, clangTarget: string): string {
  const env = { ...process.env, ZIG_TARGET: zigTarget };
  const { stderr } = spawnSync('.deps/cross/launchers/c++', ['-E', '-v', 'src/base/error.h', '-o', '/dev/null'], {
    env,
    encoding: 'utf8',
  });
  const flags = [...stderr.matchAll(/ (-D|-isystem) (\S+)/g)].flatMap(([, flag, value]) => {
    // This Clang has built-in headers of its own, which go before the C library's.
    if (value.endsWith('/zig/include')) return [];
    return `${value.includes('/libc/') ? '-idirafter' : flag} ${value}`;
  });
  if (!flags.length) throw new Error(`zig gave no flags for ${zigTarget}:\n${stderr}`);
  return `--target=${clangTarget} -nostdlibinc ${flags.join(' ')}`;
}

/** It stands in for WebAssembly too: `size_t` has 32 bits, and the iterators of arrays are not pointers. */
export function windowsDriver(): string {
  // The one header that only Windows' libraries add.
  cpSync('.deps/sources/musl/include/fnmatch.h', 'build-lint/windows/fnmatch.h');
  return (
    `${zigDriver('x86-windows-gnu', 'i686-w64-windows-gnu')} -isystem build-lint/windows -DNOMINMAX -DWIN32_LEAN_AND_MEAN ` +
    '-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW'
  );
}

export const macDriver = () => zigDriver('x86_64-macos.13.0', 'x86_64-apple-macos13');
