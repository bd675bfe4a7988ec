// Takes the skeleton out of rigged humanoids, rigs them again, and compares: with the rig that each came with, and with
// Blender's automatic weights on the new skeleton.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { Box3, type SkinnedMesh, Vector3 } from 'three';

import { corpusFolder, program } from '../tests/js/locations.ts';
import { loadRig } from '../tests/js/oracle/load.ts';
import { type Files, readJson } from '../tests/js/release.ts';
import type { Options } from './inputs.ts';
import { ratio, table } from './markdown.ts';
import {
  type BoneNames,
  followMotions,
  limbBones,
  loadReference,
  mixamoNames,
  type Reference,
  type SkinnedBone,
  writeStatue,
} from './rig-reference.ts';
import { measure, measured, sum, typical } from './usage.ts';

const kayKit: BoneNames = {
  sides: ['l', 'r'],
  limbs: ['upperarm$', 'lowerarm$', 'wrist$', 'upperleg$', 'lowerleg$', 'foot$'],
  head: 'head',
};
const quaternius = (hand: string): BoneNames => ({
  sides: ['L', 'R'],
  limbs: ['UpperArm$', 'LowerArm$', `${hand}$`, 'UpperLeg$', 'LowerLeg$', 'Foot$'],
  head: 'Head(_1)?',
});
const cesium: BoneNames = {
  sides: ['L', 'R'],
  limbs: [
    'Skeleton_arm_joint_$(__4_)?',
    'Skeleton_arm_joint_(?=$)(L__3_|R__2_)',
    'Skeleton_arm_joint_(?=$)(L__2_|R__3_)',
    'leg_joint_$_1',
    'leg_joint_$_2',
    'leg_joint_$_3',
  ],
  head: 'Skeleton_neck_joint_2',
};

type Figure = [path: string, names: BoneNames];

const tunedOn: Figure[] = [
  ['generated/meshy_elf/Animation_Walking_withSkin.glb', mixamoNames],
  ['generated/meshy_demon_walk.glb', mixamoNames],
  ['generated/meshy_otter_walk.glb', mixamoNames],
  ['characters/CesiumMan.glb', cesium],
  ['characters/KayKit_Knight.glb', kayKit],
  ['characters/Quaternius_mech_Stan.glb', quaternius('PalmI')],
  ['characters/RobotExpressive.glb', quaternius('Palm2')],
  ['clips/flock_mixamo_rig', mixamoNames],
];
const heldOut: Figure[] = [
  ['generated/meshy_cat_walk.glb', mixamoNames],
  ['generated/vrm0_bloody.vrm', mixamoNames],
  ['characters/KayKit_skeleton_meshopt.glb', kayKit],
  ['clips/kenney_fbx', mixamoNames],
];

/** An edge is stretched when it grows by half, and by enough of the height to be seen. */
const [stretchedRatio, visibleGrowth] = [1.5, 0.002];

/** For each corner, its bones and their weights. */
type Weights = [bone: number, weight: number][][];

async function readSkin(model: string): Promise<{ bones: SkinnedBone[]; weights: Weights }> {
  const { scene } = await loadRig({ model });
  scene.updateMatrixWorld(true);
  const { skeleton, geometry } = scene.getObjectByProperty('isSkinnedMesh', true) as SkinnedMesh;
  const [joints, shares] = ['skinIndex', 'skinWeight'].map((name) => geometry.getAttribute(name));
  const indices = geometry.getIndex()?.array ?? Array.from({ length: joints.count }, (_, i) => i);
  return {
    bones: skeleton.bones.map((bone) => ({
      name: bone.name.replace('mixamorig', ''),
      parent: skeleton.bones.findIndex((other) => other === bone.parent),
      origin: bone.getWorldPosition(new Vector3()),
    })),
    weights: Array.from(indices, (v) =>
      [0, 1, 2, 3].map((i) => [joints.getComponent(v, i), shares.getComponent(v, i)]),
    ),
  };
}

/** On the welded mesh, where Blender does best, and cut to four weights as its exporter does. */
function blenderWeights(corners: Vector3[], bones: SkinnedBone[], scratch: string): Weights {
  const places = new Map<string, number>();
  const indices = corners.map((corner) => {
    const key = corner.toArray().map(Math.fround).join();
    return places.get(key) ?? places.set(key, places.size).size - 1;
  });
  const tail = ({ name, parent, origin }: SkinnedBone, i: number): Vector3 =>
    name.endsWith('Hand') ? bones[parent].origin.clone().lerp(origin, 1.8) : bones[i + 1].origin;
  const [job, result] = ['job.json', 'weights.json'].map((name) => join(scratch, name));
  writeFileSync(
    job,
    JSON.stringify({
      points: [...places.keys()].map((key) => key.split(',').map(Number)),
      triangles: Array.from({ length: indices.length / 3 }, (_, i) => indices.slice(3 * i, 3 * i + 3)),
      bones: bones.flatMap((bone, i) =>
        bone.name.endsWith('_End') ? [] : [[i, bone.origin.toArray(), tail(bone, i).toArray()]],
      ),
    }),
  );
  const script = join(import.meta.dirname, 'blender_weights.py');
  const run = spawnSync('blender', ['-b', '--python-exit-code', '1', '-P', script, '--', job, result], {
    encoding: 'utf8',
  });
  if (run.status !== 0) throw new Error(`Blender failed: ${run.stdout}${run.stderr}`);
  const weights = readJson<Weights>(result).map((own) => {
    const heaviest = own.toSorted((a, b) => b[1] - a[1]).slice(0, 4);
    return heaviest.map(([bone, weight]): [number, number] => [bone, weight / sum(heaviest.map((each) => each[1]))]);
  });
  return indices.map((index) => weights[index]);
}

/** Means over the frames: the distance from the reference's surface by area, and the share of edges that are stretched. */
function walk(
  { corners, frames }: Reference,
  bones: SkinnedBone[],
  weights: Weights,
  height: number,
): [number, number] {
  const next = (i: number): number => (i % 3 === 2 ? i - 2 : i + 1);
  const areas = corners.map((corner, i) =>
    corners[next(i)]
      .clone()
      .sub(corner)
      .cross(corners[next(next(i))].clone().sub(corner))
      .length(),
  );
  let [distance, stretched] = [0, 0];
  for (const frame of frames) {
    const motions = followMotions(bones, frame.motions);
    const posed = corners.map((corner, i) =>
      weights[i].length === 0
        ? corner
        : weights[i].reduce(
            (total, [bone, weight]) => total.addScaledVector(corner.clone().applyMatrix4(motions[bone]), weight),
            new Vector3(),
          ),
    );
    for (const [i, point] of posed.entries()) {
      distance += areas[i] * point.distanceTo(frame.corners[i]);
      const [before, after] = [corners[i].distanceTo(corners[next(i)]), point.distanceTo(posed[next(i)])];
      if (after > Math.max(stretchedRatio * before, before + visibleGrowth * height)) stretched++;
    }
  }
  return [distance / sum(areas) / height / frames.length, stretched / corners.length / frames.length];
}

function filesOf(path: string, scratch: string): Files {
  if (/\.(glb|vrm)$/.test(path)) return { model: path };
  const out = join(scratch, 'merged');
  measured([program, 'merge', '--src', path, '--out', out]);
  return { model: join(out, 'character.glb'), animations: join(out, 'animations.glb') };
}

/** Joints, surface, our stretched edges, Blender's, and the vertices that Blender leaves without a weight. */
async function compare([path, names]: Figure, scratch: string): Promise<number[]> {
  console.error(`Rigging: ${path}`);
  const reference = await loadReference(filesOf(join(corpusFolder, path), scratch), names);
  const [statue, rigged] = ['statue.glb', 'rigged.glb'].map((name) => join(scratch, name));
  await writeStatue(statue, reference.corners);
  if (!measure([program, 'rig', statue, '-o', rigged])) return Array<number>(5).fill(NaN);
  const { bones, weights } = await readSkin(rigged);
  const height = new Box3().setFromPoints(reference.corners).getSize(new Vector3()).y;
  const compared = bones.filter(({ name }) => limbBones.some((bone) => name.replace(/^(Left|Right)/, '') === bone));
  const joints =
    sum(compared.map(({ name, origin }) => origin.distanceTo(reference.joints.get(name)!))) / compared.length;
  const theirs = blenderWeights(reference.corners, bones, scratch);
  const unweighted = theirs.filter((own) => own.length === 0).length / theirs.length;
  return [
    joints / height,
    ...walk(reference, bones, weights, height),
    walk(reference, bones, theirs, height)[1],
    unweighted,
  ];
}

async function accuracyTable(title: string, figures: Figure[], scratch: string): Promise<string> {
  const results: number[][] = [];
  for (const figure of figures) results.push(await compare(figure, scratch));
  const means = results[0].map((_, column) => {
    const known = results.map((result) => result[column]).filter((value) => !Number.isNaN(value));
    return sum(known) / known.length;
  });
  const cells = (values: number[]): string[] =>
    Number.isNaN(values[0])
      ? values.map(() => 'refused')
      : values.map((share) => (Number.isNaN(share) ? 'no walk' : `${(100 * share).toFixed(2)}%`));
  return table(
    [title, 'Joints', 'Surface', 'Stretched edges', 'Blender: stretched', 'Blender: unweighted'],
    [...figures.map(([path], i) => [path.split('/')[1], ...cells(results[i])]), ['Mean', ...cells(means)]],
  );
}

/** The otter's 16,000 triangles, each cut in three. */
async function timeLine({ scratch, repeats }: Options): Promise<string> {
  const { corners } = await loadReference({ model: join(corpusFolder, 'generated/meshy_otter_walk.glb') }, mixamoNames);
  const finer = corners.flatMap((corner, i) => {
    const [a, b, c] = corners.slice(i - (i % 3), i - (i % 3) + 3);
    return [corner, [b, c, a][i % 3], a.clone().add(b).add(c).divideScalar(3)];
  });
  const statue = join(scratch, 'statue.glb');
  await writeStatue(statue, finer);
  const [rig, build] = [
    ['rig', statue, '-o', join(scratch, 'rigged.glb')],
    ['build', statue, '-o', join(scratch, 'built'), '--no-cache'],
  ].map((words) => typical(Array.from({ length: repeats }, () => measured([program, ...words]))).wall_s);
  return `${finer.length / 3} triangles with no texture: \`rig\` takes ${rig.toFixed(2)} s, which is ${ratio(rig / build)} a default \`build\`.`;
}

export async function rigSection(options: Options): Promise<string> {
  if (!existsSync(corpusFolder)) return `Rigging is measured on ${corpusFolder}, which is not there.`;
  return [
    '### Rigging',
    await accuracyTable('Tuned on', tunedOn, options.scratch),
    await accuracyTable('Held out', heldOut, options.scratch),
    await timeLine(options),
  ].join('\n\n');
}
