import {
  Box3,
  Color,
  type ColorRepresentation,
  Group,
  Matrix4,
  type Object3D,
  type Object3DEventMap,
  type Raycaster,
  Sphere,
  Vector3,
} from 'three';

import type { Asset } from './asset.ts';
import { Body } from './body.ts';
import { blowAt, ProceduralMotion, plainAction_s, plainBlow } from './procedural-motion.ts';
import type { Crowd } from './crowd/crowd.ts';
import type { Definition } from './definitions.ts';
import { messageOf } from './downloads.ts';
import { type EquipOptions, mount } from './equipment.ts';
import type { Fallback } from './fallback.ts';
import type { PackageFacts, PackagePart, Placement, State } from './formats.ts';
import type { Gun } from './gun.ts';
import { towards } from './joint.ts';
import { Debris } from './debris.ts';
import type { MaterialEdit } from './outfit.ts';
import type { Lease } from './shared.ts';
import { Socket } from './sockets.ts';
import { ticksPerSecond } from './sprites/format.ts';
import type { SpriteUnit } from './sprites/unit.ts';
import { SpritePlayer } from './sprite-player.ts';
import { FittedStrike, type StrikeOptions, usualHitShare } from './strike.ts';
import { noTeam } from './team.ts';
import type { View } from './view.ts';

/** What a unit has of its kit. */
export interface Provisions {
  definition: Definition;
  /** Undefined for the model's own, times `scale`. */
  height?: number;
  scale: number;
  crowd?: Crowd;
  asset?: Lease<Asset>;
  fade_s: number;
  detail: number;
  /** Spreads the posing of distant units over the frames. */
  serial: number;
  random: () => number;
  /** A sprite of the right size, if the manifest has one that can be had. It never rejects. */
  sprite: () => Promise<SpriteUnit | undefined> | undefined;
  fallback: (height: number) => Fallback;
  spawnPlaced: (asset: string) => Unit | undefined;
  spawnHeld: (key: string) => Unit;
  /** It is called when the unit takes a team's colour. */
  onTeam: () => void;
  warn: (message: string) => void;
  /** Frees what the kit keeps for it. */
  forget: () => void;
}

// For the kit alone, so they are not exported from the package.
export const advance = Symbol('advance');
export const sphereOf = Symbol('sphere');
export const distanceAlong = Symbol('distanceAlong');

export interface UnitEventMap extends Object3DEventMap {
  /** Another LOD is on show. */
  lodchange: { tier: number };
}

const distant_px = 32;
const distantFrames = 4;

const [here, travel, toLocal, toWorld] = [new Vector3(), new Vector3(), new Matrix4(), new Matrix4()];

/** For a unit that has no sidecar to give them. */
const plainBounds = (height: number) =>
  new Box3(new Vector3(-0.25, 0, -0.25).multiplyScalar(height), new Vector3(0.25, 1, 0.25).multiplyScalar(height));

/** One unit in the world. It faces +Z and stands on its origin; move and turn it as any object. */
export class Unit extends Group<UnitEventMap> {
  readonly definition: Readonly<Definition>;
  /** Resolves when its model, with all that is placed in it, or else its fallback, is there. It never rejects. */
  readonly ready: Promise<void>;
  /** World units a second, for the rate of its walk. Left undefined, it is measured from its motion. */
  speed?: number;
  /** Degrees a second. */
  rotorSpeed = 720;
  /** What a package or a scene has placed in it. */
  readonly placements: Unit[] = [];
  /** If it is one of those. */
  placement?: Placement;
  /** The unit that is equipped with it, if any. */
  holder?: Unit;
  /** Make it false to have a kit with `instancing` draw this one by itself. */
  instancing = true;
  /** Round it at rest, in the world, as of the last update. */
  readonly [sphereOf] = new Sphere();

  readonly #kit: Provisions;
  readonly #motion: ProceduralMotion;
  readonly #sockets = new Map<string, Socket>();
  readonly #equipment = new Map<string, { item: Unit; tipSocket?: string }>();
  /** What was asked of its parts before it had any. */
  readonly #orders = new Map<string, () => void>();
  readonly #sphere = new Sphere();
  readonly #lastPlace = new Vector3(NaN, 0, 0);
  #bounds: Box3;
  #body?: Body;
  #fallback?: Fallback;
  #spritePlayer?: SpritePlayer;
  #debris?: Debris;
  #teamColor: Color | null = null;
  #edit?: MaterialEdit;
  /** What its meshes were last told: 1 to cast shadows, and 2 to receive them. */
  #shadows = 0;
  #asked: State = 'idle';
  #state: State = 'idle';
  #stateTime = 0;
  #strike?: StrikeOptions;
  #measuredSpeed = 0;
  #rotorShare = 1;
  #sunk = 0;
  #sinkRate = 0;
  #frame: number;
  /** Its carriage may move, or has yet to come back to rest. In a crowd, most need no visit. */
  #isCarried = true;
  #isDisposed = false;

  constructor(provisions: Provisions) {
    super();
    this.#kit = provisions;
    this.definition = provisions.definition;
    this.name = provisions.definition.id;
    this.#frame = provisions.serial;
    this.add((this.#motion = new ProceduralMotion(provisions.definition, provisions.random)));
    this.#bounds = plainBounds(provisions.height ?? 1);
    this.#bounds.getBoundingSphere(this.#sphere);
    this.ready = this.#load();
  }

  /** At rest, in its own units. */
  get height(): number {
    return this.#kit.height ?? this.#bounds.max.y - this.#bounds.min.y;
  }

  /** The root of its glTF scene, once that has loaded. In a crowd, a unit has no nodes until this is read. */
  get model(): Object3D | undefined {
    return this.#body?.own.root;
  }

  /** Of the LOD on show. */
  get tier(): number | undefined {
    return this.#body?.tier;
  }

  /** What its team's areas, and those of all that it holds or places, are shown in; `null` leaves them as they were made. */
  get teamColor(): Readonly<Color> | null {
    return this.#teamColor;
  }

  set teamColor(color: ColorRepresentation | null | undefined) {
    this.#teamColor = color === null || color === undefined ? null : new Color(color);
    if (this.#teamColor) this.#kit.onTeam();
    if (this.#body) this.#body.team = this.#teamColor?.getHex() ?? noTeam;
    for (const follower of [this.sprite, ...this.#followers]) if (follower) follower.teamColor = this.#teamColor;
  }

  get isFallback(): boolean {
    return (this.#spritePlayer ?? this.#fallback) !== undefined;
  }

  /** What stands in for its model, if that is a baked or drawn sprite. */
  get sprite(): SpriteUnit | undefined {
    return this.#spritePlayer?.sprite;
  }

  /** How far up the screen its fallback reaches from its feet, in its own units; undefined for a model. */
  get fallbackTop(): number | undefined {
    return this.#spritePlayer?.top ?? (this.#fallback && this.height);
  }

  get state(): State {
    return this.#state;
  }

  /** Seconds since that state, or the last blow, began. */
  get stateTime(): number {
    return this.#stateTime;
  }

  /** The clip that is playing, by its name in the source, and the seconds into it. */
  get clip(): { name: string; time: number } | undefined {
    const player = this.#body?.player;
    return player?.clip && { name: player.clip.entry.name, time: player.time };
  }

  /** The fields, components, parts and placements of a package or a scene. */
  get package(): PackageFacts | undefined {
    return this.#body?.sidecar.package;
  }

  /**
   * Has `edit` change a copy of each material, of this LOD and of every later one; `null` takes that back. Units that
   * are given the same function share the results, and stay in one batch.
   */
  setMaterial(edit: MaterialEdit | null): void {
    this.#edit = edit ?? undefined;
    this.#body?.editMaterials(this.#edit);
  }

  /**
   * Puts an asset in a socket, in place of what was there; `null` empties it. A hand takes it by its grip, and the
   * unit's `weapon_tip` or `muzzle` moves to its far end. Returns the thing held, which is disposed with the unit.
   */
  equip(socket: string, asset: string, options?: EquipOptions): Unit;
  equip(socket: string, asset: string | null, options?: EquipOptions): Unit | undefined;
  equip(socket: string, asset: string | null, options: EquipOptions = {}): Unit | undefined {
    const item = asset === null ? undefined : this.#kit.spawnHeld(asset);
    this.#equipment.get(socket)?.item.dispose();
    if (!item) return undefined;
    const entry: { item: Unit; tipSocket?: string } = { item };
    this.#equipment.set(socket, entry);
    this.socket(socket).add(this.#lead(Object.assign(item, { holder: this, visible: false })));
    const takeUp = () => {
      if (!this.#body || !item.#body) return;
      const { matrix, tip } = mount(this.#body, socket, item.#body.sidecar, options);
      matrix.decompose(item.position, item.quaternion, item.scale);
      item.visible = !this.#debris;
      entry.tipSocket = tip?.socket;
      if (tip) (this.socket(tip.socket) as Socket).bind(tip.anchor);
    };
    return Object.assign(item, { ready: Promise.all([this.ready, item.ready]).then(takeUp) });
  }

  /** Says what it is doing. Only a change does anything, so this can be called in every frame. */
  setState(state: State): void {
    if (state === 'hop' && this.definition.canHop === false) return;
    const isChange = state !== this.#asked;
    this.#asked = state;
    if (state !== this.#state && (isChange || this.#stateTime >= this.#actionLength())) this.#begin(state);
  }

  /** Begins a new blow, even while it is attacking. With `options`, it is played faster or slower to land on time. */
  strike(options?: StrikeOptions): void {
    this.#begin('attack');
    if (options && options.windUp >= 0) this.#strike = { ...options };
  }

  /** Plays a special once, and holds its end until the next `setState`. */
  triggerSpecial(special: 1 | 2 | 3): void {
    this.#begin(`special_${special}`);
  }

  /**
   * Repeats a clip, or with `null` holds the rest pose, until its state next changes. `nth` tells clips of one name
   * apart. Returns whether it has that clip; before it is ready, false.
   */
  playClip(name: string | null, nth = 0): boolean {
    this.#strike = undefined;
    return this.#bodyFor('clip', () => this.playClip(name, nth))?.player.loop(name, nth) ?? false;
  }

  /** Lowers it through the ground. It comes back with the next state that is not death. */
  sink(seconds = 2): void {
    this.#sinkRate = 1 / Math.max(seconds, 1e-6);
  }

  /** An object that follows a socket or a marker, to add things to. An unknown name gives the unit's middle. */
  socket(name: string): Object3D {
    let socket = this.#sockets.get(name);
    if (!socket) {
      this.#sockets.set(name, (socket = new Socket(name)));
      socket.bind(this.#body?.anchorOf(name));
      this.add(socket);
    }
    this.#body?.pose();
    socket.follow(this.#motion, this.#bounds, this.#body, this.#spritePlayer);
    return socket;
  }

  /** In the world, as of the last update and wherever the unit has been put since. */
  socketPosition(name: string, target = new Vector3()): Vector3 {
    return this.socket(name).getWorldPosition(target);
  }

  /** The pivot of a moving part. */
  part(name: string): Object3D | undefined {
    this.#body?.pose();
    const joint = this.#body?.machinery.named(name).at(0);
    return joint && this.#body!.own.nodes[joint.entry.node];
  }

  /** Degrees from rest, or metres for a slide. */
  getJoint(part: string): number {
    return this.#body?.machinery.named(part).at(0)?.value ?? 0;
  }

  /** Puts a part there at once, or as near as its range allows. It then no longer spins or swings by itself. */
  setJoint(part: string, value: number): void {
    const machinery = this.#bodyFor(`joint ${part}`, () => this.setJoint(part, value))?.machinery;
    for (const joint of machinery?.named(part) ?? []) machinery!.send(joint, value, true);
  }

  /** Moves a part, or every part that has it, to a named state. Returns whether any has; before it is ready, false. */
  moveToState(state: string, part?: string): boolean {
    const machinery = this.#bodyFor(`state ${state} ${part}`, () => this.moveToState(state, part))?.machinery;
    const joints = (part === undefined ? machinery?.joints : machinery?.named(part)) ?? [];
    const moved = joints.filter(({ entry }) => Object.hasOwn(entry.states ?? {}, state));
    for (const joint of moved) machinery!.send(joint, joint.entry.states![state], false);
    return moved.length > 0;
  }

  /** Keeps a gun, or every gun, on a point in the world; `null` lets go. Returns whether any can reach it. */
  aimAt(point: Vector3 | null, mount?: string): boolean {
    const target = point?.clone();
    const body = this.#bodyFor(`aim ${mount}`, () => this.aimAt(target ?? null, mount));
    body?.pose();
    const reached = this.#guns(mount).map((gun) => {
      gun.target = target;
      for (const joint of gun.joints) joint.goal = undefined;
      return gun.advance(0);
    });
    return reached.includes(true);
  }

  isOnTarget(mount: string): boolean {
    return this.#guns(mount).some((gun) => gun.isOnTarget);
  }

  /** Whether a gun, as it points now, is within its limits and so would not hit its own vehicle. */
  isClearToFire(mount: string): boolean {
    return this.#guns(mount).some((gun) => gun.isClear);
  }

  /** A package's part, by its id or else its label. */
  packagePart(idOrName: string): (PackagePart & { object?: Object3D }) | undefined {
    const parts = this.package?.parts ?? [];
    const part = parts.find(({ id }) => id === idOrName) ?? parts.find(({ name }) => name === idOrName);
    return part && { ...part, object: this.#body?.own.nodes[part.node] };
  }

  /** Takes it out of the scene, and frees what no other unit uses. A rider is only set down. */
  override dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.removeFromParent();
    if (this.holder) this.holder.#letGo(this);
    if (this.#body) this.#kit.crowd?.bodies.delete(this.#body);
    for (const socket of this.#sockets.values()) {
      for (const effect of socket.effects) effect.dispose();
      socket.clear();
    }
    for (const part of [...this.#followers, this.#debris, this.#body, this.#fallback, this.sprite, this.#motion])
      part?.dispose();
    this.#body = this.#fallback = this.#spritePlayer = this.#debris = undefined;
    this.#kit.asset?.release();
    this.#kit.forget();
  }

  /** A renderer calls this first, so it is where the unit's settings reach its meshes. */
  override updateMatrixWorld(force?: boolean): void {
    this.#passOnSettings();
    super.updateMatrixWorld(force);
  }

  [distanceAlong](raycaster: Raycaster): number | undefined {
    const body = this.#body;
    const standIn = this.sprite ?? this.#fallback;
    if (!body?.visible) return standIn && raycaster.intersectObject(standIn, false).at(0)?.distance;
    body.pose();
    return body.distanceAlong(
      raycaster,
      toWorld.multiplyMatrices(this.matrixWorld, this.#motion.matrix).multiply(body.matrix),
    );
  }

  /** Its parent's world matrix must be up to date. */
  [advance](seconds: number, view: View): void {
    if (this.matrixAutoUpdate) this.updateMatrix();
    if (this.parent) this.matrixWorld.multiplyMatrices(this.parent.matrixWorld, this.matrix);
    else this.matrixWorld.copy(this.matrix);
    this.#passOnSettings();
    this.#stateTime += seconds;
    const state = this.#state;
    const body = this.#body;

    // Against its parent, so that a unit on a ship's deck does not walk with the ship.
    const isMoving = here.setFromMatrixPosition(this.matrix).distanceToSquared(this.#lastPlace) > 0;
    travel.subVectors(here, isMoving ? this.#lastPlace : here);
    this.#lastPlace.copy(here);
    // A game that steps less often than it draws moves its units in jerks.
    if (seconds > 0)
      this.#measuredSpeed +=
        (Math.sqrt(travel.x ** 2 + travel.z ** 2) / seconds - this.#measuredSpeed) * Math.min(6 * seconds, 1);
    if (this.#measuredSpeed < 1e-3 * this.height) this.#measuredSpeed = 0;

    if (body && state === 'death' && this.definition.deathStyle === 'shatter') this.#shatter(body, seconds);
    this.#sunk = Math.min(this.#sunk + this.#sinkRate * seconds, 1);
    if (this.#isCarried || this.#sunk > 0) {
      const clip = state === 'run' ? 'walk' : state;
      const isShown =
        this.#debris !== undefined || (body?.player.has(clip) ?? this.#spritePlayer?.secondsOf(clip) !== undefined);
      this.#motion.advance(
        seconds,
        { state, time_s: this.#plainTime, isShown, sunk: this.#sunk, isMoving: this.#measuredSpeed > 0 },
        this.#bounds,
      );
      this.#isCarried = this.#motion.movesIn(state);
      this.#spritePlayer?.follow(this.#motion, this.#sunk);
    }
    this.#spritePlayer?.keepPace(this.#pace);
    if (this.#strike && this.sprite) this.#retime(this.sprite, seconds);
    if (this.#fallback) this.#fallback.visible = this.#sunk < 1;

    const pixels = view.pixels(this[sphereOf].copy(this.#sphere).applyMatrix4(this.matrixWorld));
    const isPosed = pixels >= distant_px || (pixels > 0 && this.#frame % distantFrames === 0);
    // One that is off screen is due as soon as it is back.
    this.#frame = pixels > 0 ? this.#frame + 1 : 0;
    if (body) this.#animate(body, seconds, isPosed);
    if (isPosed && body && !this.#debris) this.#fit(body, pixels * this.#kit.detail);
    if (this.#sockets.size === 0) return;
    for (const socket of this.#sockets.values()) {
      if (isPosed) socket.follow(this.#motion, this.#bounds, this.#body, this.#spritePlayer);
      for (const effect of socket.effects) effect.advance(seconds, this);
    }
  }

  /** In its own units a second. */
  get #pace(): number {
    return (this.speed ?? this.#measuredSpeed) / this.scale.y;
  }

  /** Undefined unless a strike has asked for it. */
  get #fittedStrike(): FittedStrike | undefined {
    if (!this.#strike) return undefined;
    const player = this.#body?.player;
    const entry = player?.has('attack') ? player.clip?.entry : undefined;
    const timing = entry && { hit_s: entry.hit ?? usualHitShare * entry.duration, length_s: entry.duration };
    return new FittedStrike(this.#strike, timing ?? this.#spritePlayer?.attackTiming ?? plainBlow);
  }

  /** Into the motion that stands in for a clip. */
  get #plainTime(): number {
    return this.#strike ? new FittedStrike(this.#strike, plainBlow).timeAt(this.#stateTime) : this.#stateTime;
  }

  /** The units that take its team and its shadows. */
  get #followers(): Unit[] {
    return [...this.placements, ...[...this.#equipment.values()].map(({ item }) => item)];
  }

  #lead(follower: Unit): Unit {
    const { teamColor, castShadow, receiveShadow } = this;
    return Object.assign(follower, { teamColor, castShadow, receiveShadow });
  }

  #letGo(item: Unit): void {
    for (const [socket, { item: held, tipSocket }] of this.#equipment) {
      if (held !== item) continue;
      this.#equipment.delete(socket);
      if (tipSocket) this.#sockets.get(tipSocket)?.bind(this.#body?.anchorOf(tipSocket));
    }
  }

  /** Shadows only when they change, so that what the game has set on single meshes stays. */
  #passOnSettings(): void {
    const { castShadow, receiveShadow } = this;
    if (this.#body) this.#body.mayBatch = this.instancing;
    const shadows = (castShadow ? 1 : 0) + (receiveShadow ? 2 : 0);
    if (shadows === this.#shadows) return;
    this.#shadows = shadows;
    this.#body?.setShadows(castShadow, receiveShadow);
    this.#debris?.traverse((object) => Object.assign(object, { castShadow, receiveShadow }));
    for (const follower of this.#followers) Object.assign(follower, { castShadow, receiveShadow });
  }

  /** By its rate, since a jump would pass over its events. The next frame is taken to be as long as the last. */
  #retime(sprite: SpriteUnit, seconds: number): void {
    if (seconds === 0 || !this.#spritePlayer!.attackTiming) return;
    const due_s = this.#fittedStrike!.timeAt(this.#stateTime + seconds);
    sprite.rate = Math.max(due_s - sprite.tick / ticksPerSecond, 0) / seconds;
  }

  #fit(body: Body, tier: number): void {
    if (body.fit(tier)) this.dispatchEvent({ type: 'lodchange', tier: body.tier });
  }

  #showBody(isShown: boolean): void {
    if (!this.#body || this.#body.visible === isShown) return;
    this.#body.visible = isShown;
    for (const { item } of this.#equipment.values()) item.visible = isShown && item.#body !== undefined;
  }

  #animate(body: Body, seconds: number, isPosed: boolean): void {
    const { player, machinery } = body;
    player.advance(seconds, this.#pace / body.scale.y);
    if (this.#strike && player.has('attack')) player.seek(this.#fittedStrike!.timeAt(this.#stateTime));
    if (machinery.joints.length > 0) {
      this.#rotorShare = towards(this.#rotorShare, this.#state === 'death' ? 0 : 1, seconds / 2);
      if (travel.lengthSq() > 0)
        travel.applyMatrix4(toLocal.multiplyMatrices(this.matrix, body.matrix).setPosition(0, 0, 0).invert());
      const blow = this.#state === 'attack' ? blowAt(this.#plainTime) : 0;
      machinery.advance(seconds, { travel, rotor_deg_s: this.#rotorShare * this.rotorSpeed, blow });
    }
    if (machinery.isAiming) body.pose();
    if (machinery.guns.size > 0) machinery.layGuns(seconds);
    if (isPosed) body.pose();
  }

  #shatter(body: Body, seconds: number): void {
    if (!this.#debris) {
      // Nobody counts a chunk's triangles, and fewer are broken up sooner.
      this.#fit(body, 0);
      body.setBatched(false);
      body.pose();
      this.#motion.add((this.#debris = new Debris(body.own.drawn, this.#motion, this.height, this.#kit.random)));
      this.#showBody(false);
    }
    this.#debris.advance(
      seconds,
      this.definition.isFlying ? this.worldToLocal(this.getWorldPosition(here).setY(0)).y : 0,
    );
  }

  /** Of a blow or a special that the game has not asked for as a state. */
  #actionLength(): number {
    if (this.#strike) return this.#fittedStrike!.length_s;
    const player = this.#body?.player;
    return player?.has(this.#state)
      ? player.clip!.entry.duration
      : (this.#spritePlayer?.secondsOf(this.#state) ?? plainAction_s);
  }

  #begin(state: State): void {
    this.#state = state;
    this.#stateTime = 0;
    this.#strike = undefined;
    this.#isCarried = true;
    this.#orders.delete('clip');
    this.#body?.player.play(state, true);
    this.#spritePlayer?.play(state);
    this.#spritePlayer?.keepPace(this.#pace);
    if (state === 'death') return;
    this.#sunk = this.#sinkRate = 0;
    this.#debris?.dispose();
    this.#debris = undefined;
    this.#showBody(true);
  }

  #guns(mount?: string): Gun[] {
    return [...(this.#body?.machinery.guns ?? [])].flatMap(([name, gun]) => ((mount ?? name) === name ? [gun] : []));
  }

  /** Without one, `order` is kept for when it has loaded, in place of any earlier one under that key. */
  #bodyFor(key: string, order: () => void): Body | undefined {
    this.#orders.delete(key);
    if (!this.#body) this.#orders.set(key, order);
    return this.#body;
  }

  async #load(): Promise<void> {
    const { asset, definition } = this.#kit;
    const essentials = asset && (await asset.value.essentials);
    if (this.#isDisposed) return;
    try {
      if (essentials)
        this.#takeOn(new Body(asset.value, essentials, { ...this.#kit, turn_rad: definition.baseRotationY ?? 0 }));
    } catch (error) {
      this.#kit.warn(`its sidecar does not fit its model: ${messageOf(error)}`);
      this.#body?.dispose();
      this.#body = undefined;
    }
    const pending = this.#body ? undefined : this.#kit.sprite();
    const sprite = pending && (await pending);
    if (this.#isDisposed) return sprite?.dispose();
    if (sprite) this.#standBehind(sprite);
    else if (!this.#body) this.#motion.add((this.#fallback = this.#kit.fallback(this.height)));
    await Promise.all([this.#fallback?.ready, ...this.placements.map(({ ready }) => ready)]);
  }

  /** It joins in at the moment that its state has reached. */
  #standBehind(sprite: SpriteUnit): void {
    this.add(Object.assign(sprite, { teamColor: this.#teamColor }));
    this.#spritePlayer = new SpritePlayer(sprite, this.#kit.warn);
    this.#spritePlayer.play(this.#state);
    sprite.tick = this.#stateTime * ticksPerSecond;
    this.#isCarried = true;
    const { baked } = sprite.art.data;
    this.#bounds = plainBounds(
      baked ? (this.#kit.height ?? this.#kit.scale * baked.height) : this.#spritePlayer.top || this.height,
    );
    this.#bounds.getBoundingSphere(this.#sphere);
  }

  /** Likewise. */
  #takeOn(body: Body): void {
    this.#motion.add((this.#body = body));
    (this.#bounds = body.bounds).getBoundingSphere(this.#sphere);
    body.team = this.#teamColor?.getHex() ?? noTeam;
    body.setShadows(this.castShadow, this.receiveShadow);
    if (this.#edit) body.editMaterials(this.#edit);
    body.player.play(this.#state, false);
    body.player.advance(this.#stateTime, 0);
    for (const order of [...this.#orders.values()]) order();
    body.pose();
    for (const [name, socket] of this.#sockets) socket.bind(body.anchorOf(name));
    for (const placement of body.sidecar.package?.placements ?? []) {
      const unit = placement.hidden ? undefined : this.#kit.spawnPlaced(placement.asset);
      if (!unit) continue;
      unit.placement = placement;
      this.placements.push(this.#lead(unit));
      body.own.nodes[placement.node]!.add(unit);
    }
    this.#kit.crowd?.bodies.add(body);
  }
}
