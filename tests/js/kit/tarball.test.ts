// The package as a game gets it: packed, and unpacked into a Vite project that has no configuration.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, globSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, it } from 'node:test';

import { build, createServer, preview } from 'vite';
import { createServer as createServer6 } from 'vite-6';
import { createServer as createServer7 } from 'vite-7';

import { launchChromium } from '../browser/chromium.ts';
import { checkout } from '../locations.ts';
import { readJson } from '../release.ts';
import { scratchFolder } from '../run-folder.ts';
import { builtArmy } from './army.ts';
import { builtTeams } from './teams.ts';

const main = `
import { Kit, HealthBar, type Unit } from 'shipshape-three';
import { AmbientLight, type CompressedTexture, type Mesh, type MeshStandardMaterial } from 'three';
import { PerspectiveCamera, Scene, WebGLRenderer } from 'three';

const renderer = new WebGLRenderer();
renderer.setSize(96, 96);
const camera = new PerspectiveCamera(40, 1, 1, 500);
camera.position.set(90, 14, 0);
camera.lookAt(0, 14, 0);

const warnings: string[] = [];
const kit = await Kit.load({
  manifest: '/units/manifest.json',
  renderer,
  definitions: [{ id: 'scout', modelId: 'gyrocopter', hp: 40 }],
  onWarning: (message) => warnings.push(message),
});
const scout: Unit = kit.spawn('scout');
scout.socket('torso').add(new HealthBar());
// @ts-expect-error There are only nine states.
void (() => scout.setState('dance'));
await scout.ready;
kit.update(0, camera);
const scene = new Scene().add(scout, new AmbientLight(0xffffff, 2));

function draw(): Uint8Array {
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * 96 * 96);
  gl.readPixels(0, 0, 96, 96, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

const meshes = (scout.model?.getObjectsByProperty('isMesh', true) ?? []) as Mesh[];
const painted = meshes.map(({ material }) => material as MeshStandardMaterial).filter(({ map }) => map);
const isCompressed = painted.some(({ map }) => (map as CompressedTexture).isCompressedTexture);
const textured = draw();
for (const material of painted) Object.assign(material, { map: null, needsUpdate: true });
const texturedChannels = draw().filter((value, i) => Math.abs(value - textured[i]) > 20).length;
Object.assign(window, { outcome: { warnings, isCompressed, texturedChannels } });
`;

const compilerOptions = {
  strict: true,
  noEmit: true,
  target: 'es2022',
  module: 'esnext',
  moduleResolution: 'bundler',
  types: [],
  skipLibCheck: true,
};

function run(folder: string, program: string, ...args: string[]): void {
  const PATH = `${join(process.execPath, '..')}:${process.env.PATH}`;
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: folder,
    env: { ...process.env, PATH },
    encoding: 'utf8',
  });
  assert.equal(status, 0, stdout + stderr);
}

const root = scratchFolder('vite-game');
const installed = join(root, 'node_modules/shipshape-three');
run(join(checkout, 'runtime/three'), 'npm', 'pack', '--offline', '--pack-destination', root);
mkdirSync(installed, { recursive: true });
run(root, 'tar', '-xzf', globSync('*.tgz', { cwd: root })[0], '-C', installed, '--strip-components=1');
// A copy, since Vite treats a linked package as the project's own source.
cpSync(join(checkout, 'node_modules/three'), join(root, 'node_modules/three'), { recursive: true });
symlinkSync(join(checkout, 'node_modules/@types'), join(root, 'node_modules/@types'));
cpSync((await builtArmy()).outFolder, join(root, 'public/units'), { recursive: true });
for (const [name, content] of Object.entries({
  'package.json': JSON.stringify({ private: true, type: 'module' }),
  'tsconfig.json': JSON.stringify({ compilerOptions, files: ['main.ts'] }),
  'index.html': '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.ts"></script>',
  'main.ts': main,
})) {
  writeFileSync(join(root, name), content);
}

const browser = await launchChromium();
after(() => browser.close());

async function assertDrawsTexturedUnit(url: string): Promise<void> {
  const page = await browser.newPage();
  const failure = new Promise<never>((_, reject) => {
    page.on('pageerror', reject);
    page.on('console', (message) => message.type() === 'error' && reject(new Error(message.text())));
  });
  const drawing = page.goto(url).then(() => page.waitForFunction('window.outcome', null, { timeout: 120_000 }));
  const outcome = await Promise.race([failure, drawing]);
  const { texturedChannels, ...rest } = (await outcome.jsonValue()) as { texturedChannels: number };
  await page.close();
  assert.deepEqual(rest, { warnings: [], isCompressed: true });
  assert.ok(texturedChannels > 300, `its texture changes only ${texturedChannels} channels of the picture`);
}

describe('the packed kit', () => {
  const config = { root, logLevel: 'error' } as const;
  const address = { host: '127.0.0.1', port: 0 };

  it('holds only its build and its papers, and has three.js as a peer', () => {
    const others = globSync('**/*', { cwd: installed }).filter(
      (path) => !/^dist(\/sprites|\/crowd)?(\/[\w-]+\.(js|d\.ts))?$/.test(path),
    );
    assert.deepEqual(others.sort(), ['LICENSE', 'README.md', 'package.json']);
    const { dependencies, peerDependencies } = readJson<Record<string, object>>(join(installed, 'package.json'));
    assert.deepEqual([dependencies, 'three' in peerDependencies], [undefined, true]);
  });

  it('gives a game its types', () => run(root, join(checkout, 'node_modules/.bin/tsc')));

  it('draws a unit with KTX2 textures after vite build', async (test) => {
    await build(config);
    const server = await preview({ ...config, preview: address });
    test.after(() => server.close());
    await assertDrawsTexturedUnit(server.resolvedUrls!.local[0]);
  });

  for (const [version, create] of Object.entries({ 6: createServer6, 7: createServer7, 8: createServer })) {
    it(`draws it from the development server of Vite ${version}`, async (test) => {
      const server = await create({ ...config, server: address, optimizeDeps: { force: true } });
      test.after(() => server.close());
      await server.listen();
      await assertDrawsTexturedUnit(server.resolvedUrls!.local[0]);
    });
  }

  it('runs the example of a battle, in which a dragged box selects one side', async (test) => {
    const battle = join(root, 'battle');
    cpSync(join(checkout, 'examples/battle'), battle, { recursive: true });
    cpSync(await builtTeams(), join(battle, 'public/units'), { recursive: true });
    const server = await createServer({ ...config, root: battle, server: address });
    test.after(() => server.close());
    await server.listen();
    const page = await browser.newPage({ viewport: { width: 320, height: 200 } });
    test.after(() => page.close());
    await page.goto(`${server.resolvedUrls!.local[0]}?units=16`);
    await page.getByText(/16 units, 0 selected, \d\d? draw calls/).waitFor({ timeout: 60_000 });
    await page.mouse.move(1, 199);
    await page.mouse.down();
    await page.mouse.move(319, 1);
    await page.mouse.up();
    await page.getByText(/ [4-8] selected/).waitFor();
  });
});
