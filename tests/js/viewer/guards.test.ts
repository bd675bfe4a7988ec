// What the server refuses. Every request here goes to the one that this file starts.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { basename, dirname, join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { after, test } from 'node:test';

import type { Problem } from '../../../viewer/src/server.ts';
import { cottage } from '../package/draft.ts';
import { digest } from '../package/site.ts';
import { assertStatus, startShipshape } from '../program.ts';
import { copyOf, type Site, startSite } from './site.ts';
import { assetOf, builtTown, put, unriggedGyrocopter } from './yard.ts';

type Headers = Record<string, string | undefined>;

const folders = copyOf(await builtTown());
const { src, out } = folders;
const root = dirname(src);
const outside = join(root, 'outside');
const secret = 'for nobody else';
const hash = '0123456789ab';

put(outside, `secret.${hash}.json`, JSON.stringify({ secret }));
put(outside, 'model.glb', cottage);
cpSync(join(src, 'town/cottage'), join(outside, 'package'), { recursive: true });
put(src, 'machine.glb', unriggedGyrocopter());
for (const folder of [src, out]) symlinkSync(outside, join(folder, 'linked'));
symlinkSync(join(outside, `secret.${hash}.json`), join(out, `link.${hash}.json`));
symlinkSync(join(outside, 'model.glb'), join(src, 'link.glb'));
symlinkSync(join(outside, 'package'), join(src, 'linked-package'));
for (const name of ['page.html', `page.${hash}.html`, `page.${hash}.svg`, `page.${hash}.js`])
  put(out, name, `<script>${secret}</script>`);

const [site, readOnly] = await Promise.all([startSite(folders), startSite({ out })]);
after(() => Promise.all([site.stop(), readOnly.stop()]));

/** Unlike `fetch`, this sends the path and the headers as they are. */
async function ask({ origin }: Site, path: string, headers: Headers = {}, body?: string | Buffer) {
  const { hostname, port } = new URL(origin);
  const given = Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== undefined));
  const sent = request({
    hostname,
    port,
    path,
    headers: given,
    method: body === undefined ? 'GET' : 'POST',
    agent: false,
  });
  const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage];
  return { status: response.statusCode!, headers: response.headers, body: await text(response) };
}

async function ownHeaders(own: Site): Promise<Headers> {
  const { token } = JSON.parse((await ask(own, '/api/status')).body) as { token: string };
  return { origin: own.origin, 'shipshape-token': token };
}

const edit = (id: string) => JSON.stringify({ id, name: 'changed' });
const cut = (id: string) => JSON.stringify({ id, at: [0, 2.05, -0.1], save: true });
const editsOf = (id: string): [string, string | Buffer][] => [
  [`/api/package/import?id=${encodeURIComponent(id)}&name=a.glb&kind=&replace=yes`, cottage],
  ['/api/package/part', edit(id)],
  ['/api/package/undo', JSON.stringify({ id })],
  ['/api/package/redo', JSON.stringify({ id })],
  ['/api/cut', cut(id)],
];

function listing(): string[] {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .map((entry) => [join(entry.parentPath, entry.name), entry.isFile()] as const)
    .map(([path, isFile]) => `${relative(root, path)} ${isFile ? digest(readFileSync(path)) : ''}`)
    .sort();
}

/** It has one of those statuses and a remedy, gives nothing away, and changes no file. */
async function assertRefused(statuses: number[], ...args: Parameters<typeof ask>): Promise<void> {
  const before = listing();
  const { status, body } = await ask(...args);
  const said = `${args[1]} with ${JSON.stringify(args[2])} was answered ${status}: ${body.slice(0, 300)}`;
  assert.ok(statuses.includes(status) && !body.includes(secret), said);
  assert.ok((JSON.parse(body) as { errors: Problem[] }).errors[0].remedy, said);
  assert.deepEqual(listing(), before, said);
}

test('it listens on 127.0.0.1 and nowhere else', () => {
  const port = Number(new URL(site.origin).port).toString(16).toUpperCase().padStart(4, '0');
  const listening = '0A';
  const addresses = readdirSync('/proc/net')
    .filter((table) => /^tcp6?$/.test(table))
    .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => state === listening && local.endsWith(`:${port}`));
  assert.deepEqual(
    addresses.map(([, local]) => local),
    [`0100007F:${port}`],
  );
});

test('its own page may read and write, which the refusals below are measured against', async () => {
  assert.equal((await ask(site, `/out/${relative(out, assetOf(folders, 'town/cottage').sidecarPath)}`)).status, 200);
  assert.equal((await ask(site, '/source/machine.glb')).status, 200);
  const answer = await ask(
    site,
    '/api/package/part',
    await ownHeaders(site),
    JSON.stringify({ id: 'town/cottage', name: 'mine' }),
  );
  assert.equal(answer.status, 200, answer.body);
  assert.match(readFileSync(join(src, 'town/cottage/object.json'), 'utf8'), /"mine"/);
  assert.match(String((await ask(site, '/')).headers['content-security-policy']), /frame-ancestors 'none'/);
});

test('a foreign Host is refused', async () => {
  const { port } = new URL(site.origin);
  for (const host of [`game.invalid:${port}`, `127.0.0.1.game.invalid:${port}`, `localhost:${port}.game.invalid`]) {
    for (const path of ['/', '/api/status', '/out/manifest.json']) await assertRefused([403], site, path, { host });
    const headers = { ...(await ownHeaders(site)), host, origin: `http://${host}` };
    await assertRefused([403], site, '/api/package/part', headers, edit('town/cottage'));
  }
});

test('a write needs both its own Origin and its token, and another site may not read', async () => {
  const own = await ownHeaders(site);
  const faults: Headers[] = [
    ...[undefined, 'null', 'http://game.invalid', readOnly.origin].map((origin) => ({ origin })),
    ...[undefined, '', (await ownHeaders(readOnly))['shipshape-token']].map((token) => ({ 'shipshape-token': token })),
  ];
  for (const fault of faults) {
    for (const [path, body] of [...editsOf('town/cottage'), ['/api/play?stamp=', '{}'] as const])
      await assertRefused([403], site, path, { ...own, ...fault }, body);
  }
  await assertRefused([403], site, '/api/status', { origin: 'http://game.invalid' });
  await assertRefused([403], site, '/out/manifest.json', { 'sec-fetch-site': 'cross-site' });
});

test('no path or link reads outside the two folders', async () => {
  const ways = ['../outside', '%2e%2e/outside', '..%2Foutside', 'town/../../outside', 'linked', outside];
  for (const way of ways) {
    await assertRefused([403, 404], site, `/out/${way}/secret.${hash}.json`);
    await assertRefused([403, 404], site, `/source/${way}/model.glb`);
    for (const route of ['inspect', 'picture', 'verdict'])
      await assertRefused([403, 404], site, `/api/${route}?id=${way}/model`);
    await assertRefused([403, 404], site, `/api/package?id=${way}/package`);
  }
  for (const path of [
    `/out/link.${hash}.json`,
    '/source/link.glb',
    '/api/inspect?id=link',
    '/api/package?id=linked-package',
  ])
    await assertRefused([403, 404], site, path);
});

test('no id or link writes outside the two folders', async () => {
  const own = await ownHeaders(site);
  const ids = [
    '../outside/package',
    '../outside/new',
    join(outside, 'package'),
    'linked/package',
    'linked/new',
    'linked-package',
  ];
  for (const [path, body] of ids.flatMap(editsOf)) await assertRefused([403, 404], site, path, own, body);

  for (const [name, path, body] of [
    ['shipshape.json', '/api/cut', cut('machine')],
    ['.play.json', '/api/play?stamp=', '{}'],
  ]) {
    symlinkSync(join(outside, `secret.${hash}.json`), join(src, name));
    await assertRefused([403, 404], site, path, own, body).finally(() => rmSync(join(src, name)));

    // A link to nothing may be refused or replaced, but not followed.
    symlinkSync(join(outside, 'new.json'), join(src, name));
    const { status } = await ask(site, path, own, body).finally(() => rmSync(join(src, name)));
    assert.ok([200, 403].includes(status) && !existsSync(join(outside, 'new.json')), `${path}: ${status}`);
  }
});

test('no dropped file lands outside the sources, or without them', async () => {
  const dropOf = (path: string) =>
    Buffer.concat([Buffer.from(`${JSON.stringify([{ path, size: cottage.length }])}\n`), cottage]);
  for (const path of ['../outside/new.glb', join(outside, 'new.glb'), 'a/../../../new.glb'])
    await assertRefused([403], site, '/api/drop', await ownHeaders(site), dropOf(path));
  await assertRefused([400], site, '/api/drop', await ownHeaders(site), dropOf('new.glb').subarray(0, 100));
  await assertRefused([403], readOnly, '/api/drop', await ownHeaders(readOnly), dropOf('new.glb'));
  const change = JSON.stringify({ id: 'machine', label: '', changes: [{ path: ['height'], value: 2 }] });
  await assertRefused([403], readOnly, '/api/settings', await ownHeaders(readOnly), change);
});

test('nothing in the built folder is served as a page or a script', async () => {
  await assertRefused([404], site, '/out/page.html');
  for (const ending of ['html', 'svg', 'js']) {
    const { status, headers } = await ask(site, `/out/page.${hash}.${ending}`);
    assert.ok(
      status === 404 || headers['content-type'] === 'application/octet-stream',
      `${ending}: ${headers['content-type']}`,
    );
    assert.equal(headers['x-content-type-options'], 'nosniff');
  }
});

test('without --src nothing is edited, and no source is read', async () => {
  const own = await ownHeaders(readOnly);
  for (const [path, body] of editsOf('town/cottage')) await assertRefused([403], readOnly, path, own, body);
  await assertRefused([404], readOnly, '/source/machine.glb');
  await assertRefused([403, 404], readOnly, `/out/../${basename(src)}/machine.glb`);
});

test('a port that is in use is an error with a remedy', async () => {
  const { port } = new URL(site.origin);
  const outcome = await startShipshape(['view', out, '--port', port]).outcome;
  assertStatus(outcome, 2);
  assert.match(outcome.stderr, new RegExp(`port ${port} is in use.*\\n.*fix: .*--port`));
});
