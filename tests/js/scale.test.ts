import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, globSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, it } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { Document, NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';
import { TorusGeometry } from 'three';

import { toPrimitive } from '../../examples/make/shapes.ts';
import { assertStatus, type Outcome, shipshape, startShipshape } from './program.ts';
import { readRelease } from './release.ts';
import { scratchFolder } from './run-folder.ts';
import { times } from './scenes/dice.ts';
import { writeModel } from './scenes/wagon.ts';
import { freePort } from './servers/daemon.ts';
import { credentials, startMinio } from './servers/minio.ts';

interface Report {
  texturesEncoded: number;
  rungsSimplified: number;
  assets: Record<string, { cached: boolean }>;
  warnings: unknown[];
}

const startingMinio = startMinio(scratchFolder('minio'));

/** Rings of different `serial` share no mesh or texture. `side` is the texture's, and the mesh grows with it. */
async function ring(serial: number, side = 16): Promise<Document> {
  const document = new Document();
  document.createBuffer();
  const texels = createHash('shake128', { outputLength: side * side * 3 })
    .update(String(serial))
    .digest();
  const png = await sharp(texels, { raw: { width: side, height: side, channels: 3 } })
    .png()
    .toBuffer();
  const paint = document.createTexture().setMimeType('image/png').setImage(png);
  const shape = new TorusGeometry(1, 0.2 + serial / 100, side / 2, side);
  const primitive = toPrimitive(
    document,
    [shape],
    document.createMaterial().setMetallicFactor(0).setBaseColorTexture(paint),
  );
  const node = document.createNode('ring_a').setMesh(document.createMesh().addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  return document;
}

async function writeRings(sides: number[], firstSerial = 0): Promise<string> {
  const folder = scratchFolder('rings');
  for (const [i, side] of sides.entries()) await writeModel(folder, `ring${i}`, await ring(firstSerial + i, side));
  return folder;
}

const newOut = () => join(scratchFolder('built'), 'out');
const filesIn = (folder: string) =>
  globSync('**', { cwd: folder })
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort();
const contentsOf = (folder: string) =>
  filesIn(folder).map((path) => [
    path,
    createHash('sha256')
      .update(readFileSync(join(folder, path)))
      .digest('hex'),
  ]);

function reportOf(outcome: Outcome): Report {
  assertStatus(outcome, 0);
  return JSON.parse(outcome.stdout) as Report;
}

const buildArgs = (sources: string, out: string) => ['build', sources, '-o', out, '--tiers', '1024,256', '--json'];
const build = (sources: string, out: string, ...flags: string[]) =>
  reportOf(shipshape(...buildArgs(sources, out), ...flags));

function builtAfresh(sources: string, ...flags: string[]): string[][] {
  const out = newOut();
  build(sources, out, '--no-cache', ...flags);
  return contentsOf(out);
}

const madeAnew = ({ assets }: Report) => Object.keys(assets).filter((id) => !assets[id].cached);

function assertNothingMade(report: Report): void {
  assert.deepEqual([madeAnew(report), report.texturesEncoded, report.rungsSimplified], [[], 0, 0]);
}

/** Dealing out in turn, or in runs, would give one of three shards two of the heavy ones. */
const sides = [64, 64, 16, 64, 16, 16, 16, 16, 16];
const library = await writeRings(sides);
const expected = builtAfresh(library);
const smallLibrary = await writeRings([16, 16, 16]);

const minio = await startingMinio;
after(minio.stop);
await minio.makeBucket('studio');

describe('build --shard', () => {
  const [cache, out] = [scratchFolder('cache'), newOut()];
  const share = (shard: string) => Object.keys(build(library, out, '--cache', cache, '--shard', shard).assets);

  it('covers each asset once, spreads the heavy ones, and leaves the last build nothing to make', () => {
    const shares = ['1/3', '2/3', '3/3'].map(share);
    assert.deepEqual(
      shares.flat().sort(),
      times(sides.length, (i) => `ring${i}`),
    );
    for (const ids of shares) assert.equal(ids.filter((id) => sides[Number(id.slice(4))] === 64).length, 1, ids.join());
    assert.deepEqual(share('0/3'), shares[2]);
    assert.deepEqual(existsSync(out) ? readdirSync(out) : [], []);

    assertNothingMade(build(library, out, '--cache', cache));
    assert.deepEqual(contentsOf(out), expected);
  });

  it('is empty where there are more shards than assets', () => assert.deepEqual(share('20/20'), []));

  it('refuses a share that does not exist, or that nothing would keep', () => {
    for (const shard of ['4/3', '1/0', '-1/3', '1', 'a/b', '1/3/5']) {
      assertStatus(shipshape('build', library, '-o', out, '--cache', cache, `--shard=${shard}`), 2);
    }
    assertStatus(shipshape('build', library, '-o', out, '--no-cache', '--shard', '1/3'), 2);
  });
});

describe('a cache in a bucket', () => {
  const afresh = builtAfresh(smallLibrary);

  const run = (out: string, place: string, flags: string[] = [], endpoint = minio.url) =>
    startShipshape(
      [...buildArgs(smallLibrary, out), '--cache', `s3://${place}`, '--endpoint', endpoint, ...flags],
      credentials,
    ).outcome;

  /** As another machine would: with nothing but the bucket. */
  async function buildElsewhere(place: string, endpoint?: string): Promise<Report> {
    const out = newOut();
    const report = reportOf(await run(out, place, [], endpoint));
    assert.deepEqual(contentsOf(out), afresh);
    return report;
  }

  it('carries the work of shards to a later build, under its own prefix', async () => {
    const shards = await Promise.all(['1/2', '2/2'].map((shard) => run(newOut(), 'studio/shared', ['--shard', shard])));
    assert.equal(shards.map(reportOf).flatMap(madeAnew).length, 3);
    assertNothingMade(await buildElsewhere('studio/shared'));
    assert.equal(madeAnew(await buildElsewhere('studio/other')).length, 3);
  });

  it('makes again what was deleted, emptied or overwritten, and stores it', async () => {
    await buildElsewhere('studio/damaged');
    const paths = (await minio.keys('studio/damaged')).map((key) => `studio/damaged/${key}`);
    assert.ok(paths.length >= 3);
    const harms = [undefined, '', 'not what was stored here, and longer than a checksum is'];
    for (const [i, path] of paths.entries()) {
      const body = harms[i % harms.length];
      assert.ok((await minio.send(body === undefined ? 'DELETE' : 'PUT', path, body)).ok);
    }
    assert.equal(madeAnew(await buildElsewhere('studio/damaged')).length, 3);
    assertNothingMade(await buildElsewhere('studio/damaged'));
  });

  it('costs a build one warning when its server is gone, and fails a shard', async () => {
    const gone = `http://127.0.0.1:${await freePort()}`;
    const [report, shard] = await Promise.all([
      buildElsewhere('studio/gone', gone),
      run(newOut(), 'studio/gone', ['--shard', '1/2'], gone),
    ]);
    assert.equal(report.warnings.length, 1, JSON.stringify(report.warnings));
    assertStatus(shard, 2);
  });
});

describe('a rebuild', () => {
  /** In the future: Linux records every read of a file only while its last read is older than its last write. */
  const keptTime = new Date('2037-01-01');

  /** Built twice, with a pause, so that whatever a build remembers of the files is in place. */
  async function settle(sources: string): Promise<{ out: string; rebuild: () => Report }> {
    const [out, cache] = [newOut(), scratchFolder('cache')];
    const rebuild = () => build(sources, out, '--cache', cache);
    for (const folder of [sources, out]) {
      for (const path of filesIn(folder)) utimesSync(join(folder, path), 0, keptTime);
      await setTimeout(50);
      rebuild();
    }
    return { out, rebuild };
  }

  function editInPlace(path: string, edit: (bytes: Buffer) => unknown): void {
    const bytes = readFileSync(path);
    edit(bytes);
    writeFileSync(path, bytes);
    utimesSync(path, 0, keptTime);
  }

  it('does not read an unchanged source', async (test) => {
    const sources = await writeRings([16, 16]);
    const { rebuild } = await settle(sources);
    const paths = filesIn(sources).map((path) => join(sources, path));
    const readTimes = () => paths.map((path) => statSync(path).atimeMs);
    utimesSync(paths[1], 0, keptTime);
    const before = readTimes();
    rebuild();
    const [unchanged, touched] = readTimes().map((time, i) => time !== before[i]);
    if (!touched) return test.skip('this file system keeps no access times');
    assert.ok(!unchanged);
  });

  it('notices a source that changed but kept its size and time', async () => {
    const sources = await writeRings([16, 16]);
    const { out, rebuild } = await settle(sources);
    assertNothingMade(rebuild());
    editInPlace(join(sources, 'ring1.glb'), (bytes) => bytes.write('ring_b', bytes.indexOf('ring_a')));
    assert.deepEqual(madeAnew(rebuild()), ['ring1']);
    assertStatus(shipshape('verify', sources, out, '--deep'), 0);
  });

  it('notices a change to a file that a .gltf refers to', async () => {
    const sources = scratchFolder('loose');
    await new NodeIO().write(join(sources, 'ring.gltf'), await ring(0));
    const { rebuild } = await settle(sources);
    const [image] = globSync(join(sources, '*.png'));
    writeFileSync(image, await sharp(image).negate().toBuffer());
    assert.deepEqual(madeAnew(rebuild()), ['ring']);
  });

  it('writes again an output that was damaged or deleted', async () => {
    const sources = await writeRings([16, 16, 16]);
    const { out, rebuild } = await settle(sources);
    const sound = contentsOf(out);
    const [first, second, third] = readRelease(sources, out);
    editInPlace(first.lods[0].model, (bytes) => (bytes[bytes.length - 9] ^= 1));
    rmSync(second.lods[1].model);
    rmSync(third.sidecarPath);
    rebuild();
    assert.deepEqual(contentsOf(out), sound);
  });
});

describe('build --memory', () => {
  it('changes no byte, even when no asset fits', () =>
    assert.deepEqual(builtAfresh(library, '--memory', '1'), expected));
});

describe('build --effort', () => {
  it('gives each level its own bytes, on any number of threads and from a shared cache, and all pass verify', async () => {
    const [sources, cache] = [await writeRings([48]), scratchFolder('cache')];
    const outputs = ['fast', 'default', 'best'].map((level) => {
      const out = newOut();
      build(sources, out, '--effort', level, '--cache', cache, '-j', '4');
      assert.deepEqual(contentsOf(out), builtAfresh(sources, '--effort', level, '-j', '1'), level);
      assertStatus(shipshape('verify', sources, out, '--deep'), 0);
      return contentsOf(out);
    });
    assert.deepEqual(outputs[1], builtAfresh(sources));
    assert.equal(new Set(outputs.map(String)).size, 3);
  });
});

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);

function backdate(folder: string, paths: string[], days: number): void {
  for (const path of paths) utimesSync(join(folder, path), daysAgo(days), daysAgo(days));
}

describe('trim OUT', () => {
  it('deletes only hashed files that the manifest does not name, and that are old enough', async () => {
    const out = newOut();
    const addedBy = async (serial: number) => {
      const before = filesIn(out);
      build(await writeRings([16], serial), out, '--no-cache');
      return filesIn(out).filter((path) => !before.includes(path) && path !== 'manifest.json');
    };
    const [oldest, older, unfinished, current] = [
      await addedBy(0),
      await addedBy(1),
      await addedBy(2),
      await addedBy(3),
    ];
    const strangers = ['index.html', 'logo.png', 'ring0.1024.glb', 'other.0123456789ab.glb'];
    for (const path of strangers) writeFileSync(join(out, path), 'not from a build');
    backdate(out, [...oldest, ...current, ...strangers], 30);
    backdate(out, older, 3);
    backdate(out, ['manifest.json'], 2);
    backdate(out, unfinished, 1);

    const all = filesIn(out);
    const deletedBy = (...flags: string[]) => {
      assertStatus(shipshape('trim', out, ...flags), 0);
      return all.filter((path) => !existsSync(join(out, path)));
    };
    assert.ok(oldest.length > 0 && older.length > 0 && unfinished.length > 0);
    assert.deepEqual(deletedBy('--dry-run'), []);
    assert.deepEqual(deletedBy('--days', '7'), oldest);
    assert.deepEqual(deletedBy(), [...oldest, ...older].sort());
  });

  it('refuses a folder with no manifest', () => assertStatus(shipshape('trim', library), 2));
});

describe('trim --cache', () => {
  it('deletes the entries that have gone unused for longest, and nothing else', async () => {
    const cache = scratchFolder('cache');
    const [used, unused] = [await writeRings([16], 0), await writeRings([16], 1)];
    const again = (sources: string) => build(sources, newOut(), '--cache', cache);
    again(used);
    again(unused);
    writeFileSync(join(cache, 'notes.txt'), 'not an entry');
    backdate(cache, filesIn(cache), 30);
    again(used);

    const all = filesIn(cache);
    assertStatus(shipshape('trim', '--cache', cache, '--days', '7', '--dry-run'), 0);
    assert.deepEqual(filesIn(cache), all);
    assertStatus(shipshape('trim', '--cache', cache, '--days', '7'), 0);
    assertNothingMade(again(used));
    assert.deepEqual(madeAnew(again(unused)), ['ring0']);
    assert.ok(existsSync(join(cache, 'notes.txt')));
  });

  it('stops as soon as the cache fits --max-size', () => {
    const cache = scratchFolder('cache');
    build(library, newOut(), '--cache', cache, '--textures', 'keep');
    const entries = filesIn(cache).slice(0, 5);
    for (const path of filesIn(cache).slice(5)) rmSync(join(cache, path));
    const ages = [3, 5, 1, 4, 2];
    for (const [i, path] of entries.entries()) {
      writeFileSync(join(cache, path), Buffer.alloc(400_000));
      backdate(cache, [path], ages[i]);
    }
    assertStatus(shipshape('trim', '--cache', cache, '--max-size', '1'), 0);
    assert.deepEqual(filesIn(cache), [entries[2], entries[4]]);
  });
});
