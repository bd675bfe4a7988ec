import { type Box3, Matrix4, Object3D, Quaternion, Vector3 } from 'three';

import type { Anchor, Body } from './body.ts';
import { Effect } from './effect.ts';
import type { Triple } from './formats.ts';
import type { SpritePlayer } from './sprite-player.ts';

/** The contract's fallbacks as shares of the bounds, for a unit that has no sidecar to give them. */
const usualShares = new Map<string, Triple>([
  ['muzzle', [0.5, 0.6, 1]],
  ['weapon_tip', [0.15, 0.6, 1]],
  ['hand_r', [0.15, 0.5, 0.7]],
  ['torso', [0.5, 0.65, 0.5]],
]);

const usualSharesOf = (name: string): Triple => usualShares.get(name) ?? [0.5, 0.5, 0.5];

const [matrix, unused, turn] = [new Matrix4(), new Vector3(), new Quaternion()];

/** A child of a unit that follows one of its sockets, so that what hangs on it outlives any model and has no scale of one. */
export class Socket extends Object3D {
  #anchor: Anchor;

  constructor(name: string) {
    super();
    this.name = name;
    this.#anchor = usualSharesOf(name);
  }

  get effects(): Effect[] {
    return this.children.filter((child) => child instanceof Effect);
  }

  bind(anchor: Anchor | undefined): void {
    this.#anchor = anchor ?? usualSharesOf(this.name);
  }

  /** The model must be posed. `motion` is its sibling that holds the model, in whose frame `bounds` are. */
  follow(motion: Object3D, bounds: Box3, body?: Body, spritePlayer?: SpritePlayer): void {
    if (spritePlayer?.findGrip(this.name, this.position)) {
      this.quaternion.identity();
      return;
    }
    const anchor = this.#anchor;
    if (Array.isArray(anchor)) {
      bounds.getSize(this.position).multiply(unused.fromArray(anchor)).add(bounds.min).applyMatrix4(motion.matrix);
      this.quaternion.copy(motion.quaternion);
      return;
    }
    if (!body) return;
    body.matrixOf(anchor.node, matrix).premultiply(body.matrix).premultiply(motion.matrix);
    matrix.decompose(this.position, this.quaternion, unused);
    if (anchor.offset) this.position.copy(anchor.offset).applyMatrix4(matrix);
    this.quaternion.multiply(turn.copy(anchor.restTurn).invert());
  }
}
