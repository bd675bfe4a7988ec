// `verify SRC URL` against a real nginx.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { after, it } from 'node:test';

import { awkwardIds, buildFleet, failuresOf, rulesOf, verify, verifyReport } from './fleet.ts';
import { xmllintProgram } from './locations.ts';
import { assertStatus } from './program.ts';
import { scratchFolder } from './run-folder.ts';
import { freePort } from './servers/daemon.ts';
import { relay, startMock } from './servers/mock.ts';
import { allowAnyOrigin, startNginx } from './servers/nginx.ts';

const { sources, out, assets } = await buildFleet(Object.fromEntries(awkwardIds.map((id) => [id, id])), {
  hasKnight: true,
});
const models = new Set(assets.flatMap(({ lods }) => lods.flatMap((lod) => [lod.model, lod.animations ?? []].flat())));
const wagon = assets.find(({ id }) => id === awkwardIds[0])!;
const lodPath = wagon.lods[0].path;

const site = scratchFolder('site');
writeFileSync(join(site, 'index.html'), '<!doctype html><title>Our game</title>');
const built = `alias "${out}/"; ${allowAnyOrigin}`;
const nginx = await startNginx(scratchFolder('nginx'), {
  '/': `root "${site}"; ${allowAnyOrigin}`,
  '/app/': `root "${site}"; try_files $uri /index.html; ${allowAnyOrigin}`,
  '/fleet/': built,
  '/same-site/': `alias "${out}/";`,
  '/no-ranges/': `${built} max_ranges 0;`,
  '/gzip/': `${built} gzip on; gzip_types *;`,
  '/moved/': 'rewrite ^/moved/(.*) /fleet/$1 permanent;',
  '/signed/': `${built} if ($arg_token != "open-sesame") { return 403; }`,
});
after(nginx.stop);
const fleetUrl = `${nginx.url}/fleet`;

/** Serves a copy of the build, after `change` has had its folder. */
function servedWith(change: (folder: string) => void, under = '.'): string {
  const folder = join(site, under, basename(scratchFolder('copy')));
  cpSync(out, folder, { recursive: true });
  change(folder);
  return `${nginx.url}/${relative(site, folder)}`;
}

/** Serves the build under another pipeline's names. */
const servedByPattern = () =>
  servedWith((folder) => {
    rmSync(join(folder, 'manifest.json'));
    for (const { id, lods } of assets) {
      for (const { tier, model } of lods) cpSync(model, join(folder, `${id}_${tier}.glb`));
      if (lods[0].animations) cpSync(lods[0].animations, join(folder, `${id}_clips.glb`));
    }
  });
const byPattern = ['--pattern', '{id}_{tier}.glb', '--tiers', '1024,128'];

it('passes a served build from one range of each file, and counts as the server does', async () => {
  await nginx.takeLog();
  const report = await verifyReport(0, sources, fleetUrl);
  const log = await nginx.takeLog();
  assert.deepEqual(new Set(report.files.map(({ asset }) => asset)), new Set([...awkwardIds, 'knight']));
  assert.deepEqual(report.warnings, []);
  assert.deepEqual(report.notChecked, ['hashes', 'sidecars']);

  const ranges = log.filter(({ path }) => path.endsWith('.glb'));
  const jsonEnds = [...models].map((path) => [relative(out, path), 20 + readFileSync(path).readUInt32LE(12)]);
  assert.deepEqual(
    ranges.map(({ path, bytes }) => [decodeURIComponent(path.slice('/fleet/'.length)), bytes]).sort(),
    jsonEnds.sort(),
  );
  assert.equal(log.length, models.size + 1);
  assert.equal(report.requests, log.length);
  assert.equal(
    report.bytes,
    log.reduce((total, { bytes }) => total + bytes, 0),
  );
  assert.ok(new Set(log.map(({ connection }) => connection)).size <= assets.length, 'connections were not reused');
});

it('says in words what it read and what it left out', async () => {
  const { stdout } = await verify(sources, `${fleetUrl}/manifest.json`);
  assert.match(stdout, new RegExp(`^Read .* in ${models.size + 1} requests.\n.*--deep.*\nPassed`));
});

it("warns when the game's origin is not allowed", async () => {
  const origin = ['--origin', 'https://game.example.com/'];
  assert.deepEqual(rulesOf((await verifyReport(0, sources, `${nginx.url}/same-site/`, ...origin)).warnings), [
    'no-cors',
  ]);
  assert.deepEqual((await verifyReport(0, sources, fleetUrl, ...origin)).warnings, []);
});

it("names no origin but the game's, and asks that no answer be stored", async (test) => {
  const asked = new Set<string>();
  const url = await startMock(test, (request, response) => {
    asked.add(`${request.headers.origin} ${request.headers['cache-control']}`);
    return relay(request, response, nginx.url);
  });
  assert.deepEqual((await verifyReport(0, sources, `${url}/same-site/`)).warnings, []);
  await verifyReport(0, sources, `${url}/same-site/`, '--origin', 'https://game.example.com');
  assert.deepEqual([...asked], ['undefined no-store', 'https://game.example.com no-store']);
  assert.match(
    (await verify(sources, url, '--origin', 'https://a.example\r\nX: 1')).stderr,
    /not a site's scheme and host/,
  );
});

it('passes, with a warning, when nginx serves no ranges', async () => {
  assert.deepEqual(rulesOf((await verifyReport(0, sources, `${nginx.url}/no-ranges`)).warnings), ['no-ranges']);
});

it('passes when nginx compresses, with and without --deep', async () => {
  assert.deepEqual((await verifyReport(0, sources, `${nginx.url}/gzip`)).warnings, []);
  assert.deepEqual((await verifyReport(0, sources, `${nginx.url}/gzip`, '--deep')).notChecked, []);
});

it('follows redirects, and counts them', async () => {
  const only = wagon.source.model;
  await nginx.takeLog();
  const report = await verifyReport(0, only, `${nginx.url}/moved`);
  const log = await nginx.takeLog();
  assert.ok(log.some(({ status }) => status === 206));
  assert.equal(report.requests, log.length);
});

for (const flags of [[], ['--deep']]) {
  const onlyFailure = async (url: string) => {
    const report = await verifyReport(1, wagon.source.model, url, ...flags);
    assert.equal(report.files.filter(({ ok }) => !ok).length, 1);
    return failuresOf(report).at(-1)!;
  };
  const how = flags.length > 0 ? ', with --deep' : '';

  it(`fails a missing LOD${how}`, async () => {
    assert.equal((await onlyFailure(servedWith((folder) => rmSync(join(folder, lodPath))))).rule, 'file-missing');
  });

  it(`fails a missing LOD for which a web app answers with its page${how}`, async () => {
    assert.match((await onlyFailure(servedWith((folder) => rmSync(join(folder, lodPath)), 'app'))).message, /HTML/);
  });

  it(`fails an upload that was cut short, wherever it ends${how}`, async () => {
    for (const length of [0, 10, 500, statSync(join(out, lodPath)).size - 1]) {
      const { message } = await onlyFailure(servedWith((folder) => truncateSync(join(folder, lodPath), length)));
      assert.match(message, /truncated|empty/);
    }
  });
}

it('fails a stale release, and a stale LOD under a fresh manifest', async () => {
  const older = await buildFleet({ [wagon.id]: 'older' });
  const wholly = servedWith((folder) => cpSync(older.out, folder, { recursive: true }));
  assert.deepEqual(rulesOf(failuresOf(await verifyReport(1, sources, wholly))), ['asset-missing', 'stale']);
  const partly = servedWith((folder) => cpSync(older.assets[0].lods[0].model, join(folder, lodPath)));
  assert.ok(rulesOf(failuresOf(await verifyReport(1, sources, partly))).includes('stale'));
});

it('finds a changed byte and a missing sidecar with --deep', async () => {
  const url = servedWith((folder) => {
    const bytes = readFileSync(join(folder, lodPath));
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(join(folder, lodPath), bytes);
    rmSync(join(folder, relative(out, wagon.sidecarPath)));
  });
  const rules = rulesOf(failuresOf(await verifyReport(1, wagon.source.model, url, '--deep')));
  assert.ok(rules.includes('hash-differs') && rules.includes('file-missing'), rules.join());
});

it('names the cause when the manifest is missing, an HTML page or forbidden', async () => {
  for (const [path, cause] of Object.entries({ nothing: /--pattern/, 'app/fleet': /HTML/, signed: /403/ })) {
    const outcome = await verify(sources, `${nginx.url}/${path}`);
    assertStatus(outcome, 2);
    assert.match(outcome.stderr, cause);
  }
});

it("finds another pipeline's files by pattern, and says what it could not check", async () => {
  const url = servedByPattern();
  const outcome = await verify(sources, url, ...byPattern);
  assertStatus(outcome, 0);
  assert.match(outcome.stdout, /Freshness was not checked.*\n.*--clips-pattern/);
  const report = await verifyReport(0, sources, url, ...byPattern, '--clips-pattern', '{id}_clips.glb');
  assert.deepEqual(report.notChecked, ['freshness']);
});

it('fails a pattern that finds no LOD, or no file of clips', async () => {
  const url = servedByPattern();
  for (const flags of [
    ['--pattern', '{id}-{tier}.glb'],
    [...byPattern, '--clips-pattern', '{id}-clips.glb'],
  ])
    assert.ok(rulesOf(failuresOf(await verifyReport(1, sources, url, ...flags))).includes('file-missing'));
});

it('judges one file by its URL, with its spaces escaped or not', async () => {
  for (const path of [lodPath, encodeURI(lodPath)]) {
    assert.equal((await verifyReport(0, wagon.source.model, `${fleetUrl}/${path}`)).requests, 1);
  }
  await verifyReport(1, join(sources, 'knight/character.glb'), `${fleetUrl}/${lodPath}`);
  await verifyReport(1, wagon.source.model, `${fleetUrl}/absent.glb`);
});

const xpath = (file: string, query: string) =>
  execFileSync(xmllintProgram, ['--xpath', query, file], { encoding: 'utf8' }).trim();

it('writes JUnit XML that holds awkward names and each failure', async () => {
  const junit = join(scratchFolder('junit'), 'verify.xml');
  const { id, lods } = assets.find((asset) => asset.id.includes('<'))!;
  const url = servedWith((folder) => rmSync(join(folder, lods[0].path)));
  const report = await verifyReport(1, sources, url, '--junit', junit);
  assert.equal(xpath(junit, 'count(//testcase)'), String(report.files.length));
  assert.equal(xpath(junit, 'string(//testsuite/@failures)'), '1');
  assert.equal(xpath(junit, 'string(//testcase[failure/@type="file-missing"]/@classname)'), id);
});

it('sends the query with every request, and shows neither it nor the password', async () => {
  const junit = join(scratchFolder('junit'), 'verify.xml');
  const withSecrets = (url: string, token: string) => `${url.replace('//', '//studio:hunter2@')}?token=${token}`;
  const cases = [
    [0, withSecrets(`${nginx.url}/signed`, 'open-sesame')],
    [
      1,
      withSecrets(
        servedWith((folder) => rmSync(join(folder, lodPath))),
        'open-sesame',
      ),
    ],
    [2, withSecrets(`${nginx.url}/signed`, 'not-sesame')],
    [2, withSecrets('http://127.0.0.1:port', 'open-sesame')],
    [2, withSecrets(nginx.url.replace('http', 'htp'), 'open-sesame')],
  ] as const;
  for (const [status, url] of cases) {
    const outcome = await verify(sources, url, '--json', '--junit', junit);
    assertStatus(outcome, status);
    assert.doesNotMatch(outcome.stdout + outcome.stderr + readFileSync(junit, 'utf8'), /hunter2|sesame/);
  }
});

it('reports an unreachable server as an error, in JUnit too', async () => {
  const junit = join(scratchFolder('junit'), 'verify.xml');
  const outcome = await verify(sources, `http://127.0.0.1:${await freePort()}`, '--junit', junit);
  assertStatus(outcome, 2);
  assert.match(outcome.stderr, /connect/);
  assert.equal(xpath(junit, 'string(//error/@type)'), 'unreachable');
});
