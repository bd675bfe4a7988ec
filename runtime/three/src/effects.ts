import { BufferAttribute, CircleGeometry, type ColorRepresentation, MathUtils, PlaneGeometry, Vector3 } from 'three';

import { Billboard } from './billboard.ts';
import { Effect, type EffectHost } from './effect.ts';
import { Trail } from './trail.ts';

/** Bright in the middle, and nothing at its edge. With `points`, it is a star. */
function light(color: ColorRepresentation, points = 0): Billboard {
  const geometry = new CircleGeometry(1, points ? 2 * points : 20);
  const { position } = geometry.attributes;
  for (let i = 2; points && i < position.count; i += 2)
    position.setXY(i, 0.45 * position.getX(i), 0.45 * position.getY(i));
  const colors = new Float32Array(4 * position.count).map((_, i) => (i < 3 ? 2.5 : i === 3 || i % 4 < 3 ? 1 : 0));
  geometry.setAttribute('color', new BufferAttribute(colors, 4));
  const billboard = new Billboard(geometry, {
    color,
    vertexColors: true,
    transparent: true,
    depthWrite: false,
  });
  billboard.visible = false;
  return billboard;
}

/** Flashes at each blow. */
export class MuzzleFlash extends Effect {
  readonly #star: Billboard;

  constructor(color: ColorRepresentation = 0xffb347) {
    super();
    this.add((this.#star = light(color, 6)));
  }

  advance(_seconds: number, unit: EffectHost): void {
    const left = unit.state === 'attack' ? 1 - unit.stateTime / 0.14 : 0;
    this.#star.visible = left > 0;
    this.#star.scale.setScalar(0.3 * unit.height * (0.5 + 0.5 * Math.max(left, 0)));
  }
}

/** Trails from its socket, and half of the way to the right hand, while the unit attacks. */
export class SwingRibbon extends Effect {
  readonly #trail: Trail;

  constructor(color: ColorRepresentation = 0xffffff) {
    super();
    this.add((this.#trail = new Trail(color, 0.7, 0.22)));
  }

  advance(seconds: number, unit: EffectHost): void {
    const tip = unit.state === 'attack' ? this.getWorldPosition(new Vector3()) : undefined;
    this.#trail.advance(seconds, tip && [tip, unit.socketPosition('hand_r').lerp(tip, 0.5)]);
  }
}

/** Glows while the unit gathers or plays a special. */
export class CastingGlow extends Effect {
  readonly #ball: Billboard;
  #strength = 0;

  constructor(color: ColorRepresentation = 0x4aa8ff) {
    super();
    this.add((this.#ball = light(color)));
  }

  advance(seconds: number, unit: EffectHost): void {
    const isCasting = unit.state === 'gather' || unit.state.startsWith('special');
    this.#strength = MathUtils.clamp(this.#strength + (isCasting ? 5 : -5) * seconds, 0, 1);
    this.#ball.visible = this.#strength > 0;
    this.#ball.scale.setScalar(0.2 * unit.height * this.#strength * (1 + 0.15 * Math.sin(12 * unit.stateTime)));
  }
}

/** Stands over the unit's head, in front of all else, until the unit dies. */
export class HealthBar extends Effect {
  /** From 0 to 1. */
  value = 1;
  readonly #back: Billboard;
  readonly #fill: Billboard;
  #shown = 1;
  #raised = 0;

  constructor(color: ColorRepresentation = 0x58c45c) {
    super();
    const look = { transparent: true, depthTest: false, depthWrite: false };
    this.#back = new Billboard(new PlaneGeometry(1.06, 0.16), { ...look, color: 0x15171b });
    this.#fill = new Billboard(new PlaneGeometry(1, 0.1), { ...look, color });
    this.add(this.#back, this.#fill);
    this.children.forEach((bar, i) => (bar.renderOrder = 1000 + i));
  }

  advance(_seconds: number, unit: EffectHost): void {
    const socket = this.parent!;
    this.visible = unit.state !== 'death';
    this.scale.setScalar(0.7 * unit.height);
    // A fallback is not foreshortened as a model is, so the bar goes up the screen from its feet.
    const top = unit.fallbackTop;
    if (top === undefined) this.position.set(0, 1.15 * unit.height - socket.position.y, 0);
    else this.position.copy(socket.position).negate();
    this.position.applyQuaternion(socket.quaternion.clone().invert());
    const raised = top === undefined ? 0 : (top + 0.15 * unit.height) / this.scale.y;
    if (raised !== this.#raised) for (const bar of [this.#back, this.#fill]) bar.raise(raised - this.#raised);
    this.#raised = raised;
    const value = MathUtils.clamp(this.value, 0, 1);
    if (value === this.#shown) return;
    this.#shown = value;
    // It shrinks toward its left end, which a billboard's own position could not follow.
    const { position } = this.#fill.geometry.attributes;
    for (const corner of [1, 3]) position.setX(corner, value - 0.5);
    position.needsUpdate = true;
  }
}
