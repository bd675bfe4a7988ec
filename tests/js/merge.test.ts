// Real downloads are merged, and three.js plays the result beside the originals, binding tracks by name as a game does.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { type AnimationClip, AnimationMixer, LoopOnce, type Object3D, type Triangle, Vector3 } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';

import { corpusFolder } from './locations.ts';
import { parseGlb, selfContainedGlb } from './oracle/load.ts';
import { boundsOf, diagonalOf, isMesh, meshTriangles } from './oracle/surface.ts';
import { validatorErrors } from './oracle/validator.ts';
import { assertStatus, shipshape } from './program.ts';
import { scratchFolder } from './run-folder.ts';

interface Loaded {
  scene: Object3D;
  animations: AnimationClip[];
}

interface MergedClip {
  file: string;
  source: string;
  name?: string;
  state?: string;
  retargeted?: boolean;
}

const flock = join(corpusFolder, 'clips/flock_mixamo_rig');
const kenney = join(corpusFolder, 'clips/kenney_fbx');
const characters = join(corpusFolder, 'characters');

async function load(path: string): Promise<Loaded> {
  if (!path.endsWith('.fbx')) return parseGlb(await selfContainedGlb(path));
  const scene = new FBXLoader().parse(new Uint8Array(readFileSync(path)).buffer, '');
  // The loader leaves FBX in centimetres.
  scene.scale.multiplyScalar(0.01);
  return { scene, animations: scene.animations };
}

async function merge(source: string, ...flags: string[]) {
  const folder = scratchFolder('unit');
  const outcome = shipshape('merge', '--src', source, '--out', folder, '--json', ...flags);
  assertStatus(outcome, 0);
  const report = JSON.parse(outcome.stdout) as { character: string; clips: MergedClip[] };
  const { scene } = await load(join(folder, 'character.glb'));
  const { animations } = await load(join(folder, 'animations.glb'));
  return { folder, scene, animations, character: report.character, clips: report.clips.filter(({ name }) => name) };
}

/** What `look` sees while the clip holds the scene at a time. */
function during<T>(scene: Object3D, clip: AnimationClip, time_s: number, look: () => T): T {
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  action.play().time = time_s;
  mixer.update(0);
  scene.updateMatrixWorld(true);
  const seen = look();
  mixer.stopAllAction();
  scene.updateMatrixWorld(true);
  return seen;
}

const trianglesOf = (scene: Object3D) =>
  scene.getObjectsByProperty('isMesh', true).filter(isMesh).flatMap(meshTriangles);

/** Two readers of FBX cut polygons differently, so corners are compared as sets unless they are in the same order. */
function furthestCorner(a: Triangle[], b: Triangle[], inOrder: boolean): number {
  const [first, second] = [a, b].map((surface) => surface.flatMap((t) => [t.a, t.b, t.c]));
  if (inOrder) return first.reduce((most, corner, i) => Math.max(most, corner.distanceTo(second[i])), 0);
  const nearest = (corner: Vector3) =>
    second.reduce((least, other) => Math.min(least, corner.distanceTo(other)), Infinity);
  return Math.max(...first.filter((_, i) => i % 7 === 0).map(nearest));
}

const sourcesIn = (clips: MergedClip[], state: string) =>
  clips.filter((clip) => clip.state === state).map(({ source }) => source.split('|').at(-1));

describe('merge', { skip: !existsSync(corpusFolder) && 'skipped, as ../shared/corpus is absent' }, () => {
  const singles = existsSync(characters) ? readdirSync(characters).map((name) => join(characters, name)) : [];
  for (const source of [flock, kenney, ...singles]) {
    it(`gives files that build, and that play every clip of ${source.slice(corpusFolder.length + 1)} as its original does`, async () => {
      const merged = await merge(source, '--keep-all');
      assert.ok(merged.clips.length > 0);
      const original = await load(merged.character);
      original.scene.updateMatrixWorld(true);
      const diagonal = diagonalOf(trianglesOf(original.scene));
      const files = new Map<string, Loaded>();
      for (const [i, { file, source: name }] of merged.clips.entries()) {
        const loaded = files.get(file) ?? (await load(file));
        files.set(file, loaded);
        const clip = loaded.animations.find((candidate) => candidate.name === name) ?? loaded.animations[0];
        assert.ok(Math.abs(merged.animations[i].duration - clip.duration) < 1e-3, `${name} keeps its length`);
        for (const time_s of [0.23, 0.71].map((phase) => phase * clip.duration)) {
          const before = during(original.scene, clip, time_s, () => trianglesOf(original.scene));
          const after = during(merged.scene, merged.animations[i], time_s, () => trianglesOf(merged.scene));
          const share = furthestCorner(before, after, source !== kenney) / diagonal;
          assert.ok(share < 0.001, `${name} is ${share} of the diagonal off at ${time_s} s`);
        }
      }
      assert.deepEqual(await validatorErrors(join(merged.folder, 'character.glb')), []);
      assert.deepEqual(await validatorErrors(join(merged.folder, 'animations.glb')), []);
      const out = scratchFolder('out');
      assertStatus(
        shipshape('build', merged.folder, '-o', out, '--tiers', '1024', '--textures', 'keep', '--no-cache'),
        0,
      );
      assertStatus(shipshape('verify', merged.folder, out, '--deep'), 0);
    });
  }

  it('finds an idle, a walk and a hop in the Kenney set, and none of its targeting poses', async () => {
    const { clips } = await merge(kenney);
    assert.deepEqual(
      clips.map(({ source, state }) => [source, state]),
      [
        ['Root|Idle', 'idle'],
        ['Root|Jump', 'hop'],
        ['Root|Run', 'walk'],
      ],
    );
  });

  it('lets the mech attack with all that it has, and never by being hit', async () => {
    const { clips } = await merge(join(characters, 'Quaternius_mech_Stan.glb'));
    assert.deepEqual(sourcesIn(clips, 'attack'), ['Kick', 'Punch', 'Shoot', 'SwordSlash']);
  });

  it('never lets the knight idle lying down, or die into a pose', async () => {
    const { clips } = await merge(join(characters, 'KayKit_Knight.glb'));
    assert.deepEqual(sourcesIn(clips, 'idle'), ['2H_Melee_Idle', 'Idle', 'Unarmed_Idle']);
    assert.deepEqual(sourcesIn(clips, 'death'), ['Death_A', 'Death_B']);
  });

  it("retargets the Mixamo walk to the Kenney character, keeping limbs' directions and a foot on the ground", async (t) => {
    const merged = await merge(join(flock, 'Walk.glb'), '--character', join(kenney, 'characterMedium.fbx'));
    assert.equal(merged.clips[0].retargeted, true);
    const original = await load(join(flock, 'Walk.glb'));
    const bones = [
      ['Arm', 'ForeArm'],
      ['ForeArm', 'Hand'],
      ['UpLeg', 'Leg'],
      ['Leg', 'Foot'],
    ];
    const limbsOf = (scene: Object3D, prefix: string) =>
      ['Left', 'Right'].flatMap((side) =>
        bones.map((ends) => {
          const [from, to] = ends.map((bone) =>
            scene.getObjectByName(prefix + side + bone)?.getWorldPosition(new Vector3()),
          );
          assert.ok(from && to);
          return to.sub(from);
        }),
      );
    merged.scene.updateMatrixWorld(true);
    const rest = boundsOf(trianglesOf(merged.scene));
    let [worst_deg, worst_share] = [0, 0];
    for (let time_s = 0; time_s < original.animations[0].duration; time_s += 0.023) {
      const before = during(original.scene, original.animations[0], time_s, () => limbsOf(original.scene, 'mixamorig'));
      during(merged.scene, merged.animations[0], time_s, () => {
        const angles = limbsOf(merged.scene, '').map((limb, i) => (limb.angleTo(before[i]) * 180) / Math.PI);
        worst_deg = Math.max(worst_deg, ...angles);
        const off = Math.abs(boundsOf(trianglesOf(merged.scene)).min.y - rest.min.y);
        worst_share = Math.max(worst_share, off / (rest.max.y - rest.min.y));
      });
    }
    t.diagnostic(
      `limbs within ${worst_deg.toFixed(2)}°, soles within ${(worst_share * 100).toFixed(2)}% of the height`,
    );
    assert.ok(worst_deg < 5 && worst_share < 0.01);
  });
});
