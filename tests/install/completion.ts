// What Tab should do in any shell, and a way to press it in a real one.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';

import { program } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { systemPath } from './command.ts';

export interface Home {
  cwd: string;
  env: Record<string, string>;
}

/** A home with the program on its PATH, and two models. */
export function makeHome(): Home {
  const home = scratchFolder('shell');
  for (const folder of ['bin', 'models']) mkdirSync(join(home, folder));
  symlinkSync(program, join(home, 'bin/shipshape'));
  for (const name of ['tank.glb', 'war wagon.glb']) writeFileSync(join(home, 'models', name), '');
  return { cwd: home, env: { HOME: home, PATH: `${home}/bin:${systemPath}`, TERM: 'xterm', SHELL: '/bin/sh' } };
}

/**
 * Types `line` and Tab at a terminal, and gives the last word as the shell would then pass it to the program.
 * `shell` must load the completion, and prompt with `ready>`.
 */
export function pressTab(shell: string, home: Home, line: string): Promise<string> {
  const terminal = spawn('script', ['--quiet', '--command', shell, '/dev/null'], { ...home, timeout: 60_000 });
  const toStartOfLine = '\x01';
  let screen = '';
  terminal.stdout.on('data', (chunk) => {
    const hadPrompt = screen.includes('ready>');
    screen += String(chunk);
    if (!hadPrompt && screen.includes('ready>'))
      terminal.stdin.write(`${line}\t${toStartOfLine}printf '@@%s@@\\n' \nexit\n`);
  });
  return new Promise((resolve) => {
    terminal.on('close', () => resolve([...screen.matchAll(/@@(.*)@@\r?$/gm)].at(-1)?.[1] ?? screen));
  });
}

/** `complete` gives what the last word of a line becomes. */
export function itCompletes(complete: (line: string) => Promise<string>): void {
  for (const [what, line, word] of [
    ['a command', 'shipshape ver', 'verify'],
    ['a command of a command', 'shipshape package imp', 'import'],
    ['a flag', 'shipshape build models --emb', '--embed-clips'],
    ['only the flags of the command', 'shipshape verify --emb', '--emb'],
    ["a flag's value", 'shipshape build models --target go', 'godot'],
    ['a file', 'shipshape inspect models/ta', 'models/tank.glb'],
    ['a file with a space in its name', 'shipshape inspect models/wa', 'models/war wagon.glb'],
  ])
    it(`completes ${what}`, async () => assert.equal(await complete(line), word));
}
