// Every command that shares work between threads, for a program that ThreadSanitizer watches.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { it } from 'node:test';

import { NodeIO } from '@gltf-transform/core';

import { rawModel } from '../bench/raw-model.ts';
import { examplesFolder, program } from './js/locations.ts';
import { assertStatus, shipshape } from './js/program.ts';
import { scratchFolder } from './js/run-folder.ts';
import { credentials, startMinio } from './js/servers/minio.ts';
import { writeMachine } from './js/split/machine.ts';

Object.assign(process.env, credentials, {
  TSAN_OPTIONS: 'halt_on_error=1',
});

const folder = scratchFolder('threads');
const [src, out] = [join(folder, 'src'), join(folder, 'out')];
cpSync(examplesFolder, src, { recursive: true });
await new NodeIO().write(join(src, 'dense.glb'), await rawModel({ triangles: 45_000, side: 128 }));
const small = { tiers: [512, 128], ladder: { 512: { textureSide: 64 }, 128: { textureSide: 16 } }, maxTriangles: 6000 };
writeFileSync(
  join(src, 'shipshape.json'),
  JSON.stringify({ ...small, flatten: true, sprites: { size: 32, frames: 3 } }),
);

const passes = (...args: string[]) => assertStatus(shipshape(...args), 0);

it('builds, builds again from the cache, and verifies', () => {
  for (let run = 0; run < 2; run++) passes('build', src, '-o', out, '--cache', join(folder, 'cache'), '-j', '4');
  passes('verify', src, out, '--deep', '-j', '4');
  passes('inspect', src);
});

it('rebakes', () => {
  passes('build', join(src, 'dense.glb'), '-o', join(folder, 'rebaked'), '--rebake', '--no-cache', '-j', '4');
});

it('cuts parts free', async () => {
  const machine = await writeMachine(join(folder, 'cart.glb'), { design: 'solid-cart', seed: 1 });
  passes('split', machine.path, '--auto', '--preview', join(folder, 'cut.png'), '-j', '4');
});

it('shares a cache in a bucket, syncs, and verifies what is served', async (test) => {
  const minio = await startMinio(scratchFolder('minio'));
  test.after(() => minio.stop());
  await minio.makeBucket('threads');
  const endpoint = ['--endpoint', minio.url];
  passes('build', src, '-o', out, '--textures', 'webp', '--cache', 's3://threads/cache', ...endpoint, '-j', '4');
  passes('sync', out, 's3://threads/models', ...endpoint);
  passes('verify', src, `${minio.url}/threads/models/`, '-j', '4');
});

it('answers many requests of the viewer at once, while it builds', async () => {
  const watched = ['--watch', '--textures', 'webp', '--no-cache', '-j', '4'];
  const child = spawn(program, ['view', out, '--src', src, '--port', '0', '--json', ...watched]);
  const errors = text(child.stderr);
  const { url } = JSON.parse(String((await once(child.stdout, 'data'))[0])) as { url: string };
  const routes = ['gyrocopter', 'knight'].flatMap((id) => [
    ...['verdict', 'inspect', 'picture', 'status', 'sources', 'settings'].map((route) => `api/${route}?id=${id}`),
    `source/${id}.glb`,
  ]);
  const answers = await Promise.allSettled(routes.map((route) => fetch(url + route)));
  child.kill();
  assert.doesNotMatch(await errors, /ThreadSanitizer/);
  assert.ok(answers.every((answer) => answer.status === 'fulfilled' && answer.value.ok));
});
