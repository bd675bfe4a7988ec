// The released programs, as a user has them, and a way to run each on this machine.
import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, globSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';

import { checkout } from '../js/locations.ts';
import type { Outcome } from '../js/program.ts';
import { runFolder, scratchFolder } from '../js/run-folder.ts';

export interface Released {
  name: string;
  command: string[];
  /** Whether it takes Windows' paths. */
  isWindows: boolean;
  isNpm: boolean;
  /** Under Wine, which cannot start this machine's OpenSCAD for it. */
  isUnderWine: boolean;
}

export const releaseFolder = join(checkout, 'out/release');
const deps = join(checkout, '.deps');
const wanted = (process.env.SHIPSHAPE_TEST_SYSTEMS ?? '').split(' ').filter(Boolean);
export const isWanted = (system: string) => !wanted.length || wanted.includes(system);

const onWindows = process.platform === 'win32';
const ownSystem = `${{ win32: 'windows', darwin: 'macos' }[process.platform as string] ?? 'linux'}-${process.arch.replace('x64', 'x86_64')}`;
/** The oldest Node.js that the package is for, where the set-up has put one. */
export const oldestNode = [join(deps, 'wasm/bin/node')].find(existsSync) ?? process.execPath;

export const environment = {
  ...process.env,
  PATH: [dirname(oldestNode), process.env.PATH].join(delimiter),
  LANG: 'C.UTF-8',
  MSYSTEM: undefined,
  WINEDEBUG: '-all',
  WINEPREFIX: join(deps, 'wine'),
  XDG_CACHE_HOME: undefined,
};

export const nativeProgram = (system: string) => globSync(join(releaseFolder, `shipshape-*-${system}/bin/*`))[0];

/** An empty project, in which the tarball has been installed with no network and no scripts. */
export function npmProject(): string {
  const project = join(runFolder(), 'my game');
  if (existsSync(join(project, 'node_modules/shipshape'))) return project;
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  const [tarball] = globSync('shipshape-*.tgz', { cwd: releaseFolder }).map((name) => join(releaseFolder, name));
  execFileSync('npm', ['install', '--offline', '--ignore-scripts', '--no-audit', '--no-fund', tarball], {
    cwd: project,
    env: environment,
    shell: onWindows,
  });
  return project;
}

function findPrograms(): Released[] {
  const programs: Released[] = [];
  const add = (name: string, ...command: string[]) => {
    const isUnderWine = basename(command[0]) === 'wine';
    programs.push({ name, command, isWindows: onWindows || isUnderWine, isNpm: name.startsWith('npm'), isUnderWine });
  };
  const canEmulate = existsSync(join(deps, 'windows'));
  if (isWanted(ownSystem)) add(ownSystem, nativeProgram(ownSystem));
  if (isWanted('npm')) {
    const script = join(npmProject(), 'node_modules/shipshape/dist/cli.js');
    add('npm', oldestNode, script);
    if (canEmulate) add('npm on Windows', '/usr/bin/wine', join(deps, 'windows/node.exe'), `Z:${script}`);
  }
  if (canEmulate && isWanted('windows-x86_64')) add('windows-x86_64', '/usr/bin/wine', nativeProgram('windows-x86_64'));
  if (canEmulate && isWanted('linux-arm64'))
    add('linux-arm64', '/usr/bin/qemu-aarch64-static', '-L', '/usr/aarch64-linux-gnu', nativeProgram('linux-arm64'));
  return programs;
}

export const programs = findPrograms();

/** As that program's user would write an absolute path. */
export const pathFor = ({ isUnderWine }: Released, path: string) =>
  isUnderWine ? `Z:${path.replaceAll('/', '\\')}` : path;

export interface Running {
  child: ChildProcess;
  /** Standard output and error so far. */
  printed: () => string;
  outcome: Promise<Outcome>;
}

export function start({ command, isUnderWine }: Released, cwd: string, args: string[]): Running {
  // Node.js under Wine cannot write to a pipe of Linux.
  const logs = scratchFolder('logs');
  const files = ['out', 'err'].map((name) => join(logs, name));
  const streams = files.map((file) => openSync(file, 'w'));
  const words = [...command, ...args];
  const child = spawn(words[0], words.slice(1), {
    cwd,
    env: { ...environment, XDG_CACHE_HOME: isUnderWine ? `Z:${cwd}/.cache` : join(cwd, '.cache') },
    stdio: ['ignore', ...streams],
    timeout: 20 * 60_000,
  });
  for (const stream of streams) closeSync(stream);
  const texts = () => files.map((file) => readFileSync(file, 'utf8'));
  const outcome = once(child, 'close').then(() => {
    const [stdout, stderr] = texts();
    const transcript = `${words.join(' ')} ended with ${child.exitCode ?? child.signalCode}\n${stdout}${stderr}`;
    return { status: child.exitCode, stdout, stderr, transcript };
  });
  return { child, printed: () => texts().join(''), outcome };
}
