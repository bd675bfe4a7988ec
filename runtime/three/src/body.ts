import {
  Box3,
  Group,
  type Intersection,
  Matrix4,
  type Object3D,
  Quaternion,
  type Raycaster,
  Sphere,
  Vector3,
} from 'three';

import type { Asset, Essentials } from './asset.ts';
import type { Copy } from './copy.ts';
import { PaletteCursor } from './crowd/palettes.ts';
import type { Sidecar, Triple } from './formats.ts';
import type { Lod } from './lod.ts';
import { Machinery } from './machinery.ts';
import type { MaterialEdit, Outfit } from './outfit.ts';
import { Player } from './player.ts';
import { Puppet } from './puppet.ts';
import type { Lease } from './shared.ts';
import { noTeam } from './team.ts';

/** Where a socket is: on a node of the LOD at rest, perhaps at an offset in its frame, or else at shares of the bounds. */
export type Anchor = { node: Object3D; restTurn: Quaternion; offset?: Vector3 } | Triple;

export interface BodyOptions {
  /** Undefined for its own metres, times `scale`. */
  height?: number;
  scale: number;
  turn_rad: number;
  fade_s: number;
  random: () => number;
}

/** A unit keeps a better LOD until it is this much smaller than it need be, so that it does not flicker between two. */
const slack = 1.3;

/** A loaded model, turned and scaled to its unit. In a crowd it has no nodes until they are asked for. */
export class Body extends Group {
  readonly sidecar: Sidecar;
  readonly player: Player;
  readonly machinery: Machinery;
  /** At rest, in the unit's frame. */
  readonly bounds: Box3;
  /** In its own frame: what it is taken to stay within, in any pose. */
  readonly reach: Sphere;
  /** The game's say in whether it is drawn in a batch. */
  mayBatch = true;
  readonly #asset: Asset;
  readonly #essentials: Essentials;
  readonly #modelBounds: Box3;
  readonly #cursor?: PaletteCursor;
  readonly #team = { value: noTeam };
  #edit?: MaterialEdit;
  #outfit: Lease<Outfit>;
  #puppet?: Puppet;
  #isBatched: boolean;
  #isAltered = false;

  constructor(asset: Asset, essentials: Essentials, { height, scale, turn_rad, fade_s, random }: BodyOptions) {
    super();
    const { sidecar, clips, lightest, outfits, palettes } = (this.#essentials = essentials);
    this.sidecar = sidecar;
    this.#asset = asset;
    this.#modelBounds = new Box3(new Vector3(...sidecar.bounds.min), new Vector3(...sidecar.bounds.max));
    const size = this.#modelBounds.getSize(new Vector3());
    this.scale.setScalar(height === undefined ? scale : height / (size.y || size.length() || 1));
    this.rotation.y = -turn_rad;
    this.updateMatrix();
    this.matrixAutoUpdate = false;
    this.bounds = this.#modelBounds.clone().applyMatrix4(this.matrix);
    this.reach = this.#modelBounds.getBoundingSphere(new Sphere());
    this.reach.radius *= 2.5;
    this.player = new Player(clips, random, fade_s);
    const front = new Vector3(Math.sin(turn_rad), 0, Math.cos(turn_rad));
    this.machinery = new Machinery(sidecar, lightest.original, front, (rest) => {
      this.updateWorldMatrix(true, false);
      return this.matrixOf(rest, new Matrix4()).premultiply(this.matrixWorld);
    });
    this.#outfit = outfits.borrow(lightest);
    this.#cursor = palettes && new PaletteCursor(palettes);
    this.#isBatched = palettes !== undefined;
    if (!palettes) this.#makePuppet();
  }

  /** Its own nodes. */
  get own(): Copy {
    return (this.#puppet ?? this.#makePuppet()).copy;
  }

  get outfit(): Outfit {
    return this.#outfit.value;
  }

  /** For the shadow of a unit that is out of view. */
  get shadowOutfit(): Outfit {
    const { lightest, outfits } = this.#essentials;
    return this.#edit ? this.outfit : outfits.plain(lightest);
  }

  get tier(): number {
    return this.outfit.lod.tier;
  }

  get team(): number {
    return this.#team.value;
  }

  set team(hex: number) {
    const joinsOrLeaves = (hex === noTeam) !== (this.team === noTeam);
    this.#team.value = hex;
    if (joinsOrLeaves) this.#dress();
  }

  /** Shows the lightest LOD that is of `tier` or better, as soon as there is one. Returns whether that is a change. */
  fit(tier: number): boolean {
    const lod = this.#asset.lodFor(tier < this.tier ? Math.min(slack * tier, this.tier) : tier);
    if (lod === this.outfit.lod) return false;
    this.#wear(lod, this.#edit);
    return true;
  }

  editMaterials(edit: MaterialEdit | undefined): void {
    this.#wear(this.outfit.lod, edit);
  }

  setShadows(castShadow: boolean, receiveShadow: boolean): void {
    for (const object of [this, ...(this.#puppet?.copy.drawn ?? [])])
      Object.assign(object, { castShadow, receiveShadow });
  }

  pose(): void {
    const { player, machinery } = this;
    if (this.#puppet) {
      player.pose(this.#puppet);
      machinery.pose(this.#puppet.copy);
    } else if (machinery.takeChange() || player.isStale) {
      player.isStale = false;
      this.#cursor!.follow(player, machinery.joints);
    }
  }

  /** From an object of the LOD at rest to the model, as that was last posed. */
  matrixOf(rest: Object3D, target: Matrix4): Matrix4 {
    const { rig } = this.#essentials;
    if (!this.#puppet) return this.#cursor!.read(rig.slotOf(rest), target);
    target.identity();
    for (
      let node: Object3D | null = this.#puppet.copy.objects[rig.indexOf(rest)];
      node && node !== this;
      node = node.parent
    ) {
      node.updateMatrix();
      target.premultiply(node.matrix);
    }
    return target;
  }

  anchorOf(socket: string): Anchor | undefined {
    const { sockets, markers = {}, palms = {} } = this.sidecar;
    const entry = [sockets, markers, palms].find((table) => Object.hasOwn(table, socket))?.[socket];
    if (!entry) return undefined;
    const node = this.#essentials.lightest.original.nodes[entry.node ?? -1];
    if (node) return { node, restTurn: node.getWorldQuaternion(new Quaternion()).premultiply(this.quaternion) };
    // The sidecar's point is for a model that faces +Z, as this one does only once it is turned.
    const shares = this.#modelBounds.getParameter(new Vector3(...entry.origin), new Vector3());
    return shares.toArray().map((share) => (Number.isFinite(share) ? share : 0.5)) as Triple;
  }

  /** Just before a render. Returns whether a batch is to draw it; if not, it has meshes of its own to be drawn. */
  joinCrowd(): boolean {
    const first = this.#puppet?.copy.drawn.at(0);
    if (first) {
      this.#isAltered ||= this.#puppet!.isAltered;
      this.castShadow = first.castShadow;
      this.receiveShadow = first.receiveShadow;
    }
    const canBatch = this.outfit.palettes !== undefined && this.matrixWorld.determinantAffine() >= 0;
    this.setBatched(canBatch && this.mayBatch && !this.#isAltered);
    return this.#isBatched;
  }

  setBatched(isBatched: boolean): void {
    if (isBatched === this.#isBatched) return;
    this.#isBatched = isBatched;
    if (this.#puppet) this.#dress();
    else this.#makePuppet();
    this.#cursor?.release();
  }

  /** For a batch. */
  palette(): PaletteCursor {
    if (this.#puppet) this.#cursor!.followCopy(this.#puppet.copy);
    return this.#cursor!;
  }

  /** Meets the lightest LOD as it is posed. `toWorld` is its own world matrix. */
  distanceAlong(raycaster: Raycaster, toWorld: Matrix4): number | undefined {
    const { rig, hitMesh } = this.#essentials;
    const { player, machinery } = this;
    if (!hitMesh) return raycaster.intersectObjects(this.own.drawn, false).at(0)?.distance;
    return hitMesh.distanceAlong(raycaster, toWorld, (palette) => {
      if (this.#puppet) rig.writeCopy(this.#puppet.copy, palette, 0);
      else rig.writePose(player.sample(), machinery.joints, palette, 0);
    });
  }

  /** In a batch, it stands in for its meshes. */
  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    if (!this.#isBatched || !raycaster.ray.intersectsSphere(this.reach.clone().applyMatrix4(this.matrixWorld))) return;
    const distance = this.distanceAlong(raycaster, this.matrixWorld);
    if (distance !== undefined) hits.push({ distance, point: raycaster.ray.at(distance, new Vector3()), object: this });
  }

  override dispose(): void {
    this.removeFromParent();
    this.#puppet?.dispose();
    this.#cursor?.release();
    this.#outfit.release();
  }

  #wear(lod: Lod, edit: MaterialEdit | undefined): void {
    const before = this.#outfit;
    this.#outfit = this.#essentials.outfits.borrow(lod, edit);
    this.#edit = edit;
    this.#dress();
    before.release();
  }

  #dress(): void {
    this.#puppet?.dress(this.outfit, this.#isBatched || this.team === noTeam ? undefined : this.#team);
    this.#puppet?.hide(this.#isBatched, this.layers.mask);
  }

  #makePuppet(): Puppet {
    const { lightest, clips } = this.#essentials;
    const puppet = (this.#puppet = new Puppet(lightest, clips.channels));
    this.add(puppet.copy.root);
    this.#dress();
    this.setShadows(this.castShadow, this.receiveShadow);
    this.player.forgetPose();
    this.machinery.forgetPose();
    this.pose();
    puppet.copy.root.updateMatrixWorld(true);
    return puppet;
  }
}
