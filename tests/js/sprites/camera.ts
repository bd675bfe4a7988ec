// The camera of a bake, in three.js's terms. Runs in Node.js and in the browser.
import { MathUtils, OrthographicCamera } from 'three';

import type { Box } from './picture.ts';

export interface Lens {
  pixelsPerMetre: number;
  /** In degrees. */
  elevation: number;
}

/** Shows `window`, which is in pixels from the origin. The camera goes round the model, opposite to the model's turn. */
export function cameraFor({ pixelsPerMetre, elevation }: Lens, { x, y, w, h }: Box, view: number): OrthographicCamera {
  const [left, right, top, bottom] = [x, x + w, -y, -y - h].map((pixels) => pixels / pixelsPerMetre);
  const reach_m = 4 * Math.max(...[left, right, top, bottom].map(Math.abs));
  const camera = new OrthographicCamera(left, right, top, bottom, -reach_m, reach_m);
  camera.rotation.set(-MathUtils.degToRad(elevation), (-view * Math.PI) / 4, 0, 'YXZ');
  camera.updateMatrixWorld();
  return camera;
}
