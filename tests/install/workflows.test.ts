import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it, type TestContext } from 'node:test';

import { checkout, program } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { wagon, writeModel } from '../js/scenes/wagon.ts';
import { credentials, type Minio, startMinio } from '../js/servers/minio.ts';
import { startMock } from '../js/servers/mock.ts';
import { output, systemPath, toolsFolder } from './command.ts';
import { type JobResult, readWorkflow, runJob, type Trigger } from './workflow.ts';

const [plainFile, shardedFile] = ['models.yml', 'sharded.yml'].map((name) => join(checkout, 'examples/ci', name));
const assertPassed = (job: JobResult) => assert.equal(job.failed, undefined, job.transcript);

/** Laid out as the real one, which takes too long to make here. */
async function standInArchive(): Promise<Buffer> {
  const folder = scratchFolder('archive');
  mkdirSync(join(folder, 'shipshape-0/bin'), { recursive: true });
  symlinkSync(program, join(folder, 'shipshape-0/bin/shipshape'));
  await output(['tar', '-czf', 'archive', 'shipshape-0'], { cwd: folder });
  return readFileSync(join(folder, 'archive'));
}

describe('the workflows in examples/ci', () => {
  let minio: Minio;
  before(async () => {
    minio = await startMinio(scratchFolder('minio'));
    for (const bucket of ['game', 'cache']) await minio.makeBucket(bucket);
  });
  after(() => minio.stop());

  async function push(test: TestContext, prefix: string, ids = ['wagon']): Promise<Trigger> {
    const repository = scratchFolder('repository');
    for (const id of ids) await writeModel(join(repository, 'models'), id, await wagon(id));
    const archive = await standInArchive();
    const context = {
      'github.event_name': 'push',
      'secrets.AWS_ACCESS_KEY_ID': credentials.AWS_ACCESS_KEY_ID,
      'secrets.AWS_SECRET_ACCESS_KEY': credentials.AWS_SECRET_ACCESS_KEY,
      'vars.SHIPSHAPE_URL': await startMock(test, (_, response) => response.end(archive)),
      'vars.SHIPSHAPE_SHA256': createHash('sha256').update(archive).digest('hex'),
      'vars.AWS_ENDPOINT_URL': minio.url,
      'vars.GAME_ORIGIN': 'https://game.example.com',
      'vars.MODELS_BUCKET': `s3://game/${prefix}`,
      'vars.MODELS_CACHE': `s3://cache/${prefix}`,
      'vars.MODELS_URL': `${minio.url}/game/${prefix}`,
    };
    return { repository, context };
  }

  const withContext = (trigger: Trigger, more: Record<string, string>) => ({
    ...trigger,
    context: { ...trigger.context, ...more },
  });
  const runPlain = async (trigger: Trigger) => runJob(await readWorkflow(plainFile), 'models', trigger);
  const liveManifest = async (prefix: string) => (await minio.send('GET', `game/${prefix}/manifest.json`)).text();

  it('satisfy actionlint, and ShellCheck through it', async () => {
    const env = { PATH: `${toolsFolder}:${systemPath}` };
    assert.equal(
      await output(['actionlint', plainFile, shardedFile, join(checkout, '.github/workflows/release.yml')], { env }),
      '',
    );
  });

  it('verify a pull request, and publish nothing', async (test) => {
    const job = await runPlain(withContext(await push(test, 'proposed'), { 'github.event_name': 'pull_request' }));
    assertPassed(job);
    assert.deepEqual([...job.steps.keys()], ['Install Shipshape', 'Build', 'Verify what was built']);
    assert.deepEqual(await minio.keys('game/proposed'), []);
  });

  it('publish nothing when a model is broken', async (test) => {
    const trigger = await push(test, 'broken');
    writeFileSync(join(trigger.repository, 'models/half.glb'), 'glTF');
    assert.equal((await runPlain(trigger)).failed, 'Build');
    assert.deepEqual(await minio.keys('game/broken'), []);
  });

  it('refuse an archive that has another hash', async (test) => {
    const job = await runPlain(withContext(await push(test, 'other'), { 'vars.SHIPSHAPE_SHA256': '0'.repeat(64) }));
    assert.equal(job.failed, 'Install Shipshape');
    assert.match(job.transcript, /did NOT match/);
  });

  it('fail when players do not get what was published', async (test) => {
    const staleCdn = await startMock(test, (_, response) => response.writeHead(404).end());
    const job = await runPlain(withContext(await push(test, 'unserved'), { 'vars.MODELS_URL': staleCdn }));
    assert.equal(job.failed, 'Verify what players get');
  });

  it('publish the same release from one job as from a matrix that lost a shard', async (test) => {
    const ids = ['cart', 'dray', 'siege/war wagon', 'van'];
    assertPassed(await runPlain(await push(test, 'plain', ids)));

    const [trigger, workflow] = [await push(test, 'sharded', ids), await readWorkflow(shardedFile)];
    const shards = workflow.jobs.shard.strategy!.matrix.shard;
    for (const shard of shards.slice(1)) {
      const before = await minio.keys('cache/sharded');
      const place = { 'matrix.shard': String(shard), 'strategy.job-total': String(shards.length) };
      assertPassed(await runJob(workflow, 'shard', withContext(trigger, place)));
      assert.ok((await minio.keys('cache/sharded')).length > before.length, `shard ${shard} stored nothing`);
    }
    assertPassed(await runJob(workflow, 'publish', trigger));

    const manifest = await liveManifest('sharded');
    assert.deepEqual(Object.keys((JSON.parse(manifest) as { assets: object }).assets), ids);
    assert.equal(manifest, await liveManifest('plain'));
  });
});
