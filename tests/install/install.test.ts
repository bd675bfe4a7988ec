import assert from 'node:assert/strict';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';

import { compilerProgram } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { builtTree, withoutBuiltTree } from './built-tree.ts';
import { output, run, systemPath, toolsFolder } from './command.ts';
import { assertOutsideProjectWorks } from './outside-project.ts';

const cmake = join(toolsFolder, 'cmake');
const path = `${toolsFolder}:${systemPath}`;

describe('a tree that was staged with DESTDIR, and then moved', { skip: withoutBuiltTree }, () => {
  const folder = scratchFolder('install');
  const prefix = join(folder, 'my tools');
  before(async () => {
    const env = { PATH: systemPath, DESTDIR: join(folder, 'stage') };
    await output([cmake, '--install', builtTree, '--prefix', join(folder, 'unused')], { env });
    renameSync(join(env.DESTDIR, folder, 'unused'), prefix);
  });

  it('loads its own libraries, and only glibc from the system, whatever LD_LIBRARY_PATH says', async () => {
    const env = { LD_TRACE_LOADED_OBJECTS: '1', LD_LIBRARY_PATH: join(toolsFolder, '../lib') };
    const loaded = [...(await output([join(prefix, 'bin/shipshape')], { env })).matchAll(/(\S+) => (.*)/g)];
    const [own, foreign] = [true, false].map((isOwn) =>
      loaded.filter(([, , file]) => file.startsWith(prefix) === isOwn).map(([, name]) => name),
    );
    assert.ok(own.includes('libstdc++.so.6'));
    for (const name of foreign) assert.match(name, /^lib(c|m|dl|pthread|rt|resolv)\.so/);
  });

  it('gives an outside project the library, with nothing else to find', () =>
    assertOutsideProjectWorks(prefix, { compiler: compilerProgram, path }));

  it('is refused by a project that asks for another version', async () => {
    const project = scratchFolder('project');
    const lines = ['cmake_minimum_required(VERSION 3.20)', 'project(p NONE)', 'find_package(shipshape 0.0 REQUIRED)'];
    writeFileSync(join(project, 'CMakeLists.txt'), lines.join('\n'));
    const command = [cmake, '-S', project, '-B', project, `-DCMAKE_PREFIX_PATH=${prefix}`];
    assert.match((await run(command, { env: { PATH: path } })).stderr, /considered but not accepted/);
  });

  it('has the completion scripts where the shells look', async () => {
    for (const [shell, file] of [
      ['bash', 'bash-completion/completions/shipshape'],
      ['zsh', 'zsh/site-functions/_shipshape'],
      ['fish', 'fish/vendor_completions.d/shipshape.fish'],
    ]) {
      const script = await output([join(prefix, 'bin/shipshape'), 'completion', shell]);
      assert.equal(readFileSync(join(prefix, 'share', file), 'utf8'), script);
    }
  });
});
