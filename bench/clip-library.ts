// The example knight with any number of clips, no two alike.
import { cpSync } from 'node:fs';
import { join } from 'node:path';

import { type Accessor, NodeIO } from '@gltf-transform/core';
import { Quaternion } from 'three';

import { examplesFolder } from '../tests/js/locations.ts';
import { writeModel } from '../tests/js/scenes/wagon.ts';

/** Each key turns `share` as far from the first as it did. */
function softened(rotations: Accessor, share: number): Accessor {
  const keys = Float32Array.from(rotations.getArray()!);
  const first = new Quaternion().fromArray(keys);
  for (let at = 4; at < keys.length; at += 4) {
    first.clone().slerp(new Quaternion().fromArray(keys, at), share).toArray(keys, at);
  }
  return rotations.clone().setArray(keys);
}

export async function writeRepertoire(folder: string, clipCount: number): Promise<void> {
  const document = await new NodeIO().read(join(examplesFolder, 'knight/animations.glb'));
  const originals = document.getRoot().listAnimations();
  for (let serial = originals.length; serial < clipCount; serial++) {
    const original = originals[serial % originals.length];
    const clip = document.createAnimation(`${original.getName()}_${serial}`);
    for (const channel of original.listChannels()) {
      const sampler = channel.getSampler()!.clone();
      if (channel.getTargetPath() === 'rotation') {
        sampler.setOutput(softened(sampler.getOutput()!, 1 - (0.5 * serial) / clipCount));
      }
      clip.addSampler(sampler).addChannel(channel.clone().setSampler(sampler));
    }
  }
  await writeModel(folder, 'knight/animations', document);
  cpSync(join(examplesFolder, 'knight/character.glb'), join(folder, 'knight/character.glb'));
}
