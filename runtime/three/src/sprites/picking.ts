import { type Intersection, Plane, type Raycaster, Vector3 } from 'three';

import { type Drawable, figureOf, Projection } from './layout.ts';
import { cameraStepOf } from './pose.ts';

/** Of a picture so fine that snapping to its pixels moves nothing. */
const side_px = 2 ** 20;

/** Where a ray meets the boxes of a unit's tiles, as its camera draws them. */
export function pick(unit: Drawable, raycaster: Raycaster): Intersection | undefined {
  const { camera } = raycaster;
  if (!camera) return undefined;
  const projection = new Projection(camera, side_px, side_px);
  const m = camera.matrixWorld.elements;
  const figure = figureOf(unit, projection, cameraStepOf(m[0], m[2]));
  if (!figure) return undefined;
  const plane = new Plane(new Vector3(0, 0, 1), figure.depth).applyMatrix4(camera.matrixWorld);
  const point = raycaster.ray.intersectPlane(plane, new Vector3());
  if (!point) return undefined;
  const pixel = projection.project(point.clone().applyMatrix4(camera.matrixWorldInverse));
  const [x, y] = [(pixel.x - figure.x) / figure.across, (pixel.y - figure.y) / figure.down];
  const distance = point.distanceTo(raycaster.ray.origin);
  const isHit = figure.pose.drawing.tiles.some(
    (tile) => x >= tile.x && x < tile.x + tile.w && y >= tile.y && y < tile.y + tile.h,
  );
  return isHit && distance >= raycaster.near && distance <= raycaster.far
    ? { distance, point, object: unit }
    : undefined;
}
