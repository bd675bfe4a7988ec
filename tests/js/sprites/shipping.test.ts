// Baked and drawn sprites on their way through `build`, `verify` and `sync`.
import assert from 'node:assert/strict';
import { cpSync, existsSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { describe, it } from 'node:test';

import sharp from 'sharp';

import { failuresOf, verifyReport } from '../fleet.ts';
import { examplesFolder } from '../locations.ts';
import { assertStatus, shipshape, startShipshape } from '../program.ts';
import { readJson } from '../release.ts';
import { scratchFolder } from '../run-folder.ts';
import { wagon, writeModel } from '../scenes/wagon.ts';
import { assertMatchesItsSchema } from '../schemas.ts';
import { credentials, startMinio } from '../servers/minio.ts';
import { boundsOf, drawFrame, readSprite, type SpriteData } from './sprite.ts';

interface Entry {
  path: string;
  sheets: string[];
  portrait?: string;
  icon?: string;
  bytes: number;
}

interface Manifest {
  assets: Record<string, { sprite?: Entry }>;
  sprites?: Record<string, Entry>;
}

const drawnName = 'foot/skirmisher.sprite.json';
const small = { size: 32, frames: 2 };

/** A folder of sources: the skirmisher, and a wagon for each of `models`. */
async function library(models: string[], settings: object = {}): Promise<string> {
  const sources = join(scratchFolder('library'), 'models');
  for (const name of ['skirmisher.sprite.json', 'skirmisher.png'])
    cpSync(join(examplesFolder, name), join(sources, 'foot', name));
  for (const id of models) await writeModel(sources, id, await wagon(id));
  writeFileSync(join(sources, 'shipshape.json'), JSON.stringify({ tiers: [1024], textures: 'keep', ...settings }));
  return sources;
}

function build(sources: string, status: number, ...flags: string[]) {
  const out = scratchFolder('out');
  const outcome = shipshape('build', sources, '-o', out, '--no-cache', ...flags);
  assertStatus(outcome, status);
  return { out, outcome, manifest: readJson<Manifest>(join(out, 'manifest.json')) };
}

function copyOf(folder: string): string {
  const copy = scratchFolder('copy');
  cpSync(folder, copy, { recursive: true });
  return copy;
}

function editDrawn(sources: string, edit: (data: SpriteData) => unknown): void {
  const data = readJson<SpriteData>(join(sources, drawnName));
  edit(data);
  writeFileSync(join(sources, drawnName), JSON.stringify(data));
}

const filesOf = ({ path, sheets, portrait, icon }: Entry) =>
  [path, ...sheets, portrait, icon].filter((file) => file !== undefined);

const sources = await library(['siege/war wagon', 'cart', 'dray'], {
  sprites: small,
  assets: { cart: { sprites: { ...small, format: 'avif', elevation: 60 } }, dray: { sprites: false } },
});
const { out, manifest } = build(sources, 0);
const baked = manifest.assets['siege/war wagon'].sprite!;
const drawn = manifest.sprites!['foot/skirmisher'];

describe('build', () => {
  it('lists each sprite with files that are named for their content', async () => {
    assertMatchesItsSchema(join(out, 'manifest.json'));
    assert.equal(filesOf(baked).length, 4);
    for (const entry of [baked, drawn]) {
      for (const file of filesOf(entry)) assert.match(file, /\.[0-9a-f]{12}\./);
      const sizes = filesOf(entry).map((file) => statSync(join(out, file)).size);
      assert.equal(
        entry.bytes,
        sizes.reduce((a, b) => a + b),
      );
      const { sheets } = await readSprite(join(out, entry.path));
      assert.deepEqual(
        sheets.map(({ image }) => join(dirname(entry.path), image)),
        entry.sheets,
      );
    }
  });

  it("follows each asset's settings", async () => {
    const cart = manifest.assets.cart.sprite!;
    assert.deepEqual(
      [baked, cart].map(({ sheets }) => extname(sheets[0])),
      ['.webp', '.avif'],
    );
    assert.equal((await readSprite(join(out, cart.path))).baked!.elevation, 60);
    assert.equal(manifest.assets.dray.sprite, undefined);
  });

  it('bakes only when asked, but always ships what is drawn', async () => {
    const plain = await library(['cart']);
    const [without, asked] = [build(plain, 0).manifest, build(plain, 0, '--sprites').manifest];
    assert.equal(without.assets.cart.sprite, undefined);
    assert.ok(asked.assets.cart.sprite);
    assert.deepEqual(without.sprites, manifest.sprites);
  });

  it("ships a drawn sprite with every pixel, every key and the game's own data", async () => {
    const [source, shipped] = [await readSprite(join(sources, drawnName)), await readSprite(join(out, drawn.path))];
    const window = boundsOf(source);
    for (const frame of ['walk_front_0', 'idle_water_back_2', 'spear'])
      assert.deepEqual(drawFrame(shipped, frame, window), drawFrame(source, frame, window));
    // A number and its text are one id, and a default may be written or left out.
    const defaults: Record<string, unknown> = { filter: 'nearest', angle: 0, loop: false };
    const spelt = (key: string, value: unknown) =>
      value === defaults[key] ? undefined : ['id', 'cell'].includes(key) ? String(value) : value;
    const [before, after] = [join(sources, drawnName), join(out, drawn.path)].map(
      (path) => JSON.parse(readFileSync(path, 'utf8'), spelt) as object,
    );
    assert.deepEqual({ ...after, sheets: [] }, { ...before, sheets: [] });
  });

  it('takes a folder that holds only drawn sprites', async () => {
    const alone = await library([]);
    const built = build(alone, 0);
    assert.deepEqual(built.manifest.sprites, manifest.sprites);
    await verifyReport(0, alone, built.out);
  });

  const faults: [string, (data: SpriteData) => unknown, RegExp][] = [
    ['an unknown cell', (data) => (data.frames.spear.tiles[0].cell = 'haft'), /spear.*haft|haft.*spear/],
    ['a cell outside its sheet', (data) => (data.cells[3].x = 127), /cell.*3.*(outside|sheet)/],
    ['two cells of one id', (data) => data.cells.push({ ...data.cells[0], id: '0' }), /cell/],
    ['a misspelt key', (data) => Object.assign(data.sequences.walk_front, { lop: true }), /lop[^]*"loop"/],
    ['an unknown frame', (data) => (data.sequences.walk_front.frames[2] = 'stumble'), /stumble/],
    ['too few ticks', (data) => data.sequences.walk_front.ticks.pop(), /walk_front/],
    ['an event after its end', (data) => (data.sequences.attack_back.events![0].tick = 36), /attack_back/],
    ['three views', (data) => data.animations.walk.views.push('walk_front'), /walk/],
    ['a mode with an unknown animation', (data) => (data.modes!.hop.animation = 'leap'), /leap/],
    ['a missing image', (data) => (data.sheets[0].image = 'gone.png'), /gone\.png/],
    ['an image outside the sources', (data) => (data.sheets[0].image = '../../beside.png'), /beside\.png/],
  ];
  for (const [name, edit, cause] of faults)
    it(`names a drawn sprite with ${name}, and builds the rest`, async () => {
      const spoilt = await library(['cart']);
      cpSync(join(examplesFolder, 'skirmisher.png'), join(spoilt, '../beside.png'));
      editDrawn(spoilt, edit);
      const built = build(spoilt, 2);
      for (const pattern of [/skirmisher\.sprite\.json/, cause, /fix: /]) assert.match(built.outcome.stderr, pattern);
      assert.deepEqual(Object.keys(built.manifest.assets), ['cart']);
      assert.ok(!existsSync(join(built.out, 'foot')));
    });
});

describe('verify', () => {
  it('passes what build made', async () => {
    assert.deepEqual((await verifyReport(0, sources, out)).warnings, []);
    await verifyReport(0, sources, out, '--deep');
  });

  async function assertFails(cause: string, ...args: string[]): Promise<void> {
    const failures = JSON.stringify(failuresOf(await verifyReport(1, ...args)));
    assert.ok(failures.includes(cause), `${cause} is not in ${failures}`);
  }

  it('fails each sprite file that is missing', async () => {
    for (const file of [baked, drawn].flatMap(filesOf)) {
      const copy = copyOf(out);
      rmSync(join(copy, file));
      await assertFails(basename(file), sources, copy);
    }
  });

  it('fails each sprite file that is cut short', async () => {
    for (const file of [baked, drawn].flatMap(filesOf)) {
      const copy = copyOf(out);
      writeFileSync(join(copy, file), readFileSync(join(out, file)).subarray(0, -40));
      await assertFails(basename(file), sources, copy);
    }
  });

  it('fails a drawn sprite whose data or sheet has changed since, or that was never built', async () => {
    const [retimed, repainted, added] = [copyOf(sources), copyOf(sources), copyOf(sources)];
    editDrawn(retimed, (data) => data.sequences.walk_front.ticks[0]++);
    await sharp(join(examplesFolder, 'skirmisher.png'))
      .negate({ alpha: false })
      .toFile(join(repainted, 'foot/skirmisher.png'));
    cpSync(join(added, drawnName), join(added, 'foot/second skirmisher.sprite.json'));
    for (const changed of [retimed, repainted, added]) await assertFails('skirmisher', changed, out);
  });
});

it('sync uploads sprites with their types, and verify passes them from the bucket', async (test) => {
  const minio = await startMinio(scratchFolder('minio'));
  test.after(minio.stop);
  await minio.makeBucket('game');
  assertStatus(await startShipshape(['sync', out, 's3://game/v1', '--endpoint', minio.url], credentials).outcome, 0);
  assert.deepEqual(await minio.keys('game/v1'), globSync('**/*.*', { cwd: out }).sort());
  for (const file of [baked, drawn, manifest.assets.cart.sprite!].flatMap(filesOf)) {
    const { headers } = await minio.send('HEAD', `game/v1/${file}`);
    const extension = extname(file).slice(1);
    assert.equal(headers.get('content-type'), `${extension === 'json' ? 'application' : 'image'}/${extension}`);
    assert.match(headers.get('cache-control')!, /immutable/);
  }
  assert.deepEqual((await verifyReport(0, sources, `${minio.url}/game/v1`)).warnings, []);
});
