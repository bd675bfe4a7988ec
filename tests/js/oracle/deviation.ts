// How far a copy's surface is from its source's, as a share of the source's diagonal at rest.
import { distanceBetween, toProbe } from './distance.ts';
import { clipPoses, type Pose, type Rig } from './rig.ts';
import { modelDiagonal, surfaceOf } from './surface.ts';

/** Up to `count` poses from a spread of the clips, at times that fall between keys. */
export function somePoses(rig: Rig, count: number): Pose[] {
  const poses = clipPoses(rig, [0.37, 0.81]);
  return poses.filter((_, i) => i % (Math.ceil(poses.length / count) | 1) === 0).slice(0, count);
}

/** Prepares the source once, to measure any number of copies in the same pose. */
export function deviationFrom(source: Rig, pose: Pose = {}): (copy: Rig) => number {
  const diagonal = modelDiagonal(source) || 1;
  const probe = toProbe(surfaceOf(source, pose));
  return (copy) => distanceBetween(probe, toProbe(surfaceOf(copy, pose))) / diagonal;
}

export const percent = (share: number) => `${(share * 100).toPrecision(3)}%`;
