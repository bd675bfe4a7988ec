// Poses a model that three.js has loaded, going by node index as a game would. Runs in Node.js and in the browser.
import { AnimationMixer, Group, LoopOnce, type Object3D, Quaternion, Vector3 } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';

export interface Turn {
  node: number;
  /** In the node's own frame. */
  axis: number[];
  angle_rad: number;
}

export interface Pose {
  /** `occurrence` tells apart clips of one name, from the shortest. */
  clip?: { name: string; occurrence?: number; time_s: number };
  turns?: Turn[];
}

interface LoadedFile {
  gltf: GLTF;
  scene: Object3D;
  nodes: Object3D[];
  rest: Pick<Object3D, 'position' | 'quaternion' | 'scale'>[];
  mixer: AnimationMixer;
}

export interface Rig extends LoadedFile {
  clips: { name: string; index: number; duration_s: number; file: LoadedFile }[];
}

async function prepare(gltf: GLTF): Promise<LoadedFile> {
  const nodes = (await gltf.parser.getDependencies('node')) as Object3D[];
  let scene = gltf.scene as Group | undefined;
  if (!scene) {
    scene = new Group();
    for (const node of nodes) if (!node.parent) scene.add(node);
  }
  const rest = nodes.map((node) => ({
    position: node.position.clone(),
    quaternion: node.quaternion.clone(),
    scale: node.scale.clone(),
  }));
  return { gltf, scene, nodes, rest, mixer: new AnimationMixer(scene) };
}

/** `animations`, if given, is a file of clips whose nodes have the model's indices. */
export async function toRig(model: GLTF, animations?: GLTF): Promise<Rig> {
  const files = await Promise.all((animations ? [model, animations] : [model]).map(prepare));
  const clips = files.flatMap((file) => {
    // three.js invents names for clips that have none.
    const json = file.gltf.parser.json as { animations: { name?: string }[] };
    return file.gltf.animations.map((clip, index) => ({
      name: json.animations[index].name ?? '',
      index,
      duration_s: clip.duration,
      file,
    }));
  });
  // Clips of one name may be shared out between the two files, so their order must not depend on which holds them.
  return { ...files[0], clips: clips.sort((a, b) => a.duration_s - b.duration_s) };
}

function copyTransforms(from: LoadedFile['rest'], to: Object3D[]): void {
  from.slice(0, to.length).forEach(({ position, quaternion, scale }, i) => {
    to[i].position.copy(position);
    to[i].quaternion.copy(quaternion);
    to[i].scale.copy(scale);
  });
}

export function applyPose(rig: Rig, { clip, turns = [] }: Pose): void {
  for (const file of new Set([rig, ...rig.clips.map((entry) => entry.file)])) {
    file.mixer.stopAllAction();
    copyTransforms(file.rest, file.nodes);
  }
  if (clip) {
    const found = rig.clips.filter((entry) => entry.name === clip.name).at(clip.occurrence ?? 0);
    if (!found) throw new Error(`no clip is called "${clip.name}"`);
    const action = found.file.mixer.clipAction(found.file.gltf.animations[found.index]).setLoop(LoopOnce, 1);
    action.clampWhenFinished = true;
    action.play().time = clip.time_s;
    found.file.mixer.update(0);
    copyTransforms(found.file.nodes, rig.nodes);
  }
  for (const { node, axis, angle_rad } of turns) {
    rig.nodes[node].quaternion.multiply(new Quaternion().setFromAxisAngle(new Vector3().fromArray(axis), angle_rad));
  }
  rig.scene.updateMatrixWorld(true);
}

/** A pose at each of `phases` (0 to 1) in each clip. */
export function clipPoses(rig: Rig, phases: number[]): Pose[] {
  return rig.clips.flatMap(({ name, duration_s }, i) => {
    const occurrence = rig.clips.slice(0, i).filter((earlier) => earlier.name === name).length;
    return phases.map((phase) => ({ clip: { name, occurrence, time_s: phase * duration_s } }));
  });
}
