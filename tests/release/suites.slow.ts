// The usual tests of the command line, with a released program in place of the one that was built for them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { output, systemPath } from '../install/command.ts';
import { checkout } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { environment, programs, type Released } from './programs.ts';

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

function launcherOf({ command }: Released): string {
  const { LANG, WINEDEBUG, WINEPREFIX } = environment;
  const variables = Object.entries({ LANG, WINEDEBUG, WINEPREFIX }).map(([name, value]) => `${name}=${quoted(value)}`);
  const path = join(scratchFolder('launcher'), 'shipshape');
  writeFileSync(path, `#!/bin/sh\nexport ${variables.join(' ')}\nexec ${command.map(quoted).join(' ')} "$@"\n`, {
    mode: 0o755,
  });
  return path;
}

/** Windows allows no control character in a name, and its console is not a terminal of Linux. */
const notOnWindows = ':-*ControlCharacters*:*Terminal*';
/** What Node.js does for the npm package, and libcurl or the system for the others. */
const ofTheHost = ['sync', 'served', 'faulty-servers', 'cad/inputs', 'package/concurrency', 'viewer/guards'];

for (const program of programs.filter(({ isNpm, isUnderWine }) => !(isNpm && isUnderWine))) {
  describe(program.name, () => {
    const launcher = launcherOf(program);

    it('passes the tests of the command line', async () => {
      const filter = `--gtest_filter=CommandLine.*${program.isWindows ? notOnWindows : ''}`;
      await output([join(checkout, 'build/tests/shipshape_tests'), filter], {
        env: { SHIPSHAPE_RELEASED_LAUNCHER: launcher },
      });
    });

    for (const name of program.isNpm ? ofTheHost : []) {
      it(`passes ${name}.test.ts`, async () => {
        const env = {
          PATH: systemPath,
          HOME: scratchFolder('home'),
          SHIPSHAPE: launcher,
          SHIPSHAPE_TEST_FOLDER: scratchFolder('run'),
        };
        await output([process.execPath, '--test', join(checkout, `tests/js/${name}.test.ts`)], { env });
      });
    }
  });
}
