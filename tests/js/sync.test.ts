// `sync` against a real S3 server. A proxy in front of it watches, delays and breaks requests.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { appendFileSync, cpSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { after, describe, it, type TestContext } from 'node:test';

import { awkwardIds, buildFleet, failuresOf, type Fleet, type Problem, rulesOf, verifyReport } from './fleet.ts';
import { assertStatus, type Outcome, startShipshape } from './program.ts';
import { readJson } from './release.ts';
import { scratchFolder } from './run-folder.ts';
import { certify, credentials, startMinio } from './servers/minio.ts';
import { forward, type Handler, relay, startMock } from './servers/mock.ts';

interface SyncReport {
  uploaded: string[];
  alreadyThere: number;
  manifestChanged: boolean;
  deleted: string[];
  warnings: Problem[];
}

const starting = startMinio(scratchFolder('minio'));
const awkward = await buildFleet(Object.fromEntries(awkwardIds.map((id) => [id, id])), { hasKnight: true });
const release = (version: string) =>
  buildFleet({ constant: 'constant', cart: `cart ${version}`, dray: `dray ${version}` });
const [first, second, third] = [await release('1'), await release('2'), await release('3')];
const minio = await starting;
after(minio.stop);
await minio.makeBucket('game');

let places = 0;
/** A bucket and a prefix that no other test uses. */
const newPlace = () => `game/${++places}`;

const filesOf = ({ out }: Pick<Fleet, 'out'>) => globSync('**/*.{glb,json}', { cwd: out }).sort();
const onlyIn = (fleet: Fleet, other: Fleet) => filesOf(fleet).filter((path) => !filesOf(other).includes(path));
const isManifestCopy = (key: string) => /^manifest\.\w{12}\.json$/.test(key);

function startSync({ out }: Pick<Fleet, 'out'>, place: string, flags: string[] = [], endpoint = minio.url, env = {}) {
  return startShipshape(['sync', out, `s3://${place}`, '--endpoint', endpoint, ...flags], { ...credentials, ...env });
}

async function sync(fleet: Pick<Fleet, 'out'>, place: string, flags: string[] = [], endpoint?: string) {
  const outcome = await startSync(fleet, place, [...flags, '--json'], endpoint).outcome;
  assertStatus(outcome, 0);
  return JSON.parse(outcome.stdout) as SyncReport;
}

/** That a player who asks now gets this release, with every file as it was built. */
async function assertLive(fleet: Fleet, place: string): Promise<void> {
  for (const path of filesOf(fleet)) {
    const stored = Buffer.from(await (await minio.send('GET', `${place}/${path}`)).arrayBuffer());
    assert.ok(stored.equals(readFileSync(join(fleet.out, path))), `${path} is not as it was built`);
  }
}

function assertRefused(outcome: Outcome, cause: RegExp): void {
  assertStatus(outcome, 2);
  assert.match(outcome.stdout + outcome.stderr, cause);
}

const pass: Handler = (request, response) => relay(request, response, minio.url);
const writesManifest = ({ method, url }: IncomingMessage) => method === 'PUT' && url!.endsWith('/manifest.json');

/** A proxy that keeps back the first request that `isHeld` picks, until `release` is called. */
async function holdingProxy(test: TestContext, isHeld: (request: IncomingMessage) => boolean) {
  const [arrival, leave] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const url = await startMock(test, async (request, response) => {
    if (isHeld(request)) {
      arrival.resolve();
      await leave.promise;
    }
    pass(request, response);
  });
  return { url, arrived: arrival.promise, release: leave.resolve };
}

async function recordingProxy(test: TestContext) {
  const writes: string[] = [];
  const url = await startMock(test, (request, response) => {
    if (request.method !== 'GET') writes.push(request.url!);
    pass(request, response);
  });
  return { url, writes };
}

describe('sync', { concurrency: 4, timeout: 300_000 }, () => {
  it('uploads a build with its types and caching, and verify passes it from the bucket', async () => {
    const place = `${newPlace()}/v 1+é`;
    await sync(awkward, place);
    assert.deepEqual(await minio.keys(place), filesOf(awkward));
    await assertLive(awkward, place);
    for (const path of filesOf(awkward)) {
      const { headers } = await minio.send('HEAD', `${place}/${path}`);
      assert.equal(headers.get('content-type'), path.endsWith('.glb') ? 'model/gltf-binary' : 'application/json');
      assert.match(
        headers.get('cache-control')!,
        path === 'manifest.json' ? /^no-cache$/ : /max-age=31536000, immutable/,
      );
    }
    const url = `${minio.url}/${place.split('/').map(encodeURIComponent).join('/')}`;
    const report = await verifyReport(0, awkward.sources, url);
    assert.deepEqual(report.warnings, []);
    assert.equal(report.requests, filesOf(awkward).filter((path) => path.endsWith('.glb')).length + 1);
    assert.deepEqual((await sync(awkward, place)).uploaded, []);

    await minio.send('DELETE', `${place}/${awkward.assets[0].lods[0].path}`);
    assert.deepEqual(rulesOf(failuresOf(await verifyReport(1, awkward.sources, url))), ['file-missing']);
  });

  it('uploads to the top of a bucket', async () => {
    await minio.makeBucket('top');
    await sync(first, 'top');
    assert.deepEqual(await minio.keys('top'), filesOf(first));
    assert.deepEqual((await sync(first, 'top/')).uploaded, []);
  });

  it('writes only what is missing, the manifest last, and deletes nothing', async (test) => {
    const place = newPlace();
    await sync(first, place);
    const { url, writes } = await recordingProxy(test);
    assert.deepEqual((await sync(second, place, [], url)).uploaded.sort(), onlyIn(second, first));
    const keys = writes.splice(0).map((path) => path.slice(place.length + 2));
    assert.equal(keys.pop(), 'manifest.json');
    assert.deepEqual(keys.filter((key) => !isManifestCopy(key)).sort(), onlyIn(second, first));

    assert.equal((await sync(second, place, [], url)).manifestChanged, false);
    assert.deepEqual(writes, []);
    await sync(third, place);
    const stored = await minio.keys(place);
    assert.ok(filesOf(first).every((path) => stored.includes(path)));
  });

  it('replaces an object that has the wrong length', async () => {
    const place = newPlace();
    const { path } = first.assets[0].lods[0];
    await minio.send('PUT', `${place}/${path}`, 'glTF');
    await sync(first, place);
    await assertLive(first, place);
  });

  it('lists in a dry run what a real run then does, and changes nothing', async (test) => {
    const place = newPlace();
    for (const fleet of [first, second]) await sync(fleet, place);
    const { url, writes } = await recordingProxy(test);
    const { stdout } = await startSync(third, place, ['--dry-run', '--prune'], url).outcome;
    assert.deepEqual(writes, []);
    const { uploaded, deleted } = await sync(third, place, ['--prune']);
    assert.ok(deleted.length > 0);
    assert.deepEqual(stdout.match(/^(upload|delete) .*/gm), [
      ...[...uploaded, 'manifest.json'].map((path) => `upload ${path}`),
      ...deleted.map((path) => `delete ${path}`),
    ]);
  });

  it('prunes all but the current release, the previous one and what is not its own, however often it runs', async () => {
    const place = newPlace();
    const foreign = ['index.html', 'app.0123456789ab.js', 'logo.glb', 'beta/manifest.json', 'beta/a.0123456789ab.glb'];
    for (const key of foreign) await minio.send('PUT', `${place}/${key}`, 'theirs');
    await minio.send('PUT', `${place}-old/a.0123456789ab.glb`, 'theirs');
    for (const fleet of [first, second]) await sync(fleet, place);
    for (let run = 0; run < 3; run++) {
      assert.deepEqual((await sync(third, place, ['--prune'])).warnings, []);
      const keys = await minio.keys(place);
      assert.deepEqual(
        keys.filter((key) => !isManifestCopy(key)),
        [...foreign, ...filesOf(third), ...onlyIn(second, third)].sort(),
      );
      assert.equal(keys.filter(isManifestCopy).length, 1);
    }
    assert.equal((await minio.keys(`${place}-old`)).length, 1);
  });

  it('prunes nothing when it cannot tell which release was the previous one', async () => {
    const place = newPlace();
    for (const fleet of [first, second]) await sync(fleet, place);
    await minio.send('DELETE', `${place}/${(await minio.keys(place)).find(isManifestCopy)}`);
    const withoutCopy = await sync(second, place, ['--prune']);
    assert.deepEqual([withoutCopy.deleted, rulesOf(withoutCopy.warnings)], [[], ['not-pruned']]);

    // Another tool's upload of the manifest does not say what it replaced, and a lost manifest says nothing at all.
    await minio.send('PUT', `${place}/manifest.json`, readFileSync(join(second.out, 'manifest.json'), 'utf8'));
    const withoutNote = await sync(second, place, ['--prune']);
    assert.deepEqual([withoutNote.deleted, rulesOf(withoutNote.warnings)], [[], ['not-pruned']]);
    await minio.send('DELETE', `${place}/manifest.json`);
    const withoutManifest = await sync(third, place, ['--prune']);
    assert.deepEqual([withoutManifest.deleted, rulesOf(withoutManifest.warnings)], [[], ['not-pruned']]);
  });

  for (const [what, earlier] of Object.entries({ 'an empty prefix': [], 'a release': [first] })) {
    it(`lets only one of two overlapping runs replace ${what}`, async (test) => {
      const place = newPlace();
      for (const fleet of earlier) await sync(fleet, place);
      const proxy = await holdingProxy(test, writesManifest);
      const slow = startSync(second, place, ['--prune'], proxy.url);
      await proxy.arrived;
      await sync(third, place, ['--prune']);
      proxy.release();
      assertRefused(await slow.outcome, /another sync/);
      await assertLive(third, place);
    });
  }

  it("puts back files that another run's pruning took before the manifest named them", async (test) => {
    const place = newPlace();
    for (const fleet of [third, first]) await sync(fleet, place);
    const proxy = await holdingProxy(test, writesManifest);
    const slow = sync(second, place, [], proxy.url);
    await proxy.arrived;
    assert.deepEqual(
      (await sync(first, place, ['--prune'])).deleted.filter((key) => !isManifestCopy(key)),
      onlyIn(second, first),
    );
    proxy.release();
    await slow;
    await assertLive(second, place);
    // The copy of the previous manifest went too, and pruning needs it.
    assert.deepEqual((await sync(second, place, ['--prune'])).warnings, []);
  });

  it('puts back what it was deleting when another run publishes those files again', async (test) => {
    const place = newPlace();
    for (const fleet of [first, second]) await sync(fleet, place);
    const proxy = await holdingProxy(test, ({ method }) => method === 'DELETE');
    const pruning = sync(third, place, ['--prune'], proxy.url);
    await proxy.arrived;
    await sync(first, place);
    proxy.release();
    const { deleted } = await pruning;
    await assertLive(first, place);
    assert.deepEqual(deleted, []);
  });

  it('replaces the manifest on a server that refuses a quoted ETag, and after 400 RequestTimeout', async (test) => {
    const place = newPlace();
    const seen = new Set<string>();
    const url = await startMock(test, (request, response) => {
      if (request.headers['if-match']?.includes('"')) return response.writeHead(412).end();
      if (request.method !== 'PUT' || seen.has(request.url!)) return pass(request, response);
      seen.add(request.url!);
      return response.writeHead(400).end('<Error><Code>RequestTimeout</Code></Error>');
    });
    for (const fleet of [first, second]) await sync(fleet, place, [], url);
    await assertLive(second, place);
  });

  it('works over TLS, after a broken handshake too, and only with a certificate that it trusts', async (test) => {
    const home = scratchFolder('minio');
    const certificate = certify(home);
    const secure = await startMinio(home, certificate);
    test.after(secure.stop);
    await secure.makeBucket('game');
    assertRefused(await startSync(first, 'game/a', [], secure.url).outcome, /certificate/);

    let connections = 0;
    const flaky = createServer((socket) => {
      socket.on('error', () => socket.destroy());
      if (connections++ === 0) socket.once('data', () => socket.destroy());
      else
        socket
          .pipe(connect(Number(new URL(secure.url).port), '127.0.0.1').on('error', () => socket.destroy()))
          .pipe(socket);
    });
    await once(flaky.listen(0, '127.0.0.1'), 'listening');
    test.after(() => flaky.close());
    const url = `https://127.0.0.1:${(flaky.address() as AddressInfo).port}`;
    assertStatus(await startSync(first, 'game/a', [], url, { SSL_CERT_FILE: certificate }).outcome, 0);
    assert.deepEqual(await secure.keys('game/a'), filesOf(first));
  });

  it('leaves the old release whole when it is killed halfway, and then resumes', async (test) => {
    const place = newPlace();
    await sync(first, place);
    const needed = onlyIn(second, first).length;
    const half = needed >> 1;
    const stalled = Promise.withResolvers<void>();
    let [begun, settled] = [0, 0];
    const url = await startMock(test, async (request, response) => {
      if (request.method !== 'PUT') return pass(request, response);
      if (++begun <= half) await relay(request, response, minio.url);
      if (++settled === needed) stalled.resolve();
    });
    const { child, outcome } = startSync(second, place, [], url);
    await stalled.promise;
    child.kill('SIGKILL');
    await outcome;
    await assertLive(first, place);
    assert.equal((await sync(second, place)).uploaded.length, needed - half);
    await assertLive(second, place);
  });

  it('reads every page of a listing of more than 1,000 objects', async () => {
    const out = scratchFolder('many');
    cpSync(first.out, out, { recursive: true });
    const manifest = readJson<{ assets: Record<string, { sidecar: string }> }>(join(out, 'manifest.json'));
    const { cart } = manifest.assets;
    for (let i = 0; i < 1010; i++) {
      const sidecar = `${i}+ ${cart.sidecar}`;
      cpSync(join(out, cart.sidecar), join(out, sidecar));
      manifest.assets[`copy${i}`] = { ...cart, sidecar };
    }
    writeFileSync(join(out, 'manifest.json'), JSON.stringify(manifest));
    const place = newPlace();
    assert.equal((await sync({ out }, place)).uploaded.length, filesOf({ out }).length - 1);
    assert.deepEqual((await sync({ out }, place)).uploaded, []);
    await sync(second, place);
    await sync(first, place, ['--prune']);
    assert.deepEqual(
      (await minio.keys(place)).filter((key) => !isManifestCopy(key)),
      [...filesOf(first), ...onlyIn(second, first)].sort(),
    );
  });

  it('tries again after 503, and after a write of the manifest whose answer was lost', async (test) => {
    const place = newPlace();
    const seen = new Set<string>();
    const url = await startMock(test, async (request, response) => {
      const key = `${request.method} ${request.url}`;
      if (seen.has(key)) return pass(request, response);
      seen.add(key);
      if (!writesManifest(request)) return response.writeHead(503).end();
      (await forward(request, minio.url)).resume();
      return response.destroy();
    });
    await sync(first, place, [], url);
    await assertLive(first, place);
  });

  it('gives up after five tries, and writes no manifest', async (test) => {
    const place = newPlace();
    const { path } = first.assets[0].lods[0];
    let tries = 0;
    const url = await startMock(test, (request, response) => {
      if (!request.url!.endsWith(path)) return pass(request, response);
      tries++;
      return response.writeHead(503).end('<Error><Code>SlowDown</Code></Error>');
    });
    assertRefused(await startSync(first, place, [], url).outcome, /503 SlowDown/);
    assert.equal(tries, 5);
    assert.ok(!(await minio.keys(place)).includes('manifest.json'));
  });

  it('publishes no build that has a damaged or a missing file', async () => {
    for (const [spoil, cause] of [
      [(path: string) => appendFileSync(path, ' '), /damaged/],
      [rmSync, /missing/],
    ] as const) {
      const [out, place] = [scratchFolder('spoilt'), newPlace()];
      cpSync(first.out, out, { recursive: true });
      spoil(join(out, first.assets[0].lods[0].path));
      assertRefused(await startSync({ out }, place).outcome, cause);
      assert.ok(!(await minio.keys(place)).includes('manifest.json'));
    }
  });

  it("does not overwrite another program's manifest.json", async () => {
    const place = newPlace();
    await minio.send('PUT', `${place}/manifest.json`, '{"name": "A web app"}');
    assertRefused(await startSync(first, place).outcome, /manifest\.json/);
    assert.deepEqual(await minio.keys(place), ['manifest.json']);
  });

  it('names the remedy when it is refused, and shows no credential', async (test) => {
    const echo = await startMock(test, ({ headers }, response) =>
      response
        .writeHead(403)
        .end(`<Error><Code>AccessDenied</Code><Message>${JSON.stringify(headers)}</Message></Error>`),
    );
    const cases: [string, string, Record<string, string>, RegExp][] = [
      [
        newPlace(),
        minio.url,
        { AWS_SECRET_ACCESS_KEY: 'wrong-secret' },
        /SignatureDoesNotMatch[^]*AWS_SECRET_ACCESS_KEY/,
      ],
      [newPlace(), minio.url, { AWS_ACCESS_KEY_ID: 'wrong-key-id' }, /InvalidAccessKeyId[^]*AWS_ACCESS_KEY_ID/],
      [newPlace(), minio.url, { AWS_SECRET_ACCESS_KEY: '' }, /no credentials/],
      ['absent/models', minio.url, {}, /NoSuchBucket[^]*create the bucket/],
      [newPlace(), echo.replace('//', '//me:hunter2@'), { AWS_SESSION_TOKEN: 'session-secret' }, /403 AccessDenied/],
    ];
    for (const [place, endpoint, env, cause] of cases) {
      for (const flags of [[], ['--json']]) {
        const outcome = await startSync(first, place, flags, endpoint, env).outcome;
        assertRefused(outcome, cause);
        for (const secret of Object.values({ ...credentials, ...env, password: 'hunter2' }).filter(Boolean))
          assert.ok(!(outcome.stdout + outcome.stderr).includes(secret), outcome.transcript);
      }
    }
  });
});
