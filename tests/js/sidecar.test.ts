import assert from 'node:assert/strict';
import { it } from 'node:test';

import { describeCollections } from './collections.ts';
import { loadRig } from './oracle/load.ts';
import { isMesh } from './oracle/surface.ts';

const namesIn = (entries: Record<string, { name?: string }>) =>
  Object.fromEntries(Object.entries(entries).flatMap(([key, { name }]) => (name ? [[key, name]] : [])));

await describeCollections('the sidecar', ({ name, assets }) => {
  for (const { id, sidecar, lods } of assets) {
    it(`${id}: its indices lead three.js to the right nodes and clips in every LOD`, async () => {
      for (const lod of lods) {
        const rig = await loadRig(lod);
        for (const { node, name } of [...sidecar.parts, ...Object.values(sidecar.sockets)]) {
          if (node !== undefined) assert.equal(rig.nodes[node].userData.name, name);
        }
        for (const part of sidecar.parts)
          assert.ok(!isMesh(rig.nodes[part.node]), `${part.name} is not an empty pivot node`);
        for (const entry of Object.values(sidecar.clips).flatMap((pool) => pool ?? [])) {
          const inModel = entry.file === 'model';
          const clip = rig.clips.find(
            ({ index, file }) => index === entry.index && (file.gltf === rig.gltf) === inModel,
          );
          assert.equal(clip?.name, entry.name);
          assert.ok(Math.abs(clip.duration_s - entry.duration) < 1e-4, `${entry.name} lasts ${clip.duration_s} s`);
        }
      }
    });
  }
  if (name !== 'examples') return;

  const sidecarOf = (id: string) => assets.find((asset) => asset.id === id)!.sidecar;

  it('finds the gyrocopter’s rotor, arms and muzzle', () => {
    const { parts, sockets } = sidecarOf('gyrocopter');
    assert.deepEqual(parts.map(({ name, kind, axis }) => [name, kind, axis]).sort(), [
      ['arm_cannon', 'hinge', [1, 0, 0]],
      ['arm_hook', 'hinge', [1, 0, 0]],
      ['rotor_main', 'spin', [0, 1, 0]],
    ]);
    assert.equal(sockets.muzzle.name, 'muzzle');
  });

  it('finds the knight’s sockets and clips', () => {
    const { sockets, clips } = sidecarOf('knight');
    assert.deepEqual(namesIn(sockets), {
      muzzle: 'WeaponTip',
      weapon_tip: 'WeaponTip',
      hand_r: 'RightHand',
      torso: 'Chest',
    });
    const pools = ['idle', 'walk', 'attack', 'death'].map((state) => clips[state]?.map((clip) => clip.name));
    assert.deepEqual(pools, [['Idle'], ['Walk'], ['Attack'], ['Death']]);
  });
});
