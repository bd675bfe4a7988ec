// The kit has its own player of clips, so a stock AnimationMixer on the source file judges it.
import { Euler, type Mesh, Quaternion } from 'three';
import { describe, expect, it } from 'vitest';

import type { State } from '../../runtime/three/src/index.ts';
import { hasCorpus, withoutCorpus } from '../js/kit/army.ts';
import { loadRig } from '../js/oracle/load.ts';
import { applyPose, type Pose, type Rig } from '../js/oracle/rig.ts';
import { modelDiagonal } from '../js/oracle/surface.ts';
import { army, drawn, Game, gapBetween, visibleMeshes } from './game.ts';

/** The LOD's own triangles, moved by the source's clip. */
function surfaceInPoseOf(source: Rig, pose: Pose, lod: Rig) {
  applyPose(source, pose);
  source.nodes.forEach(({ position, quaternion, scale }, i) => {
    lod.nodes[i].position.copy(position);
    lod.nodes[i].quaternion.copy(quaternion);
    lod.nodes[i].scale.copy(scale);
  });
  const morphing = ({ scene }: Rig): Mesh[] => visibleMeshes(scene).filter((mesh) => mesh.morphTargetInfluences);
  morphing(lod).forEach((mesh, i) => (mesh.morphTargetInfluences = morphing(source)[i].morphTargetInfluences));
  lod.scene.updateMatrixWorld(true);
  return drawn(lod.scene);
}

async function expectPosesOfSource(id: string): Promise<void> {
  const asset = army.assets[id];
  const [source, lod] = await Promise.all([loadRig(asset.source), loadRig(asset.lods.at(-1)!)]);
  const limit = modelDiagonal(source) * 0.001;
  const pools = Object.entries(asset.sidecar.clips);
  expect(pools).not.toEqual([]);

  let roll = 0;
  // So little detail keeps the lightest LOD on show.
  const game = await Game.start({ random: () => roll, detail: 0.01, fadeSeconds: 0 });
  const unit = await game.show(game.kit.spawnAsset(id));
  for (const [state, pool = []] of pools) {
    const played = new Set<string>();
    for (let i = 0; i < pool.length; i++) {
      roll = (i + 0.5) / pool.length;
      unit.setState(state === 'idle' ? 'walk' : 'idle');
      game.step(0);
      unit.speed = unit.height;
      unit.setState(state as State);
      game.step(0);
      const { duration } = pool.find(({ name }) => name === unit.clip?.name)!;
      for (const share of [0.13, 0.27, 0.21, 0.3]) {
        game.step(share * duration);
        const { name, time } = unit.clip!;
        const expected = surfaceInPoseOf(source, { clip: { name, time_s: time } }, lod);
        expect(gapBetween(drawn(unit), expected), `${name} at ${time} s`).toBeLessThan(limit);
        expect(time).toBeGreaterThan(0);
        played.add(name);
      }
    }
    expect([...played].sort()).toEqual(pool.map(({ name }) => name).sort());
  }
  expect(game.warnings).toEqual([]);
}

describe('every clip poses a unit as a stock mixer poses its source', () => {
  it('on the knight, whose clips are in a file of their own', () => expectPosesOfSource('human/units/knight'));

  it.for([
    ['RobotExpressive', 'duplicate node names, and morphs on a skeleton'],
    ['RiggedSimple', 'an unnamed clip, on a skin'],
    ['BoxAnimated', 'an unnamed clip, whose tracks end at different times'],
    ['InterpolationTest', 'step, linear and cubic tracks'],
    ['AnimatedMorphCube', 'a morph track'],
    ['Fox', 'a size in centimetres'],
    ['Kenney_platformer_character', 'limbs that are no bones'],
  ])('on %s: %s', ([name], { skip }) => {
    skip(!hasCorpus, withoutCorpus);
    return expectPosesOfSource(`corpus/${name}`);
  });
});

it("an animated node's Euler angles follow its clip, and can be changed", async () => {
  const game = await Game.start({});
  const unit = await game.show(game.kit.spawnAsset('human/units/knight'));
  game.run(0.4, () => unit.setState('walk'));
  const bones = unit.model!.getObjectsByProperty('isBone', true);
  const expected = bones.map(({ quaternion }) => new Euler().setFromQuaternion(quaternion));
  expect(expected.some(({ x }) => Math.abs(x) > 0.1)).toBe(true);
  bones.forEach((bone, i) => {
    bone.rotation.y += 0.25;
    expected[i].y += 0.25;
    expect(bone.quaternion.angleTo(new Quaternion().setFromEuler(expected[i]))).toBeLessThan(1e-6);
  });
});
