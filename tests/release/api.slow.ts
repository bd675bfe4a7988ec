// The npm package as a library and as a Vite plugin, installed from its tarball.
import assert from 'node:assert/strict';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import * as vite from 'vite';

import { output } from '../install/command.ts';
import { checkout, examplesFolder } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { environment, isWanted, npmProject, oldestNode } from './programs.ts';

type Api = typeof import('../../npm/src/index.ts');
type VitePlugin = typeof import('../../npm/src/vite.ts');

const gyrocopter = join(examplesFolder, 'gyrocopter.glb');
const skip = !isWanted('npm');
const installed = <Module>(file: string) =>
  import(join(npmProject(), 'node_modules/shipshape/dist', file)) as Promise<Module>;
const quick = { tiers: [128 as const], textures: 'webp' as const, noCache: true };

describe('the library', { skip }, () => {
  let api: Api;
  before(async () => void (api = await installed<Api>('index.js')));

  it('runs by its name on the oldest Node.js, as npx does', async () => {
    const options = { cwd: npmProject(), env: environment };
    assert.match(await output(['npx', '--offline', 'shipshape', '--version'], options), /^shipshape \d/);
    const script = `import { inspect } from 'shipshape'; console.log(Object.keys((await inspect({ source: process.argv[1] })).assets))`;
    assert.match(await output([oldestNode, '--input-type=module', '-e', script, gyrocopter], options), /gyrocopter/);
  });

  it('has types that take a right option and refuse a wrong one', async () => {
    const lines = [
      `import { build } from 'shipshape';`,
      `export const bytes: number = (await build({ source: 'a', output: 'b', tiers: [128] })).assets.a.models[0].bytes;`,
      '// @ts-expect-error',
      `await build({ source: 'a', output: 'b', target: 'unity' });`,
    ];
    writeFileSync(join(npmProject(), 'use.ts'), lines.join('\n'));
    const tsc = [process.execPath, join(checkout, 'node_modules/typescript/bin/tsc')];
    await output([...tsc, '--strict', '--noEmit', '--module', 'nodenext', 'use.ts'], { cwd: npmProject() });
  });

  it('builds, verifies, inspects and merges, and tells of its progress', async () => {
    const cwd = scratchFolder('api');
    const last: string[] = [];
    const common = (index: number) => ({
      cwd,
      onProgress: ({ done, total }: { done: number; total: number }) => (last[index] = `${done}/${total}`),
    });
    const built = await api.build({ source: examplesFolder, output: '-out', ...quick, ...common(0) });
    assert.deepEqual(Object.keys(built.assets), ['gyrocopter', 'knight']);
    assert.ok((await api.verify({ source: examplesFolder, shipped: '-out', deep: true, ...common(1) })).ok);
    assert.ok((await api.inspect({ source: examplesFolder, ...common(2) })).assets.knight.bones.length > 10);
    const merged = await api.merge({
      source: join(examplesFolder, 'knight'),
      output: 'unit',
      map: { Walk: 'none' },
      ...common(3),
    });
    assert.equal(merged.clips.find(({ source }) => source === 'Walk')?.kept, false);
    assert.deepEqual(last, ['2/2', '2/2', '2/2', '2/2']);
  });

  it('throws what stops a whole command', async () => {
    await assert.rejects(
      api.build({ source: 'nowhere', output: 'out' }),
      (error) => error instanceof api.ShipshapeError && error.problem.file === 'nowhere',
    );
  });

  it('can be cancelled, and then leaves no manifest', async () => {
    const [folder, cancel] = [scratchFolder('cancelled'), new AbortController()];
    const options = {
      source: examplesFolder,
      output: folder,
      noCache: true,
      signal: cancel.signal,
      onProgress: () => cancel.abort(),
    };
    await assert.rejects(api.build(options), { name: 'AbortError' });
    assert.ok(!existsSync(join(folder, 'manifest.json')));
  });

  it('turns bytes into the bytes that build writes', async () => {
    const folder = scratchFolder('bytes');
    await api.build({ source: gyrocopter, output: folder, ...quick });
    const { files } = await api.buildModel('gyrocopter.glb', { 'gyrocopter.glb': readFileSync(gyrocopter) }, quick);
    assert.deepEqual(
      files,
      Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))])),
    );
    await assert.rejects(api.buildModel('a.glb', { 'a.glb': new Uint8Array() }), /^ShipshapeError: a\.glb: /);
    await assert.rejects(api.buildModel('../a.glb', { '../a.glb': new Uint8Array() }), /not a path inside a folder/);
  });
});

describe('the Vite plugin', { skip }, () => {
  async function site(): Promise<vite.InlineConfig & { root: string }> {
    const root = scratchFolder('site');
    mkdirSync(join(root, 'models'));
    copyFileSync(gyrocopter, join(root, 'models/first.glb'));
    writeFileSync(join(root, 'index.html'), '<p>A game</p>');
    const { default: shipshape } = await installed<VitePlugin>('vite.js');
    return { root, base: '/game/', configFile: false, logLevel: 'silent', plugins: [shipshape(quick)] };
  }
  type Manifest = { assets: Record<string, { models: { path: string }[] }> };

  it('puts the built models into the site, and fails the build for a bad one', async () => {
    const config = await site();
    await vite.build(config);
    const { assets } = JSON.parse(readFileSync(join(config.root, 'dist/models/manifest.json'), 'utf8')) as Manifest;
    assert.ok(existsSync(join(config.root, 'dist/models', assets.first.models[0].path)));
    writeFileSync(join(config.root, 'models/empty.glb'), '');
    await assert.rejects(vite.build(config), /empty\.glb/);
  });

  it('serves them during vite dev, and reloads the page when one is added', async (test) => {
    const config = await site();
    const server = await (await vite.createServer({ ...config, server: { host: '127.0.0.1', port: 0 } })).listen();
    test.after(() => server.close());
    const send = test.mock.method(server.ws, 'send');
    const get = (path: string) => fetch(`${server.resolvedUrls!.local[0]}models/${path}`);
    const assets = async () => ((await (await get('manifest.json')).json()) as Manifest).assets;
    assert.equal((await get((await assets()).first.models[0].path)).headers.get('content-type'), 'model/gltf-binary');
    copyFileSync(gyrocopter, join(config.root, 'models/second.glb'));
    while (!JSON.stringify(send.mock.calls.map((call) => call.arguments)).includes('full-reload')) await sleep(100);
    assert.deepEqual(Object.keys(await assets()), ['first', 'second']);
  });
});
