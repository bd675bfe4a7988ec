import { Box3, Group, MathUtils, Matrix4, type Object3D, Vector3 } from 'three';

import type { Grip } from './drawing.ts';
import type { Figure, Projection } from './layout.ts';

const [point, turn] = [new Vector3(), new Matrix4()];

/** Holds a mesh on a drawn grip. The mesh's +X is the drawing's right, its +Y is up, and its +Z is toward the camera. */
export class Hand extends Group {
  /** Of the mesh from its origin, in the unit's own units, when it was taken. */
  readonly radius: number;
  /** Of the mesh as it is turned: from the grip, along the camera's axes, in world units. */
  readonly bounds = new Box3();
  readonly #turn = new Matrix4();

  constructor(prop: Object3D) {
    super();
    this.matrixAutoUpdate = this.matrixWorldAutoUpdate = this.visible = false;
    const { min, max } = this.add(prop).bounds.setFromObject(prop);
    this.radius = this.bounds.isEmpty() ? 0 : point.copy(min).negate().max(max).length();
  }

  /** Turns it as the grip is, and measures it. */
  turnTo({ angle_deg }: Grip, { pose, size, unit }: Figure): void {
    const scale = size / unit.pixelScale;
    this.#turn
      .makeRotationZ(-MathUtils.degToRad(angle_deg))
      .scale(point.set(pose.isMirrored ? -scale : scale, scale, scale));
    this.matrixWorld.copy(this.#turn);
    this.bounds.makeEmpty();
    for (const child of this.children) {
      child.updateMatrixWorld(true);
      this.bounds.expandByObject(child);
    }
    this.bounds.expandByPoint(point.set(0, 0, 0));
  }

  /**
   * Slides it along the line of sight until all of it is nearer than `depth`, and gives the depth of its nearest point.
   * Its shape is kept, and so its lighting; in perspective it shrinks as it comes, to stay the same size in the picture.
   */
  place(grip: Grip, figure: Figure, projection: Projection, depth: number): number {
    const { min, max } = this.bounds;
    const scale = projection.isPerspective ? depth / (figure.depth - min.z) : 1;
    const gripDepth = depth + scale * min.z;
    turn.copy(this.#turn).scale(point.setScalar(scale));
    turn.setPosition(
      projection.unproject(point.set(figure.x + grip.x * figure.across, figure.y + grip.y * figure.down, gripDepth)),
    );
    this.matrixWorld.multiplyMatrices(projection.camera.matrixWorld, turn);
    for (const child of this.children) child.updateMatrixWorld(true);
    return gripDepth - scale * max.z;
  }
}
