// Draws any card's scene in its two panes. All cards share one WebGL context, whose picture is copied to each in turn.
import { type Camera, MathUtils, OrthographicCamera, PerspectiveCamera, type Vector3, WebGLRenderer } from 'three';

import { drawSprites } from '../../../runtime/three/src/index.ts';
import type { CardScene } from './scene.ts';
import type { Subject } from './subject.ts';

/** In the unit's size: half of a pane's height, and how far its middle is above the ground's. */
const [halfHeight, lift] = [1.36, 0.34];

/** Clears it too. */
function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const ratio = Math.min(devicePixelRatio, 2);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
    Math.max(Math.round(side * ratio), 1),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d')!;
  context.clearRect(0, 0, width, height);
  return context;
}

function aim(camera: Camera, { size, elevation_rad }: Subject, middle: Vector3, step: number, distance: number): void {
  camera.position.setFromSphericalCoords(distance, Math.PI / 2 - elevation_rad, (-step * Math.PI) / 4).add(middle);
  camera.lookAt(middle);
  camera.translateY(lift * size).updateMatrixWorld();
}

export class Studio {
  readonly #flat = new OrthographicCamera();
  readonly #deep = new PerspectiveCamera(24);
  /** Undefined without WebGL. */
  readonly #renderer?: WebGLRenderer;

  /** `restored` is called when a lost context is back, and all must be drawn again. */
  constructor(restored: () => void) {
    try {
      this.#renderer = new WebGLRenderer({ antialias: true, alpha: true });
      this.#renderer.domElement.addEventListener('webglcontextrestored', restored);
    } catch {
      // The 2D panes are for just such a machine.
    }
  }

  get has3d(): boolean {
    return this.#renderer !== undefined;
  }

  /** Each returns the camera that it drew with. */
  draw2d(canvas: HTMLCanvasElement, subject: Subject, scene: CardScene, step: number): Camera {
    const [context, camera] = [contextOf(canvas), this.#flat];
    const top = halfHeight * subject.size;
    const right = (top * canvas.width) / canvas.height;
    Object.assign(camera, {
      left: -right,
      right,
      top,
      bottom: -top,
      near: top,
      far: 12 * top,
    }).updateProjectionMatrix();
    aim(camera, subject, scene.middle, step, 6 * top);
    scene.ground.paint(context, camera);
    drawSprites(context, scene, camera);
    return camera;
  }

  draw3d(canvas: HTMLCanvasElement, subject: Subject, scene: CardScene, step: number): Camera {
    const [context, camera, renderer] = [contextOf(canvas), this.#deep, this.#renderer];
    const { width, height } = canvas;
    const distance = (halfHeight * subject.size) / Math.tan(MathUtils.degToRad(camera.fov / 2));
    Object.assign(camera, { aspect: width / height, near: distance / 4, far: 2 * distance }).updateProjectionMatrix();
    aim(camera, subject, scene.middle, step, distance);
    if (!renderer) return camera;
    if (renderer.domElement.width !== width || renderer.domElement.height !== height)
      renderer.setSize(width, height, false);
    renderer.render(scene, camera);
    context.drawImage(renderer.domElement, 0, 0);
    return camera;
  }

  dispose(): void {
    this.#renderer?.dispose();
    this.#renderer?.forceContextLoss();
  }
}
