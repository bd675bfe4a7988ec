// Runs clang-tidy on the folders of the files named. Parsing and instantiating Eigen, JSON and GoogleTest would take
// most of its time, so they are precompiled, and the files of a folder are joined into one. A folder is passed over if
// nothing that it reads has changed since it was last clean.
import { exec } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, resolve } from 'node:path';

import { joinSources } from './join.ts';
import { readUnits, type Unit } from './units.ts';

const state = 'build-lint/tidy';
/** conda's GCC finds these by itself, so they are not in the compile commands. Warnings are GCC's job. */
const driver = '--config=.deps/env/bin/x86_64-conda-linux-gnu.cfg -isystem .deps/env/include -w';
const usersWorthPrecompiling = 4;
const toolchain = readdirSync('.deps/env/conda-meta').sort().join();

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

const batchOf = (unit: Unit) => `${dirname(unit.file)} ${unit.flags}`;

function cleanMark(batch: Unit[]): string {
  const texts = ['.clang-tidy', ...new Set(batch.flatMap((unit) => unit.own))].map((path) =>
    readFileSync(path, 'utf8'),
  );
  return join(state, 'clean', digest(toolchain, batchOf(batch[0]), ...texts));
}

/** Precompiles what several of `units`, which share their flags, include. Gives the flag that uses the result. */
async function precompile(units: Unit[]): Promise<string> {
  const { flags } = units[0];
  const includes = [
    ...Map.groupBy(
      units.flatMap((unit) => unit.foreign),
      (name) => name,
    ),
  ]
    .filter(([, uses]) => uses.length >= usersWorthPrecompiling)
    .map(([name]) => `#include <${name}>\n`)
    .sort()
    .join('');
  const folder = join(state, digest(flags));
  const header = join(folder, `${digest(toolchain, includes)}.h`);
  if (!existsSync(`${header}.pch`)) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    writeFileSync(header, `#pragma clang system_header\n${includes}`);
    const options = '-fpch-instantiate-templates -x c++-header';
    if (!(await succeeds(`clang++-22 ${driver} ${flags} ${options} ${header} -o ${header}.pch`))) return '';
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

mkdirSync(join(state, 'clean'), { recursive: true });
const batches = [...Map.groupBy(units, batchOf).values()].filter((batch) =>
  batch.some((unit) => chosen.includes(unit)),
);
const queue = batches.filter((batch) => !existsSync(cleanMark(batch))).sort((a, b) => b.length - a.length);
console.error(`${queue.length} folders to check, ${batches.length - queue.length} unchanged since they were clean`);

const precompiled = new Map<string, Promise<string>>();
async function work(): Promise<void> {
  for (let batch = queue.shift(); batch; batch = queue.shift()) {
    const { flags } = batch[0];
    const mark = cleanMark(batch);
    const file = resolve(state, `${digest(batchOf(batch[0]))}.cpp`);
    const locate = joinSources(
      batch.map((unit) => unit.file),
      file,
    );
    if (!precompiled.has(flags)) precompiled.set(flags, precompile(units.filter((other) => other.flags === flags)));
    const header = await precompiled.get(flags);
    if (await succeeds(`clang-tidy --quiet ${quote(file)} -- ${driver} ${flags} ${header}`, locate))
      writeFileSync(mark, '');
    else process.exitCode = 1;
  }
}
await Promise.all(Array.from({ length: availableParallelism() }, work));
