// How far a copy's clips put the source's own vertices from where the source's clips do. Geometry plays no part.
import { type Mesh, Vector3 } from 'three';

import { applyPose, clipPoses, type Rig } from '../tests/js/oracle/rig.ts';
import { isMesh, modelDiagonal } from '../tests/js/oracle/surface.ts';
import { times } from '../tests/js/scenes/dice.ts';

const mostVertices = 400;
/** Spread by the golden ratio, so that they fall between keys at any frame rate. */
const phases = times(12, (i) => ((i + 1) * 0.6180339887) % 1);

/** `puppet` is a second load of the source, which the copies pose by node name. Errors are shares of the diagonal. */
export function motionErrorFrom(source: Rig, puppet: Rig): (copy: Rig) => number {
  const diagonal = modelDiagonal(puppet);
  const meshes: Mesh[] = puppet.scene.getObjectsByProperty('isMesh', true).filter(isMesh);
  const all = meshes.flatMap((mesh) => times(mesh.geometry.getAttribute('position').count, (i) => ({ mesh, i })));
  const vertices = all.filter((_, i) => i % Math.ceil(all.length / mostVertices) === 0);
  const poses = clipPoses(source, phases);

  function pointsPosedBy(rig: Rig): Vector3[] {
    const byName = new Map(rig.nodes.map((node) => [node.name, node]));
    const pairs = puppet.nodes.filter(({ name }) => name && byName.has(name)).map((to) => [byName.get(to.name)!, to]);
    return poses.flatMap((pose) => {
      applyPose(rig, pose);
      for (const [from, to] of pairs) {
        to.position.copy(from.position);
        to.quaternion.copy(from.quaternion);
        to.scale.copy(from.scale);
      }
      puppet.scene.updateMatrixWorld(true);
      return vertices.map(({ mesh, i }) => mesh.getVertexPosition(i, new Vector3()).applyMatrix4(mesh.matrixWorld));
    });
  }

  const expected = pointsPosedBy(source);
  return (copy) =>
    pointsPosedBy(copy).reduce((most, point, i) => Math.max(most, point.distanceTo(expected[i])), 0) / diagonal;
}
