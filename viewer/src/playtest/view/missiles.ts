// What is in flight. The simulation says when each lands; the sockets say where it is seen to start and to end.
import {
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  Group,
  IcosahedronGeometry,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import type { Missile } from '../sim/state.ts';
import { spellColors } from './measures.ts';
import type { Sparks } from './sparks.ts';
import { isGun, type Trooper } from './trooper.ts';

interface Flight {
  mesh: Mesh;
  start: Vector3;
  /** In steps: when it was first drawn, which is at its socket however slow the frames are. */
  seenAt: number;
  /** The height of its arc, as a share of its length. */
  loft: number;
}

export class Missiles extends Group {
  readonly #flights = new Map<number, Flight>();
  /** Each points along +Z. */
  readonly #shapes = {
    arrow: mergeGeometries([
      new CylinderGeometry(0.45, 0.45, 13, 4),
      new ConeGeometry(1.3, 4, 4).translate(0, 8, 0),
    ]).rotateX(Math.PI / 2),
    shell: new CapsuleGeometry(0.9, 7, 2, 5).rotateX(Math.PI / 2),
    orb: new IcosahedronGeometry(3.2, 1),
  };
  readonly #paints = new Map(
    Object.entries({ ...spellColors, arrow: 0xf3e6c4, shell: 0xffd15c }).map(([name, color]) => [
      name,
      new MeshBasicMaterial({ color, toneMapped: false }),
    ]),
  );

  /** `time` is in steps. The units must be posed. */
  show(missiles: Missile[], time: number, troopers: Trooper[], sparks?: Sparks): void {
    for (const [id, { mesh }] of this.#flights) {
      if (missiles.some((missile) => missile.id === id)) continue;
      mesh.removeFromParent();
      this.#flights.delete(id);
    }
    for (const missile of missiles) {
      const { mesh, start, seenAt, loft } =
        this.#flights.get(missile.id) ?? this.#launch(missile, time, troopers[missile.from]);
      const end = troopers[missile.target].unit.socketPosition('torso');
      const rise = 4 * loft * start.distanceTo(end);
      const at = (share: number) =>
        start
          .clone()
          .lerp(end, share)
          .add(new Vector3(0, rise * share * (1 - share), 0));
      const share = Math.min((time - seenAt) / Math.max(missile.landsAt - 1 - seenAt, 0.01), 1);
      mesh.position.copy(at(share));
      mesh.lookAt(at(share + 0.01));
      if (missile.spell) sparks?.burst(mesh.position, spellColors[missile.spell], 1, 3, 2);
    }
  }

  override dispose(): void {
    for (const part of [...Object.values(this.#shapes), ...this.#paints.values()]) part.dispose();
  }

  #launch({ id, spell }: Missile, time: number, { unit, kind }: Trooper): Flight {
    const shape = spell ? 'orb' : isGun(kind) ? 'shell' : 'arrow';
    const mesh = new Mesh(this.#shapes[shape], this.#paints.get(spell ?? shape));
    mesh.name = spell ?? shape;
    const isThrown = !spell && unit.sprite?.art.modes.get(unit.sprite.mode)?.launch !== undefined;
    const start = isThrown ? unit.sprite.launchPoint() : unit.socketPosition(spell ? 'hand_r' : 'muzzle');
    const flight = { mesh, start, seenAt: time, loft: shape === 'shell' ? 0 : 0.15 };
    this.#flights.set(id, flight);
    this.add(mesh);
    return flight;
  }
}
