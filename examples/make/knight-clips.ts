// The knight's clips, baked at 30 Hz as an exporter would bake them, in a file with bones and no mesh.
import { Document } from '@gltf-transform/core';
import { Euler, MathUtils, Quaternion } from 'three';

import { addSkeleton } from './knight-rig.ts';
import type { Point } from './shapes.ts';

interface Pose {
  /** Metres from rest. */
  hips: Point;
  /** Euler angles in radians, by bone. */
  turns: Record<string, Point>;
}

const { smoothstep } = MathUtils;
const guard: Pose['turns'] = { RightForeArm: [-0.7, 0, 0], LeftForeArm: [-0.9, -0.5, 0], LeftArm: [0, 0, 0.15] };

function idle(phase: number): Pose {
  const breath = Math.sin(2 * Math.PI * phase);
  return {
    hips: [0, 0, 0],
    turns: { ...guard, Chest: [0.04 * breath, 0, 0], Head: [0, 0.25 * breath, 0], RightArm: [0.05 * breath, 0, -0.1] },
  };
}

function walk(phase: number): Pose {
  const stride = Math.sin(2 * Math.PI * phase);
  const lift = Math.cos(2 * Math.PI * phase);
  return {
    hips: [0, -0.06 * stride ** 2, 0],
    turns: {
      ...guard,
      Chest: [0.05, 0.15 * stride, 0],
      RightArm: [-0.4 * stride, 0, -0.1],
      LeftUpLeg: [-0.5 * stride, 0, 0],
      RightUpLeg: [0.5 * stride, 0, 0],
      LeftLeg: [0.8 * Math.max(lift, 0) ** 2, 0, 0],
      RightLeg: [0.8 * Math.min(lift, 0) ** 2, 0, 0],
    },
  };
}

function attack(phase: number): Pose {
  const raised = smoothstep(phase, 0, 0.4) - smoothstep(phase, 0.45, 0.6);
  const struck = smoothstep(phase, 0.45, 0.6) - smoothstep(phase, 0.7, 1);
  return {
    hips: [0, -0.03 * struck, 0.12 * struck],
    turns: {
      ...guard,
      Spine: [0.25 * struck - 0.1 * raised, 0.4 * struck - 0.4 * raised, 0],
      RightArm: [-2.2 * raised - struck, 0, -0.1],
      RightForeArm: [0.6 * struck - 0.7, 0, 0],
      RightHand: [0.9 * struck, 0, 0],
      LeftUpLeg: [-0.35 * struck, 0, 0],
      RightUpLeg: [0.25 * struck, 0, 0],
    },
  };
}

function death(phase: number): Pose {
  const fallen = smoothstep(phase, 0.15, 0.8);
  const buckled = Math.sin(Math.PI * smoothstep(phase, 0, 0.85));
  return {
    hips: [0, -0.55 * fallen, -0.5 * fallen],
    turns: {
      Hips: [-1.55 * fallen, 0, 0],
      Head: [0.3 * buckled, 0.6 * fallen, 0],
      LeftArm: [0, 0, fallen],
      RightArm: [0, -1.4 * fallen, -0.6 * buckled],
      LeftLeg: [0.9 * buckled, 0, 0],
      RightLeg: [0.6 * buckled, 0, 0],
    },
  };
}

const clips = [
  ['Idle', 2.4, idle],
  ['Walk', 1, walk],
  ['Attack', 0.9, attack],
  ['Death', 1.3, death],
] as const;

export function knightClips(): Document {
  const document = new Document();
  const buffer = document.createBuffer();
  const joints = addSkeleton(document);
  const accessor = (values: number[]) => document.createAccessor('', buffer).setArray(Float32Array.from(values));

  for (const [name, duration_s, poseAt] of clips) {
    const frames = Math.round(duration_s * 30);
    const poses = Array.from({ length: frames + 1 }, (_, frame) => poseAt(frame / frames));
    const times = accessor(poses.map((_, frame) => frame / 30));
    const animation = document.createAnimation(name);
    const addTrack = (joint: number, path: 'translation' | 'rotation', values: number[]) => {
      const output = accessor(values).setType(path === 'rotation' ? 'VEC4' : 'VEC3');
      const sampler = document.createAnimationSampler().setInput(times).setOutput(output);
      const channel = document.createAnimationChannel().setSampler(sampler).setTargetNode(joints[joint]);
      animation.addSampler(sampler).addChannel(channel.setTargetPath(path));
    };
    const rest = joints[0].getTranslation();
    addTrack(
      0,
      'translation',
      poses.flatMap((pose) => pose.hips.map((offset, axis) => rest[axis] + offset)),
    );
    joints.forEach((joint, i) => {
      const turns = poses.map((pose) => new Euler(...(pose.turns[joint.getName()] ?? [0, 0, 0])));
      addTrack(
        i,
        'rotation',
        turns.flatMap((turn) => new Quaternion().setFromEuler(turn).toArray()),
      );
    });
  }
  return document;
}
