import type { Kit, Unit } from 'shipshape-three';
import { type Camera, type Material, type MeshStandardMaterial, Plane, Raycaster, Vector2, Vector3 } from 'three';

import type { Battle } from './battle.ts';

/** One function for all, so that the selected units are still drawn together. */
function glow(material: Material): void {
  (material as Partial<MeshStandardMaterial>).emissive?.addScalar(0.25);
}

const toScreen = ({ clientX, clientY }: MouseEvent) =>
  new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);

/** The player's own units, by a click or a dragged box. */
export class Selection {
  units: Unit[] = [];

  constructor(kit: Kit, battle: Battle, camera: Camera, canvas: HTMLCanvasElement) {
    const box = document.querySelector<HTMLElement>('#box')!;
    const isOurs = (unit: Unit) => battle.soldiers.get(unit)?.team === 0 && unit.state !== 'death';
    const rayAt = (event: MouseEvent) => {
      const raycaster = new Raycaster();
      raycaster.setFromCamera(toScreen(event), camera);
      return raycaster.ray;
    };
    let start: MouseEvent | undefined;
    canvas.addEventListener('pointerdown', (event) => (start = event.button === 0 ? event : undefined));
    addEventListener('pointermove', ({ x, y }) => {
      if (!start) return;
      const [left, top] = [Math.min(x, start.x), Math.min(y, start.y)];
      box.style.inset = `${top}px ${innerWidth - (x + start.x - left)}px ${innerHeight - (y + start.y - top)}px ${left}px`;
      box.hidden = false;
    });
    addEventListener('pointerup', (event) => {
      if (!start) return;
      const isClick = Math.hypot(event.x - start.x, event.y - start.y) < 4;
      const found = isClick
        ? [kit.pick(rayAt(event), isOurs) ?? []].flat()
        : kit.pickRect(toScreen(start), toScreen(event));
      this.#select(found.filter(isOurs));
      start = undefined;
      box.hidden = true;
    });
    canvas.addEventListener('contextmenu', (event) => {
      const point = rayAt(event).intersectPlane(new Plane(new Vector3(0, 1, 0)), new Vector3());
      const units = this.units.filter(isOurs);
      const middle = units.reduce((sum, unit) => sum.addScaledVector(unit.position, 1 / units.length), new Vector3());
      for (const unit of point ? units : [])
        battle.soldiers.get(unit)!.goal = unit.position.clone().sub(middle).add(point!);
    });
  }

  #select(units: Unit[]): void {
    for (const unit of this.units) unit.setMaterial(null);
    for (const unit of units) unit.setMaterial(glow);
    this.units = units;
  }
}
