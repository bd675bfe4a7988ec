import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, it } from 'node:test';

import { condaComponents } from '../../scripts/archive/conda.ts';
import { writeNotices } from '../../scripts/archive/notices.ts';
import { bundledFiles, npmComponents } from '../../scripts/archive/npm.ts';
import { sourceComponents } from '../../scripts/archive/sources.ts';
import { checkout } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';

const modules = join(checkout, 'node_modules');
const grant = 'Permission is granted.';

function folderOf(files: Record<string, string>): string {
  const folder = scratchFolder('licences');
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** An environment with the one package `oak`, whose folder in the cache holds `cached`. */
function environment(license: string, cached: Record<string, string>): string {
  const files = ['lib/liboak.so.1'];
  const record = { name: 'oak', version: '1.2', license, files, link: { source: folderOf(cached) } };
  return folderOf({ 'conda-meta/oak-1.2-0.json': JSON.stringify(record) });
}

describe('the licences of conda packages', () => {
  const terms = { 'info/licenses/COPYING': grant };

  it('are found by a library, and left out when none is used', () => {
    const env = environment('MIT', terms);
    assert.equal(condaComponents(env, ['liboak.so.1'])[0].texts.COPYING.toString(), grant);
    assert.deepEqual(condaComponents(env, []), []);
  });

  it('come with the recipe when they are copyleft', () => {
    const env = environment('LGPL-2.1-only', { ...terms, 'info/recipe/meta.yaml': 'source' });
    const notices = scratchFolder('notices');
    writeNotices(notices, condaComponents(env, ['liboak.so.1']));
    assert.equal(readFileSync(join(notices, 'oak/recipe/meta.yaml'), 'utf8'), 'source');
    assert.match(readFileSync(join(notices, 'README.md'), 'utf8'), /\[oak\].* 1\.2 .* LGPL-2\.1-only .* liboak\.so\.1/);
  });

  it('stop the packaging when the text is missing or only points to one, or no package owns a library', () => {
    for (const env of [environment('MIT', {}), environment('MIT', { 'info/licenses/README': 'See LICENSE.' })])
      assert.throws(() => condaComponents(env, ['liboak.so.1']), /oak has no licence text/);
    assert.throws(() => condaComponents(environment('MIT', terms), ['libelm.so.2']), /libelm.so.2 belongs to no/);
  });
});

describe('the licences of libraries that are compiled in', () => {
  const pin = { 'basisu/.pinned-0': 'basis-universal_2.0.orig.tar.gz' };
  const components = (files: Record<string, string>) =>
    sourceComponents(folderOf({ ...pin, ...files }), [{ name: 'basisu', licence: 'Apache-2.0' }]);

  it('stop the packaging when one, or that of code inside it, is missing', () => {
    assert.equal(components({ 'basisu/LICENSE': grant })[0].version, '2.0');
    assert.throws(() => writeNotices(scratchFolder('notices'), components({})), /no licence was found for basisu/);
    const files = { 'basisu/LICENSE': grant, 'basisu/encoder/3rdparty/elm.h': '// A tree.\n' };
    assert.throws(() => components(files), /elm.h states no licence/);
  });
});

describe('the licences of a page', () => {
  it('cover three.js, the copies inside it, and what only a worker imports', async () => {
    const page = folderOf({
      'index.html': '<script type="module" src="./main.js"></script>',
      'main.js': `import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
        console.log(new KTX2Loader(), new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }));`,
      'worker.js': `import { MeshoptSimplifier } from 'meshoptimizer'; console.log(MeshoptSimplifier);`,
    });
    symlinkSync(modules, join(page, 'node_modules'));
    const names = npmComponents(modules, await bundledFiles(page)).map(({ name }) => name.replace('npm/', ''));
    assert.deepEqual(names.sort(), ['ktx-parse', 'meshoptimizer', 'rolldown', 'three', 'vite', 'zstddec']);
  });

  it('stop the packaging when a package has no text, or a copy inside three.js is unknown', () => {
    const project = folderOf({ 'node_modules/@wood/elm/package.json': '{"name": "@wood/elm", "license": "MIT"}' });
    const components = npmComponents(modules, [join(project, 'node_modules/@wood/elm/index.js')]);
    assert.throws(() => writeNotices(join(project, 'notices'), components), /no licence was found for npm\/@wood\/elm/);
    assert.ok(!existsSync(join(project, 'notices')));
    assert.throws(() => npmComponents(modules, [join(modules, 'three/examples/jsm/libs/elm.js')]), /elm.js is unknown/);
  });
});
