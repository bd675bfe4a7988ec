import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { output } from '../install/command.ts';
import { itCompletes, makeHome } from '../install/completion.ts';
import { checkout } from '../js/locations.ts';
import { arm } from './arm.ts';
import { programs, start } from './programs.ts';

const home = makeHome();
const env = {
  ...home.env,
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
  DOTNET_ROOT: join(checkout, '.deps/powershell/lib/dotnet'),
};
const powershell = (script: string, line: string) =>
  output([join(checkout, '.deps/powershell/bin/pwsh'), '-NoProfile', '-Command', script], {
    ...home,
    env: { ...env, LINE: line },
  });

describe('PowerShell', () => {
  itCompletes(async (line) => {
    const offers = '(TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText';
    const word = await powershell(`shipshape completion powershell | Out-String | Invoke-Expression; ${offers}`, line);
    return word.trim().replace(/^'?\.\/|'$/g, '') || line.split(' ').at(-1)!;
  });

  for (const program of programs.filter(({ isWindows }) => isWindows)) {
    for (const name of ['a & b.gltf', "it’s $HOME's `%x%.gltf"]) {
      it(`reads ${name} in a remedy of ${program.name} as that name`, async () => {
        writeFileSync(join(home.cwd, name), arm);
        await start(program, home.cwd, ['build', name, '-o', 'out', '--tiers', '128']).outcome;
        const { stderr } = await start(program, home.cwd, ['verify', name, 'out']).outcome;
        const [, word] = /fix: shipshape pivot (.*) -o /.exec(stderr)!;
        assert.equal(await powershell('Invoke-Expression "Write-Output $env:LINE"', word), `${name}\n`);
      });
    }
  }
});
