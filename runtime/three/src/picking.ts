import { Box2, type Camera, Matrix4, type Raycaster, Vector2, type Vector2Like, Vector3 } from 'three';

import { shownRoot } from './crowd/crowd.ts';
import { distanceAlong, sphereOf, type Unit } from './unit.ts';

const [point, onScreen, toClip] = [new Vector3(), new Vector2(), new Matrix4()];

/** Beyond its bounds at rest: for a swung weapon and a fall. */
const margin = 1.6;

const isInScene = (unit: Unit) => 'isScene' in (shownRoot(unit) ?? {});

export function nearestUnit(
  units: Iterable<Unit>,
  raycaster: Raycaster,
  accepts: (unit: Unit) => boolean,
): Unit | undefined {
  const { ray } = raycaster;
  const candidates: { unit: Unit; soonest: number }[] = [];
  for (const unit of units) {
    const { center, radius } = unit[sphereOf];
    if (ray.distanceSqToPoint(center) > (margin * radius) ** 2) continue;
    if (isInScene(unit) && accepts(unit.holder ?? unit))
      candidates.push({ unit, soonest: center.distanceTo(ray.origin) - margin * radius });
  }
  let [nearest, found]: [number, Unit | undefined] = [Infinity, undefined];
  for (const { unit, soonest } of candidates.sort((a, b) => a.soonest - b.soonest)) {
    if (soonest > nearest) break;
    const distance = unit[distanceAlong](raycaster) ?? Infinity;
    if (distance < nearest) [nearest, found] = [distance, unit.holder ?? unit];
  }
  return found;
}

export function unitsInRect(units: Iterable<Unit>, corners: Vector2Like[], camera: Camera): Unit[] {
  const rect = new Box2().setFromPoints(corners.map((corner) => new Vector2().copy(corner)));
  camera.updateWorldMatrix(true, false);
  toClip.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  const found: Unit[] = [];
  for (const unit of units) {
    const { x, y, z } = point.copy(unit[sphereOf].center).applyMatrix4(toClip);
    // What is behind the camera lands past the far plane; with reversed depth, under 0.
    const isAhead = z <= 1 && z >= (camera.reversedDepth ? 0 : -1);
    if (isAhead && rect.containsPoint(onScreen.set(x, y)) && !unit.holder && isInScene(unit)) found.push(unit);
  }
  return found;
}
