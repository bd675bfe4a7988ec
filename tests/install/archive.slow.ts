// The archive is used in a mount namespace in which the checkout, with its .deps, is an empty folder.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { before, describe, it } from 'node:test';

import { checkout, examplesFolder, program } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { wagon, writeModel } from '../js/scenes/wagon.ts';
import { builtTree, withoutBuiltTree } from './built-tree.ts';
import { output, run, systemPath, toolsFolder } from './command.ts';
import { assertOutsideProjectWorks } from './outside-project.ts';

const namespace = ['unshare', '--map-root-user', '--mount'];
const elsewhere = [...namespace, 'sh', '-c', 'mount -t tmpfs none "$0" && cd / && exec "$@"', checkout];

describe('the archive', { skip: withoutBuiltTree }, () => {
  const home = scratchFolder("someone's home");
  const [prefix, out] = [join(home, 'tools'), join(home, 'out')];
  const [shipshape, share] = [join(prefix, 'bin/shipshape'), join(prefix, 'share/shipshape')];
  const models = join(share, 'examples/models');
  const env = { PATH: systemPath, HOME: home };
  let archive: string;

  before(async () => {
    archive = (await output([join(checkout, 'scripts/package.sh'), builtTree, scratchFolder('archive')])).trim();
    await output(['tar', '-xf', archive, '-C', home, '--one-top-level=tools', '--strip-components=1']);
    assert.equal(await output([...elsewhere, 'ls', '-A', checkout]), '');
    await output([...elsewhere, shipshape, 'build', models, '-o', out, '--sprites'], { env });
  });

  it('is named for its version, and has its hash beside it', async (test) => {
    const version = (await output([program, '--version'])).trim().replace(' ', '-');
    assert.equal(basename(archive), `${version}-linux-x86_64.tar.gz`);
    await output(['sha256sum', '--check', `${archive}.sha256`], { cwd: dirname(archive) });
    assert.deepEqual(readdirSync(dirname(archive)).sort(), [basename(archive), `${basename(archive)}.sha256`]);
    test.diagnostic(`${(statSync(archive).size / 1e6).toFixed(1)} MB`);
  });

  it("builds the same bytes as the checkout's program, and verifies them", async () => {
    const here = scratchFolder('here');
    await output([program, 'build', examplesFolder, '-o', here, '--sprites', '--no-cache']);
    assert.equal(readFileSync(join(out, 'manifest.json'), 'utf8'), readFileSync(join(here, 'manifest.json'), 'utf8'));
    await output([...elsewhere, shipshape, 'verify', models, out, '--deep'], { env });
  });

  for (const [textures, extension] of [
    ['webp', 'EXT_texture_webp'],
    ['avif', 'EXT_texture_avif'],
  ]) {
    it(`encodes and decodes ${textures}`, async () => {
      const [source, built] = [scratchFolder('source'), scratchFolder('built')];
      await writeModel(source, 'wagon', await wagon(textures));
      await output([...elsewhere, shipshape, 'build', source, '-o', built, '--textures', textures, '--tiers', '128'], {
        env,
      });
      const lod = readdirSync(built).find((name) => name.endsWith('.glb'))!;
      assert.ok(readFileSync(join(built, lod)).includes(extension));
      await output([...elsewhere, shipshape, 'verify', source, built, '--deep'], { env });
    });
  }

  it('serves the viewer, its script and the release', async (test) => {
    const [launcher, ...args] = [...elsewhere, shipshape, 'view', out, '--src', models, '--port', '0', '--json'];
    const viewer = spawn(launcher, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    test.after(() => viewer.kill());
    const lines = createInterface(viewer.stdout)[Symbol.asyncIterator]();
    const { url } = JSON.parse(String((await lines.next()).value)) as { url: string };
    const [, script] = /<script[^>]* src="(.*?)"/.exec(await (await fetch(url)).text())!;
    assert.match((await fetch(new URL(script, url))).headers.get('content-type')!, /javascript/);
    assert.match(await (await fetch(new URL('/api/sources', url))).text(), /gyrocopter/);
  });

  it("trusts over https what the system or the user's variable trusts, and nothing else", async (test) => {
    const store = scratchFolder('certificates');
    const [key, certificate] = [join(home, 'key.pem'), join(store, 'ca-certificates.crt')];
    const request = 'req -x509 -newkey rsa:2048 -noenc -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    await output([join(toolsFolder, 'openssl'), ...request.split(' '), '-keyout', key, '-out', certificate]);
    const server = createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, ({ url }, response) => {
      const file = join(out, url!);
      if (existsSync(file)) response.writeHead(200, { 'access-control-allow-origin': '*' }).end(readFileSync(file));
      else response.writeHead(404).end();
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    test.after(() => server.close().closeAllConnections());
    const verify = [shipshape, 'verify', models, `https://127.0.0.1:${(server.address() as AddressInfo).port}`];

    const withStore = ['sh', '-c', 'mount --bind "$0" /etc/ssl/certs && exec "$@"', store];
    await output([...elsewhere, ...withStore, ...verify], { env });
    await output([...elsewhere, ...verify], { env: { ...env, SSL_CERT_FILE: certificate } });
    await output([...elsewhere, ...verify], { env: { ...env, CURL_CA_BUNDLE: certificate } });
    const stranger = await run([...elsewhere, ...verify], { env });
    assert.equal(stranger.status, 2, stranger.transcript);
    assert.match(stranger.stderr + stranger.stdout, /peer certificate/);
  });

  it("names in no file the folder that the checkout's libraries were installed in", async () => {
    const search = await run(['grep', '-rlF', dirname(toolsFolder), prefix]);
    assert.equal(search.status, 1, search.transcript);
  });

  for (const compiler of ['g++', 'clang++']) {
    const lacking = [compiler, 'cmake', 'make'].find(
      (tool) => spawnSync(tool, ['--version'], { env }).error !== undefined,
    );
    it(`is linked by the system's ${compiler}`, { skip: lacking && `there is no ${lacking}` }, () =>
      assertOutsideProjectWorks(prefix, { compiler, path: systemPath, launcher: elsewhere }),
    );
  }

  it('has a licence for each library, for the headers compiled in, and for three.js', () => {
    const index = readFileSync(join(share, 'licences/README.md'), 'utf8');
    for (const library of readdirSync(join(prefix, 'lib/shipshape')))
      assert.ok(library.endsWith('.a') || index.includes(library), library);
    assert.doesNotMatch(index, /LGPL/);
    for (const [file, words] of [
      ['basisu/LICENSE', 'Apache License'],
      ['eigen/COPYING.MPL2', 'Mozilla Public License'],
      ['httplib/LICENSE', 'yhirose'],
      ['pugixml/LICENSE.md', 'Permission is hereby granted'],
      ['libstdcxx/GPL-3.0.txt', 'GNU GENERAL PUBLIC LICENSE'],
      ['npm/three/LICENSE', 'three.js authors'],
    ])
      assert.ok(readFileSync(join(share, 'licences', file), 'utf8').includes(words), file);
  });

  it("has the Godot addon, and whatever the manual's pages link to", () => {
    assert.deepEqual(readdirSync(join(share, 'addons/shipshape')), readdirSync(join(checkout, 'runtime/godot')));
    const pages = readdirSync(join(share, 'docs')).filter((name) => name.endsWith('.md'));
    const targets = pages.flatMap((page) =>
      [...readFileSync(join(share, 'docs', page), 'utf8').matchAll(/\]\(([\w./-]+)[#)]/g)].map(([, target]) => target),
    );
    assert.ok(targets.includes('../schemas/settings.schema.json'));
    assert.deepEqual(
      targets.filter((target) => !existsSync(join(share, 'docs', target))),
      [],
    );
  });
});
