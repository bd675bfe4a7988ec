// What it means, in three.js, for a LOD to be the same scene as its source.
import assert from 'node:assert/strict';

import type { Mesh, Object3D, Triangle } from 'three';

import { percent } from '../oracle/deviation.ts';
import { applyPose, type Pose, type Rig } from '../oracle/rig.ts';
import { diagonalOf, isMesh, meshTriangles, surfaceOf } from '../oracle/surface.ts';

/** The meshes that a source node holds, itself or through children that the loader or the build added. */
function meshesOf(node: Object3D, sourceNodes: Object3D[]): Mesh[] {
  const added = node.children.filter((child) => !sourceNodes.includes(child));
  return [...(isMesh(node) ? [node] : []), ...added.flatMap((child) => meshesOf(child, sourceNodes))];
}

function outline(rig: Rig, sourceNodeCount: number) {
  const nodes = rig.nodes.slice(0, sourceNodeCount);
  const indices = (objects: Object3D[]) => objects.map((object) => nodes.indexOf(object)).filter((index) => index >= 0);
  return {
    roots: indices(rig.scene.children),
    nodes: nodes.map((node) => ({
      name: node.userData.name as unknown,
      extras: node.userData.tag as unknown,
      children: indices(node.children),
      morphs: [...new Set(meshesOf(node, nodes).flatMap((mesh) => Object.keys(mesh.morphTargetDictionary ?? {})))],
    })),
    clips: rig.clips.map((clip) => `${clip.name}: ${clip.duration_s.toFixed(4)} s`).sort(),
  };
}

export function assertSameStructure(source: Rig, copy: Rig): void {
  assert.deepEqual(outline(copy, source.nodes.length), outline(source, source.nodes.length));
  for (const rig of [source, copy]) applyPose(rig, {});
  source.nodes.forEach(({ matrix }, i) => {
    const near = (value: number, k: number) =>
      Math.abs(value - copy.nodes[i].matrix.elements[k]) <= 1e-5 * Math.max(1, Math.abs(value));
    assert.ok(matrix.elements.every(near), `the rest transform of node ${i} changed`);
  });
}

/** The farthest that a corner moved, starting from whichever corner fits best but never turning the triangle over. */
export function cornerGap(from: Triangle, { a, b, c }: Triangle): number {
  const gap = (p = a, q = b, r = c) => Math.max(from.a.distanceTo(p), from.b.distanceTo(q), from.c.distanceTo(r));
  return Math.min(gap(a, b, c), gap(b, c, a), gap(c, a, b));
}

/** Each triangle is under the node that held it and faces the same way; `limit` is a share of the diagonal. */
export function assertSameTriangles(source: Rig, copy: Rig, pose: Pose, limit: number): void {
  const diagonal = diagonalOf(surfaceOf(source));
  const [expected, actual] = [source, copy].map((rig) => {
    applyPose(rig, pose);
    const nodes = rig.nodes.slice(0, source.nodes.length);
    return nodes.map((node) => meshesOf(node, nodes).flatMap(meshTriangles));
  });
  expected.forEach((triangles, node) => {
    const where = `node ${node}, in pose ${JSON.stringify(pose)}`;
    assert.equal(actual[node].length, triangles.length, `the number of triangles of ${where}`);
    for (const triangle of triangles) {
      const gap = Math.min(...actual[node].map((other) => cornerGap(triangle, other))) / diagonal;
      assert.ok(gap <= limit, `a triangle is ${percent(gap)} away, or turned over (limit ${percent(limit)}): ${where}`);
    }
  });
}
