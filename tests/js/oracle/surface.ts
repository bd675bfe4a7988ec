// The triangles that three.js would draw, in model space.
import { Box3, InstancedMesh, Matrix4, type Mesh, type Object3D, Triangle, Vector3 } from 'three';

import { applyPose, type Pose, type Rig } from './rig.ts';

/** Wound anticlockwise seen from the front, even under a mirroring transform. Corners are shared, not copied. */
export function meshTriangles(mesh: Mesh): Triangle[] {
  const placements =
    mesh instanceof InstancedMesh
      ? Array.from({ length: mesh.count }, (_, i) =>
          new Matrix4().fromArray(mesh.instanceMatrix.array, i * 16).premultiply(mesh.matrixWorld),
        )
      : [mesh.matrixWorld];
  const { count } = mesh.geometry.getAttribute('position');
  const corners = mesh.geometry.getIndex()?.array ?? Array.from({ length: count }, (_, i) => i);
  return placements.flatMap((placement) => {
    const points = Array.from({ length: count }, (_, i) =>
      mesh.getVertexPosition(i, new Vector3()).applyMatrix4(placement),
    );
    const [second, third] = placement.determinant() < 0 ? [2, 1] : [1, 2];
    return Array.from(
      { length: Math.floor(corners.length / 3) },
      (_, i) => new Triangle(points[corners[3 * i]], points[corners[3 * i + second]], points[corners[3 * i + third]]),
    );
  });
}

export const isMesh = (object: Object3D): object is Mesh => 'isMesh' in object;

export function surfaceOf(rig: Rig, pose: Pose = {}): Triangle[] {
  applyPose(rig, pose);
  return rig.scene.getObjectsByProperty('isMesh', true).filter(isMesh).flatMap(meshTriangles);
}

export function boundsOf(surface: Triangle[]): Box3 {
  const bounds = new Box3();
  for (const { a, b, c } of surface) bounds.expandByPoint(a).expandByPoint(b).expandByPoint(c);
  return bounds;
}

/** At rest, of all that is drawn: points and lines count toward a model's size too. */
export function modelDiagonal(rig: Rig): number {
  const bounds = boundsOf(surfaceOf(rig));
  rig.scene.traverse((object) => {
    if ('isPoints' in object || 'isLine' in object) bounds.expandByObject(object, true);
  });
  return bounds.getSize(new Vector3()).length();
}

export const diagonalOf = (surface: Triangle[]) => boundsOf(surface).getSize(new Vector3()).length();
