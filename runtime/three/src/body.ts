import { Box3, Group, type Object3D, Quaternion, Vector3 } from 'three';

import type { Asset, Essentials } from './asset.ts';
import type { Sidecar, Triple } from './formats.ts';
import { Machinery } from './machinery.ts';
import { Player } from './player.ts';
import { type Copy, disposeCopy, type Lod } from './lod.ts';

/** Where a socket is: on a node, or else at shares of the bounds. */
export type Anchor = { node: Object3D; restTurn: Quaternion } | Triple;

/** A unit keeps a better LOD until it is this much smaller than it need be, so that it does not flicker between two. */
const slack = 1.3;

/** A loaded model, turned and scaled to its unit. */
export class Body extends Group {
  readonly sidecar: Sidecar;
  readonly own: Copy;
  readonly player: Player;
  readonly machinery: Machinery;
  /** At rest, in the unit's frame. */
  readonly bounds: Box3;
  readonly #asset: Asset;
  readonly #rest: Copy;
  readonly #modelBounds: Box3;
  #lod: Lod;

  /** Without a `height` it keeps its own metres. */
  constructor(
    asset: Asset,
    { sidecar, clips, lightest }: Essentials,
    height: number | undefined,
    turn_rad: number,
    random: () => number,
    fade_s: number,
  ) {
    super();
    this.sidecar = sidecar;
    this.#asset = asset;
    this.#lod = lightest;
    this.#rest = lightest.original;
    this.#modelBounds = new Box3(new Vector3(...sidecar.bounds.min), new Vector3(...sidecar.bounds.max));
    const size = this.#modelBounds.getSize(new Vector3());
    if (height !== undefined) this.scale.setScalar(height / (size.y || size.length() || 1));
    this.rotation.y = -turn_rad;
    this.updateMatrix();
    this.bounds = this.#modelBounds.clone().applyMatrix4(this.matrix);
    this.own = lightest.copy();
    this.add(this.own.root);
    this.player = new Player(clips, this.own, random, fade_s);
    this.machinery = new Machinery(
      sidecar,
      this.own,
      this.#rest,
      new Vector3(Math.sin(turn_rad), 0, Math.cos(turn_rad)),
    );
  }

  get tier(): number {
    return this.#lod.tier;
  }

  /** Shows the lightest LOD that is of `tier` or better, as soon as there is one. */
  fit(tier: number): void {
    const lod = this.#asset.lodFor(tier < this.tier ? Math.min(slack * tier, this.tier) : tier);
    if (lod === this.#lod) return;
    lod.dress(this.own, this.#lod);
    this.#lod = lod;
  }

  pose(): void {
    this.player.pose();
    this.machinery.pose();
  }

  anchorOf(socket: string): Anchor | undefined {
    const { sockets, markers = {} } = this.sidecar;
    const entry = Object.hasOwn(sockets, socket)
      ? sockets[socket]
      : Object.hasOwn(markers, socket)
        ? markers[socket]
        : undefined;
    if (!entry) return undefined;
    const node = this.own.nodes[entry.node ?? -1];
    if (node)
      return {
        node,
        restTurn: this.#rest.nodes[entry.node!]!.getWorldQuaternion(new Quaternion()).premultiply(this.quaternion),
      };
    // The sidecar's point is for a model that faces +Z, as this one does only once it is turned.
    const shares = this.#modelBounds.getParameter(new Vector3(...entry.origin), new Vector3());
    return shares.toArray().map((share) => (Number.isFinite(share) ? share : 0.5)) as Triple;
  }

  override dispose(): void {
    this.removeFromParent();
    disposeCopy(this.own);
  }
}
