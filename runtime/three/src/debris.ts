import {
  Box3,
  BufferGeometry,
  Float32BufferAttribute,
  Group,
  type InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  type Object3D,
  Vector3,
} from 'three';

const chunkCount = 14;
const keptAttributes = ['uv', 'uv1', 'color'];

interface Shard {
  source: Mesh;
  /** The source's vertices, and where each is now. */
  corners: number[];
  points: Vector3[];
  center: Vector3;
}

interface Chunk {
  group: Group;
  velocity: Vector3;
  spin: Vector3;
  /** How high its centre lies on the ground. */
  rest: number;
}

function shardsOf(source: Mesh, toFrame: Matrix4): Shard[] {
  const { index, attributes } = source.geometry;
  const copies = 'isInstancedMesh' in source ? (source as InstancedMesh) : undefined;
  return Array.from({ length: copies?.count ?? 1 }, (_, copy) => {
    const matrix = (copies ? new Matrix4().fromArray(copies.instanceMatrix.array, 16 * copy) : new Matrix4())
      .premultiply(source.matrixWorld)
      .premultiply(toFrame);
    const points = Array.from({ length: attributes.position.count }, (_, i) =>
      source.getVertexPosition(i, new Vector3()).applyMatrix4(matrix),
    );
    const order = matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    return Array.from({ length: Math.floor((index?.count ?? points.length) / 3) }, (_, face) => {
      const corners = order.map((i) => index?.getX(3 * face + i) ?? 3 * face + i);
      const own = corners.map((corner) => points[corner]);
      return { source, corners, points: own, center: own[0].clone().add(own[1]).add(own[2]).divideScalar(3) };
    });
  }).flat();
}

/** Both ways round, since a chunk is open at its back and its material is not ours to change. */
function meshOf(shards: Shard[], center: Vector3): Mesh {
  const { geometry: from, material, castShadow, receiveShadow } = shards[0].source;
  const geometry = new BufferGeometry();
  const eachCorner = (read: (shard: Shard, corner: number) => number[]) =>
    shards.flatMap((shard) => [0, 1, 2, 0, 2, 1].flatMap((corner) => read(shard, corner)));
  geometry.setAttribute(
    'position',
    new Float32BufferAttribute(
      eachCorner(({ points }, i) => points[i].clone().sub(center).toArray()),
      3,
    ),
  );
  for (const name of keptAttributes.filter((kept) => from.hasAttribute(kept))) {
    const attribute = from.attributes[name];
    const values = eachCorner(({ corners }, i) =>
      Array.from({ length: attribute.itemSize }, (_, j) => attribute.getComponent(corners[i], j)),
    );
    geometry.setAttribute(name, new Float32BufferAttribute(values, attribute.itemSize));
  }
  geometry.computeVertexNormals();
  return Object.assign(new Mesh(geometry, material as Material), { castShadow, receiveShadow });
}

/** A model, as it is posed, broken into chunks that fly apart and fall. */
export class Debris extends Group {
  readonly #chunks: Chunk[] = [];
  readonly #gravity: number;

  /** It is to be a child of `frame`, in whose units `height` is. */
  constructor(meshes: Mesh[], frame: Object3D, height: number, random: () => number) {
    super();
    this.#gravity = 5 * height;
    frame.updateWorldMatrix(true, false);
    frame.updateMatrixWorld(true);
    const toFrame = frame.matrixWorld.clone().invert();
    const shards = meshes.filter((mesh) => 'isMesh' in mesh).flatMap((mesh) => shardsOf(mesh, toFrame));
    if (shards.length === 0) return;
    // Each seed is the face that is furthest from those before it.
    const owners = shards.map(() => ({ chunk: 0, distance: Infinity }));
    for (
      let chunk = 0, seed = shards[Math.floor(random() * shards.length) % shards.length];
      chunk < chunkCount;
      chunk++
    ) {
      let furthest = 0;
      shards.forEach(({ center }, i) => {
        const distance = center.distanceToSquared(seed.center);
        if (distance < owners[i].distance) owners[i] = { chunk, distance };
        if (owners[i].distance > owners[furthest].distance) furthest = i;
      });
      seed = shards[furthest];
    }
    const middle = new Box3().setFromPoints(shards.map(({ center }) => center)).getCenter(new Vector3());
    const either = () => 2 * random() - 1;
    for (let chunk = 0; chunk < chunkCount; chunk++) {
      const own = shards.filter((_, i) => owners[i].chunk === chunk);
      if (own.length === 0) continue;
      const box = new Box3().setFromPoints(own.flatMap(({ points }) => points));
      const group = new Group();
      box.getCenter(group.position);
      for (const source of new Set(own.map((shard) => shard.source)))
        group.add(
          meshOf(
            own.filter((shard) => shard.source === source),
            group.position,
          ),
        );
      const velocity = group.position
        .clone()
        .sub(middle)
        .setY(0)
        .setLength(height * (0.3 + 0.6 * random()));
      this.#chunks.push({
        group,
        velocity: velocity.setY(height * (0.6 + random())),
        spin: new Vector3(either(), either(), either()).multiplyScalar(4),
        rest: Math.min(...box.getSize(new Vector3()).toArray(), height / 2) / 3,
      });
      this.add(group);
    }
  }

  /** `ground` is a height in its own frame. */
  advance(seconds: number, ground: number): void {
    for (const { group, velocity, spin, rest } of this.#chunks) {
      if (velocity.y <= 0 && group.position.y <= ground + rest) continue;
      velocity.y -= this.#gravity * seconds;
      group.position.addScaledVector(velocity, seconds);
      if (velocity.y <= 0) group.position.y = Math.max(group.position.y, ground + rest);
      group
        .rotateX(spin.x * seconds)
        .rotateY(spin.y * seconds)
        .rotateZ(spin.z * seconds);
    }
  }

  override dispose(): void {
    this.removeFromParent();
    this.traverse((object) => (object as Partial<Mesh>).geometry?.dispose());
  }
}
