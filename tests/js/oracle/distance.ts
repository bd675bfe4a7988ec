// The largest distance between two surfaces, from samples, so the true figure is this or a little more.
import { BufferAttribute, BufferGeometry, type Triangle, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';

export interface Probe {
  samples: Vector3[];
  tree?: MeshBVH;
}

const mostFaceSamples = 20_000;
const areaSamples = 3000;

/** Points spread evenly by area, by the R2 sequence: a large triangle may stray far between its corners. */
function* spreadOver(surface: Triangle[]): Generator<Vector3> {
  const share = surface.reduce((sum, triangle) => sum + triangle.getArea(), 0) / areaSamples;
  let covered = 0;
  let n = 0;
  for (const triangle of surface) {
    for (covered += triangle.getArea(); (n + 0.5) * share < covered; n++) {
      const [u, v] = [(n * 0.7548776662) % 1, (n * 0.569840291) % 1];
      yield triangle.b
        .clone()
        .lerp(triangle.c, v)
        .lerp(triangle.a, 1 - Math.sqrt(u));
    }
  }
}

/** Triangles without area draw nothing, and an optimiser may drop them. */
export function toProbe(triangles: Triangle[]): Probe {
  const surface = triangles.filter((triangle) => triangle.getArea() > 1e-7 * triangle.a.distanceToSquared(triangle.b));
  if (surface.length === 0) return { samples: [] };

  const corners = new Set<Vector3>();
  const positions = new Float32Array(surface.length * 9);
  surface.forEach(({ a, b, c }, i) => {
    [a, b, c].forEach((corner, k) => {
      corners.add(corner);
      corner.toArray(positions, i * 9 + k * 3);
    });
  });
  const stride = Math.ceil((surface.length * 2) / mostFaceSamples);
  const onFaces = surface
    .filter((_, i) => i % stride === 0)
    .flatMap((triangle) => [triangle.getMidpoint(new Vector3()), triangle.a.clone().lerp(triangle.b, 0.5)]);
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  return { samples: [...spreadOver(surface), ...corners, ...onFaces], tree: new MeshBVH(geometry) };
}

function farthest(from: Probe, to: Probe, atLeast: number): number {
  let distance = atLeast;
  for (const sample of from.samples) {
    // The search may stop at any triangle nearer than the record so far.
    distance = Math.max(distance, to.tree?.closestPointToPoint(sample, undefined, distance)?.distance ?? Infinity);
  }
  return distance;
}

export const distanceBetween = (a: Probe, b: Probe) => farthest(b, a, farthest(a, b, 0));
