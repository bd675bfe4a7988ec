import type { Kit, Unit } from 'shipshape-three';
import { type Scene, Vector3 } from 'three';

const teamColors = [0x2f6fe0, 0xd8362a];
const speed = 1.6;
const range = 1.8;

export interface Soldier {
  team: number;
  health: number;
  foe?: Unit;
  /** Where the player has sent it. */
  goal?: Vector3;
}

const way = new Vector3();

/** The game's own rules. The kit only shows them. */
export class Battle {
  readonly soldiers = new Map<Unit, Soldier>();

  constructor(kit: Kit, scene: Scene, count: number) {
    const kinds = [...kit.definitions.keys()];
    const files = Math.ceil(Math.sqrt(count));
    for (let i = 0; i < count; i++) {
      const [team, rank, file] = [i % 2, Math.floor(i / 2 / files), (i >> 1) % files];
      const side = team === 0 ? -1 : 1;
      const unit = kit.spawn(kinds[rank % kinds.length]);
      unit.teamColor = teamColors[team];
      unit.castShadow = unit.receiveShadow = true;
      unit.position.set(side * (8 + 3 * rank), 0, 3 * (file - files / 2));
      unit.rotation.y = (-side * Math.PI) / 2;
      scene.add(unit);
      this.soldiers.set(unit, { team, health: 3 + 6 * Math.random() });
    }
  }

  step(seconds: number): void {
    const all = [...this.soldiers.keys()];
    for (const [unit, soldier] of this.soldiers) {
      if (soldier.health <= 0) {
        this.#bury(unit);
        continue;
      }
      this.#consider(unit, soldier, all[Math.floor(Math.random() * all.length)]);
      const target = soldier.goal ?? soldier.foe?.position;
      if (!target) {
        unit.setState('idle');
        continue;
      }
      way.subVectors(target, unit.position);
      unit.rotation.y = Math.atan2(way.x, way.z);
      if (way.length() > range) {
        unit.setState('walk');
        unit.position.add(way.setLength(speed * seconds));
      } else if (soldier.goal) {
        soldier.goal = undefined;
      } else {
        if (unit.state !== 'attack' || unit.stateTime > 1.2) unit.strike();
        unit.setState('attack');
        this.soldiers.get(soldier.foe!)!.health -= seconds;
      }
    }
  }

  /** One look a frame soon finds a near foe, and costs the same in an army of any size. */
  #consider(unit: Unit, soldier: Soldier, other: Unit): void {
    const isFoe = (one?: Unit) => {
      const seen = one && this.soldiers.get(one);
      return seen !== undefined && seen.team !== soldier.team && seen.health > 0;
    };
    if (!isFoe(soldier.foe)) soldier.foe = undefined;
    const distanceTo = (one?: Unit) => one?.position.distanceToSquared(unit.position) ?? Infinity;
    if (isFoe(other) && distanceTo(other) < distanceTo(soldier.foe)) soldier.foe = other;
  }

  #bury(unit: Unit): void {
    unit.setState('death');
    if (unit.stateTime > 3) unit.sink(2);
    if (unit.stateTime < 5) return;
    unit.dispose();
    this.soldiers.delete(unit);
  }
}
