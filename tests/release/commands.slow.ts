// Every command, in every released program that this machine can run. It needs only Node.js, so that it also runs on
// Windows and macOS themselves.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { cart, cartSource } from '../js/cad/cart.ts';
import { corpusFolder, examplesFolder } from '../js/locations.ts';
import { assertStatus } from '../js/program.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { startMock } from '../js/servers/mock.ts';
import { arm } from './arm.ts';
import { pathFor, programs, type Running, start } from './programs.ts';

const source = 'my modèles 模型';
const gyrocopter = join(examplesFolder, 'gyrocopter.glb');
const realModel = join(corpusFolder, 'generated/meshy_cat_walk.glb');
const lacksOpenScad = spawnSync('openscad', ['--version']).error !== undefined;
const manifestIn = (...folder: string[]) => readFileSync(join(...folder, 'manifest.json'), 'utf8');

async function untilPrinted({ printed, child }: Running, pattern: RegExp): Promise<RegExpExecArray> {
  for (;;) {
    const match = pattern.exec(printed());
    if (match) return match;
    assert.ok(child.exitCode === null && !child.signalCode, printed());
    await sleep(50);
  }
}

/** What the first program made, for the others to equal. Its hashes stand for every file. */
const first = new Map<string, string>();
function assertSameEverywhere(what: string, text: string): void {
  if (!first.has(what)) first.set(what, text);
  assert.equal(text, first.get(what));
}

for (const program of programs) {
  describe(program.name, () => {
    const home = scratchFolder('ça va 家');
    const run = (...args: string[]) => start(program, home, args).outcome;
    async function json<Report>(...args: string[]): Promise<Report> {
      const outcome = await run(...args, '--json');
      assertStatus(outcome, 0);
      return JSON.parse(outcome.stdout) as Report;
    }
    // The programs for macOS keep caches of their own until they have been seen to give the same bytes.
    const sharesCache = !program.name.startsWith('macos');

    before(async () => {
      cpSync(examplesFolder, join(home, source), { recursive: true });
      await json(
        'build',
        pathFor(program, join(home, source)),
        '-o',
        pathFor(program, join(home, 'out')),
        '--rebake',
        '--sprites',
      );
    });

    it('builds the examples, from a path with spaces, accents and CJK, into the same bytes', async () => {
      assertSameEverywhere('examples', manifestIn(home, 'out'));
      await json('verify', source, 'out', '--deep');
    });

    for (const textures of ['ktx2', 'uastc', 'webp', 'core', ...(program.isNpm ? [] : ['avif'])]) {
      it(
        `builds a real model with ${textures} into the same bytes`,
        { skip: !existsSync(realModel) && 'no corpus' },
        async () => {
          const flags = textures === 'ktx2' ? ['--rebake'] : ['--tiers', '128'];
          await json('build', pathFor(program, realModel), '-o', textures, '--textures', textures, ...flags);
          await json('verify', pathFor(program, realModel), textures, '--deep');
          assertSameEverywhere(textures, manifestIn(home, textures));
        },
      );
    }

    it("takes what another system's program left in a cache", { skip: !sharesCache }, async () => {
      if (!first.has('cache')) first.set('cache', join(home, '.cache/shipshape'));
      const flags = ['--rebake', '--sprites', '--cache', pathFor(program, first.get('cache')!)];
      const { assets } = await json<{ assets: Record<string, { cached: boolean }> }>(
        'build',
        source,
        '-o',
        'shared',
        ...flags,
      );
      assert.deepEqual(
        Object.values(assets).map(({ cached }) => cached),
        [true, true],
      );
      assert.equal(manifestIn(home, 'shared'), manifestIn(home, 'out'));
    });

    it('names the native program for AVIF', { skip: !program.isNpm }, async () => {
      const outcome = await run('build', `${source}/gyrocopter.glb`, '-o', 'avif', '--textures', 'avif');
      assertStatus(outcome, 2);
      assert.match(outcome.stderr, /AVIF\n {2}fix: .*native shipshape program/);
    });

    it('names a bad file as it was typed, and quotes a remedy for the shell', async () => {
      writeFileSync(join(home, '空 é.glb'), '');
      const refusal = await run('inspect', '空 é.glb');
      assertStatus(refusal, 2);
      assert.match(refusal.stderr, /^error: 空 é\.glb: /);
      mkdirSync(join(home, 'war wagons'));
      writeFileSync(join(home, 'war wagons/a.gltf'), arm);
      await json('build', 'war wagons', '-o', 'wagons', '--tiers', '128');
      const { stderr } = await run('verify', 'war wagons', 'wagons');
      assert.match(
        stderr,
        program.isWindows ? /shipshape pivot "war wagons[\\/]a.gltf"/ : /shipshape pivot 'war wagons\/a.gltf'/,
      );
    });

    it('inspects, merges, fixes pivots, bakes sprites and trims', async () => {
      await json('inspect', source);
      await json('merge', '--src', `${source}/knight`, '--out', 'merged', '--ground');
      await json('pivot', `${source}/gyrocopter.glb`, '-o', 'pivots.glb');
      await json('sprites', `${source}/gyrocopter.glb`, '-o', 'sprites');
      await json('trim', 'out');
      for (const file of ['merged/character.glb', 'merged/animations.glb', 'pivots.glb'])
        assertSameEverywhere(file, readFileSync(join(home, file), 'base64'));
    });

    it('loses no edit of a package when several are made at once', async () => {
      await json('package', 'import', 'packages/gyro', `${source}/gyrocopter.glb`, '--yes');
      const names = ['a', 'b', 'c', 'd'];
      await Promise.all(names.map((name) => json('package', 'part', 'packages/gyro', '--field', `${name}=1`)));
      await json('package', 'undo', 'packages/gyro');
      await json('package', 'redo', 'packages/gyro');
      const { document } = await json<{ document: { fields: object } }>('package', 'show', 'packages/gyro');
      assert.deepEqual(Object.keys(document.fields).sort(), names);
    });

    it('imports from OpenSCAD', { skip: (lacksOpenScad || program.isUnderWine) && 'no OpenSCAD for it' }, async () => {
      writeFileSync(join(home, 'cart.scad'), cartSource);
      writeFileSync(join(home, 'cart.json'), JSON.stringify({ source: 'cart.scad', ...cart }));
      const { parts } = await json<{ parts: unknown[] }>('cad', 'cart.json', '-o', 'cad');
      assert.equal(parts.length, 3);
    });

    it('verifies a URL', async (test) => {
      const url = await startMock(test, (request, response) =>
        response.end(readFileSync(join(home, 'out', request.url!))),
      );
      const { requests } = await json<{ requests: number }>('verify', source, url);
      assert.ok(requests > 8);
    });

    it('serves the viewer, keeps it inside its folders, and ends at Ctrl+C', async (test) => {
      const viewer = start(program, home, ['view', 'out', '--src', source, '--port', '0']);
      test.after(() => viewer.child.kill('SIGKILL'));
      const [url] = await untilPrinted(viewer, /http:\S+/);
      const [, script] = /<script[^>]* src="(.*?)"/.exec(await (await fetch(url)).text())!;
      assert.match((await fetch(new URL(script, url))).headers.get('content-type')!, /javascript/);
      assert.match(await (await fetch(`${url}api/sources`)).text(), /gyrocopter/);
      assert.equal(await (await fetch(`${url}out/manifest.json`)).text(), manifestIn(home, 'out'));
      const outside = readdirSync(join(home, 'wagons')).find((name) => name.endsWith('.glb'))!;
      for (const up of ['..%2F', '..%5C']) assert.ok((await fetch(`${url}out/${up}wagons/${outside}`)).status >= 403);
      assertStatus(await run('view', 'out', '--port', new URL(url).port), 2);
      viewer.child.kill('SIGINT');
      await viewer.outcome;
    });

    it('builds again when a source changes', async (test) => {
      const watcher = start(program, home, ['build', 'war wagons', '-o', 'wagons', '--tiers', '128', '--watch']);
      test.after(() => watcher.child.kill('SIGKILL'));
      await untilPrinted(watcher, /Watching/);
      copyFileSync(gyrocopter, join(home, 'war wagons/b.glb'));
      await untilPrinted(watcher, /Built 2 assets/);
      assert.match(manifestIn(home, 'wagons'), /b\.128\./);
    });
  });
}
