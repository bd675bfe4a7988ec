import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, it } from 'node:test';

import { Vector3 } from 'three';

import { importedExample } from '../cad/examples.ts';
import { corpusFolder } from '../locations.ts';
import { loadRig } from '../oracle/load.ts';
import { applyPose } from '../oracle/rig.ts';
import { assertStatus } from '../program.ts';
import { type Asset, readJson, readRelease } from '../release.ts';
import { scratchFolder } from '../run-folder.ts';
import { assertNear, buildForGodot, examplesManifest, play } from './engine.ts';

const manifest = await examplesManifest();

type Places = Record<string, number[]>;

interface Survey {
  error: string;
  parts: Places;
  sockets: Places;
  states: string[];
  poses: { name: string; time_s: number; nodes: Places }[];
  hulls: number;
}

/** Godot must put everything where three.js puts the source's own nodes. */
async function assertLikeSource({ sidecar, source }: Asset, seen: Survey): Promise<void> {
  assert.equal(seen.error, '');
  const rig = await loadRig(source);
  const size_m = new Vector3(...sidecar.bounds.min).distanceTo(new Vector3(...sidecar.bounds.max));
  const assertAt = (place: number[], node: number, what: string) =>
    assertNear(
      rig.nodes[node].getWorldPosition(new Vector3()).distanceTo(new Vector3(...place)),
      0,
      0.002 * size_m,
      what,
    );

  applyPose(rig, {});
  for (const { name, node } of sidecar.parts) assertAt(seen.parts[name], node, name);
  for (const [name, { node }] of Object.entries(sidecar.sockets)) {
    assert.equal(seen.sockets[name].length, 3);
    if (node !== undefined) assertAt(seen.sockets[name], node, name);
  }
  assert.deepEqual(seen.states.toSorted(), Object.keys(sidecar.clips).sort());
  assert.ok(seen.poses.length >= seen.states.length && seen.hulls > 0);
  const { bones } = sidecar as unknown as { bones: { node: number }[] };
  for (const { name, time_s, nodes } of seen.poses) {
    applyPose(rig, { clip: { name, time_s } });
    const wanted = bones.length > 0 ? bones.map(({ node }) => node) : [...rig.nodes.keys()];
    for (const node of wanted) assertAt(nodes[node], node, `node ${node} in ${name}`);
  }
}

function describeSurvey(title: string, sourceFolder: string, manifestPath: string): void {
  describe(`${title} in Godot`, () => {
    const assets = readRelease(sourceFolder, dirname(manifestPath));
    const surveys = play<Record<string, Survey>>('assets.survey', {
      manifest: manifestPath,
      ids: assets.map(({ id }) => id),
    });
    for (const asset of assets)
      it(`${asset.id} has its parts, sockets and clips`, () => assertLikeSource(asset, surveys[asset.id]));
  });
}

describeSurvey('the examples', join(dirname(manifest), '../models'), manifest);

if (existsSync(corpusFolder)) {
  for (const kind of ['machines', 'characters']) {
    const out = scratchFolder(kind);
    assertStatus(buildForGodot(join(corpusFolder, kind), out), 0);
    describeSurvey(`the corpus's ${kind}`, join(corpusFolder, kind), join(out, 'manifest.json'));
    if (kind !== 'characters') continue;
    it('several idles play in turn, in an order that the seed decides', () => {
      const [first, again, other] = play<string[][]>('assets.idles', {
        manifest: join(out, 'manifest.json'),
        id: 'KayKit_Knight',
      });
      assert.ok(new Set(first).size > 1 && first.every((clip, i) => clip !== first[i - 1]));
      assert.deepEqual(again, first);
      assert.notDeepEqual(other, first);
    });
  }
} else {
  it('the corpus in Godot', { skip: 'skipped, as ../shared/corpus is absent' });
}

describe('a unit in Godot', () => {
  it('walks at its pace, strikes again, holds its death, and fades out of that', () => {
    const seen = play<{
      first: string;
      walk: { rate: number; step_m: number; finished: string[] };
      second_blow_m: number;
      death: object;
      rise: { step_m: number; whole_m: number };
      missing: unknown[];
    }>('assets.act', { manifest });
    assert.equal(seen.first, 'idle');
    assertNear(seen.walk.rate, 2, 1e-5);
    assert.ok(seen.walk.step_m > 0.005 && seen.walk.finished.length === 0 && seen.second_blow_m > 0.005);
    assert.deepEqual(seen.death, { step_m: 0, state: 'death', finished: ['attack', 'death'] });
    assert.ok(seen.rise.step_m < 0.1 * seen.rise.whole_m, JSON.stringify(seen.rise));
    assert.deepEqual(seen.missing, [false, 'idle']);
  });

  it('shares its meshes, changes tier, and leaves no node behind', () => {
    const { models } = readJson<{ assets: Record<string, { models: { triangles: number }[] }> }>(manifest).assets.truck;
    assert.deepEqual(play('assets.tiers', { manifest }), {
      shared: true,
      best: models[0].triangles,
      lighter: models[1].triangles,
      nodes_left: 0,
    });
  });

  it('says what is wrong with a file, stays empty, and can load again', async () => {
    const spoilt = (spoil: (truck: Asset, manifestPath: string) => void) => {
      const folder = scratchFolder('spoilt');
      cpSync(dirname(manifest), folder, { recursive: true });
      spoil(
        readRelease('', folder).find(({ id }) => id === 'truck')!,
        join(folder, 'manifest.json'),
      );
      return [join(folder, 'manifest.json'), 'truck'];
    };
    const patch = (path: string, keys: object) =>
      writeFileSync(path, JSON.stringify({ ...readJson<object>(path), ...keys }));
    const cases: [string[], RegExp][] = [
      [['/no/such/manifest.json', 'truck'], /manifest\.json is missing/],
      [[manifest, 'trukc'], /no asset "trukc"; the nearest are \["truck"/],
      [spoilt((_, path) => writeFileSync(path, '<html>')), /manifest\.json is not JSON/],
      [spoilt((_, path) => writeFileSync(path, '[]')), /not a shipshape-manifest/],
      [spoilt((_, path) => patch(path, { version: 2 })), /manifest\.json is of format version 2.*update the addon/],
      [spoilt((_, path) => patch(path, { assets: { truck: { sidecar: 'a', models: [7] } } })), /damaged entry/],
      [spoilt(({ sidecarPath }) => patch(sidecarPath, { version: 2 })), /truck\.\w+\.json is of format version 2/],
      [spoilt(({ sidecarPath }) => rmSync(sidecarPath)), /truck\.\w+\.json is missing/],
      [spoilt(({ lods }) => rmSync(lods[0].model)), /\.glb is missing/],
      [
        spoilt(({ lods: [{ model }] }) => writeFileSync(model, readFileSync(model).subarray(0, 9000))),
        /not a whole GLB/,
      ],
      [[join((await importedExample('truck')).outFolder, 'manifest.json'), 'truck'], /--target godot/],
    ];
    const { heard, ...rest } = play<{ heard: string[] }>(
      'assets.fail',
      { manifest, attempts: cases.map(([attempt]) => attempt) },
      { errors: /Shipshape: / },
    );
    assert.equal(heard.length, cases.length);
    cases.forEach(([, expected], i) => assert.match(heard[i], expected));
    assert.deepEqual(rest, { answers: [false, false, false, null], is_empty: true, recovers: true });
  });
});
