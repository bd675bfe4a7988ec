// Runs clang-tidy on the folders of the files named, and checks that they would compile for the other systems. Parsing
// and instantiating Eigen, JSON and GoogleTest would take most of its time, so they are precompiled, and the files of
// a folder are joined into one. A folder is passed over if nothing that it reads has changed since it was last clean.
import { exec } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, resolve } from 'node:path';

import { joinSources } from './join.ts';
import { macDriver, ownDriver, windowsDriver } from './systems.ts';
import { readUnits, type Unit } from './units.ts';

const state = 'build-lint/tidy';
const usersWorthPrecompiling = 4;
const toolchain = ['.deps/env/conda-meta', '.deps/libraries/host']
  .flatMap((folder) => readdirSync(folder).sort())
  .join();

const digest = (...parts: string[]) => createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 24);
const quote = (path: string) => `'${path.replaceAll("'", `'\\''`)}'`;

function succeeds(command: string, explain = (text: string) => text): Promise<boolean> {
  return new Promise((done) => {
    exec(command, { maxBuffer: 1 << 28 }, (error, stdout, stderr) => {
      if (error) process.stderr.write(explain(stdout || stderr));
      done(!error);
    });
  });
}

/** Files that are checked together. Their flags begin with those of a system. */
interface Batch {
  units: Unit[];
  flags: string;
  onlyCompiles: boolean;
}

const systemOf = (unit: Unit) => /_(node|posix|windows)\.cpp$/.exec(unit.file)?.[1];

function batchesOf(units: Unit[], driver: string, onlyCompiles: boolean): Batch[] {
  const groups = Map.groupBy(units, (unit) => [dirname(unit.file), unit.flags, systemOf(unit) === 'node'].join());
  return [...groups.values()].map((group) => ({ units: group, flags: `${driver} ${group[0].flags}`, onlyCompiles }));
}

const nameOf = ({ units, flags, onlyCompiles }: Batch) => digest(units[0].file, flags, `${onlyCompiles}`);

function cleanMark(batch: Batch): string {
  const paths = ['.clang-tidy', ...new Set(batch.units.flatMap((unit) => unit.own))];
  return join(state, 'clean', digest(toolchain, nameOf(batch), ...paths.map((path) => readFileSync(path, 'utf8'))));
}

/** Precompiles what several of `units` include. Gives the flag that uses the result. */
async function precompile(units: Unit[], flags: string): Promise<string> {
  const includes = [
    ...Map.groupBy(
      units.filter((unit) => !systemOf(unit)).flatMap((unit) => unit.foreign),
      (name) => name,
    ),
  ]
    .filter(([, uses]) => uses.length >= usersWorthPrecompiling)
    // GCC's builds precompile the standard headers too, so only here does a missing one show.
    .filter(([name]) => flags.startsWith(ownDriver) || /[./]/.test(name))
    .map(([name]) => `#include <${name}>\n`)
    .sort()
    .join('');
  const folder = join(state, digest(flags));
  const header = join(folder, `${digest(toolchain, includes)}.h`);
  if (!existsSync(`${header}.pch`)) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    writeFileSync(header, `#pragma clang system_header\n${includes}`);
    if (
      !(await succeeds(`clang++-22 ${flags} -w -fpch-instantiate-templates -x c++-header ${header} -o ${header}.pch`))
    )
      return '';
  }
  return `-include-pch ${header}.pch`;
}

const named = process.argv.slice(2).map((path) => resolve(path));
const units = readUnits(
  'build-lint/compile_commands.json',
  named.filter((path) => path.endsWith('.cpp')),
);

// A header is checked as part of a file that includes it.
const chosen = units.filter((unit) => named.includes(unit.file));
for (const header of named) {
  const reaches = (unit: Unit) => unit.own.includes(header);
  if (!chosen.some(reaches)) chosen.push(...units.filter(reaches).slice(0, 1));
}

const product = units.filter(({ file }) => file.startsWith(resolve('src')));
const windows = windowsDriver();
const all = [
  ...batchesOf(
    units.filter((unit) => systemOf(unit) !== 'windows'),
    ownDriver,
    false,
  ),
  ...batchesOf(
    product.filter((unit) => systemOf(unit) === 'windows'),
    windows,
    false,
  ),
  ...batchesOf(
    product.filter((unit) => !systemOf(unit)),
    windows,
    true,
  ),
  ...batchesOf(
    product.filter((unit) => systemOf(unit) === 'posix'),
    macDriver(),
    true,
  ),
];
mkdirSync(join(state, 'clean'), { recursive: true });
const batches = all
  .filter((batch) => batch.units.some((unit) => chosen.includes(unit)))
  .filter((batch) => !(batch.onlyCompiles && process.env.SHIPSHAPE_LINT_QUICK));
const queue = batches.filter((batch) => !existsSync(cleanMark(batch)));
queue.sort((a, b) => Number(a.onlyCompiles) - Number(b.onlyCompiles) || b.units.length - a.units.length);
console.error(`${queue.length} folders to check, ${batches.length - queue.length} unchanged since they were clean`);

const precompiled = new Map<string, Promise<string>>();
async function work(): Promise<void> {
  for (let batch = queue.shift(); batch; batch = queue.shift()) {
    const { flags } = batch;
    const mark = cleanMark(batch);
    const file = resolve(state, `${nameOf(batch)}.cpp`);
    const locate = joinSources(
      batch.units.map((unit) => unit.file),
      file,
    );
    if (!precompiled.has(flags))
      precompiled.set(
        flags,
        precompile(
          all.flatMap((other) => (other.flags === flags ? other.units : [])),
          flags,
        ),
      );
    // Warnings are GCC's job.
    const words = `${flags} -w ${await precompiled.get(flags)}`;
    const command = batch.onlyCompiles
      ? `clang++-22 -fsyntax-only ${words} ${quote(file)}`
      : `clang-tidy --quiet ${quote(file)} -- ${words}`;
    if (await succeeds(command, locate)) writeFileSync(mark, '');
    else process.exitCode = 1;
  }
}
await Promise.all(Array.from({ length: availableParallelism() }, work));
