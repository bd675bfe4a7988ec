// The CMake tree that the program under test lies in.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { program } from '../js/locations.ts';

export const builtTree = dirname(program);

/** As the `skip` option of a test. */
export const withoutBuiltTree =
  !existsSync(join(builtTree, 'cmake_install.cmake')) && 'SHIPSHAPE is not in a built tree';
