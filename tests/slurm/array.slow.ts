import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';

import sharp from 'sharp';

import { output, run } from '../install/command.ts';
import { checkout, program } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { wagon, writeModel } from '../js/scenes/wagon.ts';
import { credentials, type Minio, startMinio } from '../js/servers/minio.ts';
import { type Cluster, startCluster, until } from './cluster.ts';

const submitScript = join(checkout, 'examples/slurm/submit.sh');
const assetCount = 18;
const tiers = ['--tiers', '512,128'];

/** Each wagon has a texture of its own, so that no shard does another's work. */
async function writeLibrary(folder: string): Promise<void> {
  for (let i = 0; i < assetCount; i++) {
    const document = await wagon(`wagon ${i}`);
    const raw = { width: 64, height: 64, channels: 3 } as const;
    const pixels = createHash('shake128', { outputLength: raw.width * raw.height * raw.channels }).update(String(i));
    const paint = await sharp(pixels.digest(), { raw }).resize(512).png().toBuffer();
    document.getRoot().listTextures()[0].setImage(paint);
    await writeModel(folder, `army ${i % 2}/wagon ${i}`, document);
  }
}

function filesOf(folder: string): Record<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /\.\w+$/.test(name));
  const hashOf = (name: string) => createHash('sha256').update(readFileSync(join(folder, name)));
  return Object.fromEntries(names.map((name) => [name, hashOf(name).digest('hex')]));
}

describe('examples/slurm on a real Slurm', () => {
  const cwd = scratchFolder('cluster');
  const library = `the "studio's" $models`;
  const alone = join(cwd, 'alone');
  let cluster: Cluster, minio: Minio, env: Record<string, string>;

  before(async () => {
    minio = await startMinio(scratchFolder('minio'));
    await minio.makeBucket('cache');
    cluster = await startCluster();
    env = { ...cluster.env, ...credentials, HOME: cwd, SHIPSHAPE: program, AWS_ENDPOINT_URL: minio.url };
    await writeLibrary(join(cwd, library));
    await output([program, 'build', library, '-o', alone, '--no-cache', ...tiers], { cwd });
  });
  after(() => Promise.all([cluster?.stop(), minio?.stop()]));

  async function submit(shards: number, cache: string, source: string, out: string) {
    const ids = await output([submitScript, String(shards), cache, source, out, ...tiers, '--json'], { cwd, env });
    const [array, assembly] = ids.trim().split(' ');
    return { array, assembly };
  }

  /** Checks that the assembling job gave the release of one machine, and counts the assets that it found in the cache. */
  async function assembled(job: string, out: string): Promise<number> {
    const state = await cluster.endOf(job);
    const log = readFileSync(join(cwd, `shipshape-${job}.log`), 'utf8');
    assert.equal(state, 'COMPLETED', log);
    assert.deepEqual(readFileSync(join(cwd, out, 'manifest.json')), readFileSync(join(alone, 'manifest.json')));
    assert.deepEqual(filesOf(join(cwd, out)), filesOf(alone));
    const report = JSON.parse(/^\{$[^]*^\}$/m.exec(log)![0]) as { assets: Record<string, { cached: boolean }> };
    const assets = Object.values(report.assets);
    assert.equal(assets.length, assetCount);
    return assets.filter(({ cached }) => cached).length;
  }

  it('gives the bytes of one machine when a shard is killed at its work', async (test) => {
    const { array, assembly } = await submit(3, 's3://cache/killed', library, 'out of three');
    await until('the second shard runs', async () => (await cluster.stateOf(`${array}_2`)) === 'RUNNING');
    await until('results arrive', async () => (await minio.keys('cache/killed')).length >= 6);
    await output(['scancel', '--full', '--signal=KILL', `${array}_2`], { env });
    assert.ok(!existsSync(join(cwd, 'out of three')), 'a shard wrote to OUT');

    const states = await Promise.all([1, 2, 3].map((task) => cluster.endOf(`${array}_${task}`)));
    assert.match(states.join(), /^COMPLETED,(FAILED|CANCELLED),COMPLETED$/);
    const cached = await assembled(assembly, 'out of three');
    test.diagnostic(`${cached} of ${assetCount} assets came from the cache`);
    assert.ok(cached >= assetCount / 2 && cached < assetCount, `${cached} were cached`);
  });

  it('leaves the last job nothing to make when every shard ends, with a folder as the cache', async () => {
    const { assembly } = await submit(4, 'shared cache', library, 'out of four');
    assert.equal(await assembled(assembly, 'out of four'), assetCount);
  });

  it('fails the last job when a model is broken', async () => {
    const source = scratchFolder('broken');
    writeFileSync(join(source, 'half.glb'), 'glTF');
    const { assembly } = await submit(2, 's3://cache/broken', source, 'out of none');
    assert.equal(await cluster.endOf(assembly), 'FAILED');
    assert.match(readFileSync(join(cwd, `shipshape-${assembly}.log`), 'utf8'), /half\.glb/);
  });

  it('submits nothing for a wrong count, source or program', async () => {
    const jobs = () => output(['squeue', '--noheader', '--states=all', '--format=%i'], { env });
    const earlier = await jobs();
    for (const [shards, source, SHIPSHAPE, complaint] of [
      ['0', library, program, /usage/],
      ['2', 'absent', program, /absent does not exist/],
      ['2', library, 'absent', /on the PATH/],
    ] as const) {
      const outcome = await run([submitScript, shards, 'cache', source, 'out'], { cwd, env: { ...env, SHIPSHAPE } });
      assert.equal(outcome.status, 2);
      assert.match(outcome.stderr, complaint);
    }
    assert.equal(await jobs(), earlier);
  });
});
