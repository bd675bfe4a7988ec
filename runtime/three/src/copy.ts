import { type InstancedMesh, type Mesh, type Object3D, Skeleton, type SkinnedMesh } from 'three';

/** A model's nodes. */
export interface Copy {
  root: Object3D;
  /** By glTF index. Those that are not in the scene are absent. */
  nodes: (Object3D | undefined)[];
  /** All, each after its parent. */
  objects: Object3D[];
  drawn: Mesh[];
}

export function inOrder(root: Object3D): Object3D[] {
  const all: Object3D[] = [];
  root.traverse((object) => all.push(object));
  return all;
}

export const isDrawn = (object: Object3D): object is Mesh => 'geometry' in object;
export const isSkinned = (object: Object3D): object is SkinnedMesh => 'isSkinnedMesh' in object;
export const isMorphed = (object: Object3D) => (object as Partial<Mesh>).morphTargetInfluences?.some(Boolean) ?? false;

/** It shares geometry and materials. */
export function cloneCopy(original: Copy): Copy {
  const root = original.root.clone();
  const copies = inOrder(root);
  const twins = new Map(original.objects.map((object, i) => [object, copies[i]]));
  const skeletons = new Map<Skeleton, Skeleton>();
  for (const mesh of copies.filter(isSkinned)) {
    const { bones, boneInverses } = mesh.skeleton;
    if (!skeletons.has(mesh.skeleton))
      skeletons.set(
        mesh.skeleton,
        new Skeleton(
          bones.map((bone) => (twins.get(bone) ?? bone) as typeof bone),
          boneInverses,
        ),
      );
    mesh.skeleton = skeletons.get(mesh.skeleton)!;
  }
  return {
    root,
    nodes: original.nodes.map((node) => node && twins.get(node)),
    objects: copies,
    drawn: copies.filter(isDrawn),
  };
}

export function disposeCopy({ root, drawn }: Copy): void {
  root.removeFromParent();
  for (const mesh of drawn) {
    if (isSkinned(mesh)) mesh.skeleton.dispose();
    if ('isInstancedMesh' in mesh) (mesh as InstancedMesh).dispose();
  }
}
