import { Box3, MathUtils, Vector3 } from 'three';

import type { Sidecar } from './formats.ts';
import { Gun } from './gun.ts';
import { Joint, towards, type WorldOf, wrapped } from './joint.ts';
import type { Copy } from './copy.ts';

/** How a unit's parts move by themselves in one frame. */
export interface Drive {
  /** In the model's frame and metres. */
  travel: Vector3;
  rotor_deg_s: number;
  /** From 0 at rest to 1 at the top of a blow. */
  blow: number;
}

const turn_deg_s = 45;
const slide_m_s = 0.5;
const aim_deg_s = 90;

const up = new Vector3(0, 1, 0);

/** Toward the front, or failing that upward. A thing that hangs from its axle is a ram, and swings less. */
function swingOf(joint: Joint, bounds: Box3, front: Vector3): number {
  const reach = bounds.isEmpty() ? up : bounds.getCenter(new Vector3()).sub(joint.origin).normalize();
  const way = joint.axis.clone().cross(reach).dot(front.clone().addScaledVector(up, 0.6)) < 0 ? -1 : 1;
  const { range } = joint.entry;
  if (!range) return way * (reach.y < -0.7 ? 25 : 60);
  return Math.abs(range[0]) === range[1] ? way * range[1] : -range[0] > range[1] ? range[0] : range[1];
}

/** The moving parts and guns of one unit. */
export class Machinery {
  readonly joints: Joint[];
  readonly guns = new Map<string, Gun>();
  /** Degrees at the top of a blow. */
  readonly #swings = new Map<Joint, number>();

  /** `front` is the way that the model faces, in its own frame. */
  constructor({ parts, mounts = {} }: Sidecar, rest: Copy, front: Vector3, worldOf: WorldOf) {
    this.joints = parts.flatMap((part) => {
      const node = rest.nodes[part.node];
      return node ? [new Joint(part, node, worldOf)] : [];
    });
    const jointAt = (node?: number) => this.joints.find(({ entry }) => entry.node === node);
    for (const [name, { traverse, elevate, muzzle, limits }] of Object.entries(mounts))
      this.guns.set(name, new Gun(jointAt(traverse), jointAt(elevate), rest.nodes[muzzle]!, limits));
    const laid = [...this.guns.values()].flatMap((gun) => gun.joints);
    for (const joint of laid) joint.isDriven = true;
    for (const joint of this.joints) {
      if (joint.entry.kind !== 'hinge' || joint.entry.states || joint.isDriven) continue;
      this.#swings.set(joint, swingOf(joint, new Box3().setFromObject(rest.nodes[joint.entry.node]!), front));
    }
  }

  named(part: string): Joint[] {
    return this.joints.filter(({ entry }) => entry.name === part);
  }

  /** A gun that it belongs to lets go of its target. */
  send(joint: Joint, value: number, isAtOnce: boolean): void {
    for (const gun of this.guns.values()) {
      if (gun.joints.includes(joint)) gun.target = undefined;
    }
    joint.isDriven = true;
    joint.goal = isAtOnce
      ? undefined
      : joint.entry.kind === 'spin' && !joint.entry.range
        ? wrapped(value)
        : joint.within(value);
    if (isAtOnce) joint.value = value;
  }

  advance(seconds: number, { travel, rotor_deg_s, blow }: Drive): void {
    for (const joint of this.joints) {
      const { kind, rolls, radius } = joint.entry;
      if (joint.goal !== undefined) {
        joint.value = towards(joint.value, joint.goal, seconds * (kind === 'slide' ? slide_m_s : turn_deg_s));
        if (joint.value === joint.goal) joint.goal = undefined;
      }
      if (joint.isDriven) continue;
      const { axis } = joint;
      if (rolls) joint.value += MathUtils.radToDeg((axis.x * travel.z - axis.z * travel.x) / radius);
      else if (kind === 'spin') joint.value += rotor_deg_s * seconds;
      else if (this.#swings.has(joint)) joint.value = blow * this.#swings.get(joint)!;
    }
  }

  /** After the rest has been posed, since a gun is carried by that. */
  layGuns(seconds: number): void {
    for (const gun of this.guns.values()) gun.advance(aim_deg_s * seconds);
  }

  get isAiming(): boolean {
    return this.guns.size > 0 && [...this.guns.values()].some(({ target }) => target);
  }

  pose({ nodes }: Copy): void {
    for (const joint of this.joints) {
      const { position, quaternion } = nodes[joint.entry.node]!;
      if (joint.isStale) joint.applyTo(position, quaternion);
      joint.isStale = false;
    }
  }

  /** Whether any joint has moved since the last call. */
  takeChange(): boolean {
    let hasMoved = false;
    for (const joint of this.joints) {
      hasMoved ||= joint.isStale;
      joint.isStale = false;
    }
    return hasMoved;
  }

  /** The next `pose` writes every joint that is not at rest. */
  forgetPose(): void {
    for (const joint of this.joints) joint.isStale = joint.value !== 0;
  }
}
