import type { Document, GLTF, Node } from '@gltf-transform/core';
import { Quaternion } from 'three';

import { accessor } from './accessor.ts';
import { type Dice, times } from './dice.ts';

export const morphCountOf = (node: Node) => node.getMesh()?.getWeights().length ?? 0;

function randomKey(roll: Dice, node: Node, path: GLTF.AnimationChannelTargetPath): number[] {
  if (path === 'translation') return roll.triple(-1.5, 1.5);
  if (path === 'scale') return node.getScale().map((scale) => scale * roll.between(0.7, 1.3));
  if (path === 'weights') return times(morphCountOf(node), () => roll.between(0, 1));
  return new Quaternion()
    .fromArray(node.getRotation())
    .slerp(new Quaternion().fromArray(roll.rotation()), 0.7)
    .toArray();
}

function addTrack(document: Document, roll: Dice, node: Node, path: GLTF.AnimationChannelTargetPath): void {
  const interpolation = roll.pick(['LINEAR', 'STEP', 'CUBICSPLINE'] as const);
  const cubic = interpolation === 'CUBICSPLINE';
  let time_s = roll.pick([0, 0, 0.25]);
  const keyTimes = times(roll.whole(cubic ? 2 : 1, 7), (i) => (time_s += i === 0 ? 0 : roll.between(0.05, 0.6)));

  const held = roll.chance(0.15) ? randomKey(roll, node, path) : undefined;
  const values = keyTimes.flatMap(() => {
    const key = held ?? randomKey(roll, node, path);
    const tangent = () => key.map((value) => value * roll.between(-0.6, 0.6));
    if (cubic) return [...tangent(), ...key, ...tangent()];
    // A quaternion and its negation are one rotation.
    return path === 'rotation' && roll.chance(0.3) ? key.map((value) => -value) : key;
  });

  const sampler = document
    .createAnimationSampler()
    .setInterpolation(interpolation)
    .setInput(accessor(document, 'SCALAR', keyTimes))
    .setOutput(accessor(document, path === 'weights' ? 'SCALAR' : path === 'rotation' ? 'VEC4' : 'VEC3', values));
  const channel = document.createAnimationChannel().setSampler(sampler).setTargetNode(node).setTargetPath(path);
  document.getRoot().listAnimations().at(-1)!.addSampler(sampler).addChannel(channel);
}

/** Adds a clip that moves some of `nodes`. */
export function addRandomClip(document: Document, roll: Dice, name: string, nodes: Node[]): void {
  document.createAnimation(name);
  for (const node of new Set(times(roll.whole(1, 4), () => roll.pick(nodes)))) {
    const paths = new Set(times(2, () => roll.pick(['translation', 'rotation', 'rotation', 'scale'] as const)));
    for (const path of paths) addTrack(document, roll, node, path);
  }
  // three.js applies a track of weights to every morphing mesh below its node too.
  for (const node of nodes.filter((each) => morphCountOf(each) > 0 && each.listChildren().length === 0)) {
    if (roll.chance(0.4)) addTrack(document, roll, node, 'weights');
  }
}
