// The ground of a card: flat patches, which either renderer can draw.
import { BufferGeometry, type Camera, Color, Float32BufferAttribute, Mesh, MeshBasicMaterial, Vector3 } from 'three';

interface Patch {
  /** Convex, and counter-clockwise from above. */
  corners: Vector3[];
  color: string;
}

const grass = ['#456b3e', '#4c7444'];
const water = ['#2a6c99', '#2e74a3'];

function disc(z: number, radius: number, color: string, sides = 32, phase_rad = 0): Patch {
  const corner = (i: number) =>
    new Vector3().setFromCylindricalCoords(radius, phase_rad + (2 * Math.PI * i) / sides, 0);
  return { corners: Array.from({ length: sides }, (_, i) => corner(i).add(new Vector3(0, 0, z))), color };
}

/** From the bottom up. `size` is the unit's, and the rest are places along Z. */
function patchesOf(size: number, middle: number, pond: number | undefined, isFlooded: boolean): Patch[] {
  const [dark, light] = isFlooded ? water : grass;
  // Eight sectors, one for each step, show how far the camera has gone round.
  const { corners } = disc(middle, 1.48 * size, dark, 48, Math.PI / 8);
  const sectors = Array.from({ length: 8 }, (_, i) => ({
    corners: [new Vector3(0, 0, middle), ...[...corners, corners[0]].slice(6 * i, 6 * i + 7)],
    color: i % 2 ? light : dark,
  }));
  if (pond === undefined || isFlooded) return sectors;
  return [...sectors, disc(pond, 0.74 * size, '#8f865e'), disc(pond, 0.68 * size, water[1])];
}

export class Ground extends Mesh<BufferGeometry, MeshBasicMaterial> {
  readonly #patches: Patch[];

  constructor(...layout: Parameters<typeof patchesOf>) {
    // The patches are level with each other, so their order decides, as it does on a canvas.
    super(new BufferGeometry(), new MeshBasicMaterial({ vertexColors: true, depthWrite: false }));
    this.renderOrder = -1;
    this.#patches = patchesOf(...layout);
    const vertices = this.#patches.flatMap(({ corners: [first, ...rest], color }) =>
      rest
        .slice(1)
        .flatMap((corner, i) => [first, rest[i], corner].map((point) => ({ point, color: new Color(color) }))),
    );
    this.geometry.setFromPoints(vertices.map(({ point }) => point));
    this.geometry.setAttribute(
      'color',
      new Float32BufferAttribute(
        vertices.flatMap(({ color }) => color.toArray()),
        3,
      ),
    );
  }

  paint(context: CanvasRenderingContext2D, camera: Camera): void {
    const { width, height } = context.canvas;
    for (const { corners, color } of this.#patches) {
      context.beginPath();
      for (const { x, y } of corners.map((corner) => corner.clone().project(camera)))
        context.lineTo(((1 + x) * width) / 2, ((1 - y) * height) / 2);
      context.fillStyle = color;
      context.fill();
    }
  }

  override dispose(): void {
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
  }
}
