import {
  Color,
  type ColorRepresentation,
  type Intersection,
  Object3D,
  type Raycaster,
  type Scene,
  Vector3,
} from 'three';

import { spriteIndex, type SpriteArt } from './art.ts';
import type { Drawing } from './drawing.ts';
import { type SpriteEvent, type SpriteMode, ticksPerSecond } from './format.ts';
import { Hand } from './hand.ts';
import { offsetFrom, poseIn, reach } from './layout.ts';
import { hand, Painter } from './painter.ts';
import { pick } from './picking.ts';
import { type Pose, poseOf, sequencesOf, type SpriteMoment } from './pose.ts';
import type { Mode, SpriteIndex } from './sprite-index.ts';
import type { Rig, SpriteFrame } from './rig.ts';

/** For the kit alone: the pixels by which its position has been lifted off the ground. */
export const aloft = Symbol('aloft');

/** Sixty additions of a sixtieth may fall just short of a second. */
const slack = 1e-6;

/** Called each time that a unit begins the mode. */
export type RigFactory = (unit: SpriteUnit, row: Readonly<SpriteMode>) => Rig;

/** What a unit reads of its layer. */
export interface LayerState {
  readonly time: number;
  readonly pixelScale: number;
  readonly rigs: ReadonlyMap<string, RigFactory>;
}

/** A sprite in the world. It faces +Z and stands on its origin; move and turn it as any object. */
export class SpriteUnit extends Object3D {
  readonly isSpriteUnit = true;
  readonly art: SpriteArt;
  /** Its own units to a pixel; at first the layer's. */
  pixelScale: number;
  inWater = false;
  /** Degrees clockwise by which its drawing is turned about its origin, before any mirroring. */
  tilt = 0;
  /** From 0 to 1: how much of it has gone down through the ground. */
  sunk = 0;
  [aloft] = 0;
  [hand]: Hand | undefined = undefined;

  readonly #art: SpriteIndex;
  readonly #layer: LayerState;
  readonly #forget: () => void;
  #teamColor: Color | null = null;
  #modeName = 'idle';
  #mode?: Mode;
  #rig?: Rig;
  /** It was at `#ticksThen` at this time of the layer. */
  #then_s = 0;
  #ticksThen = 0;
  #rate = 1;
  /** The first tick whose events have not been taken. */
  #untaken = 0;
  #isSettled = true;
  #prop?: Drawing;
  #propReach = 0;
  #grip?: string;
  #painter?: Painter;
  #isDisposed = false;

  constructor(art: SpriteArt, layer: LayerState, forget: () => void) {
    super();
    this.art = art;
    this.pixelScale = layer.pixelScale;
    this.#art = art[spriteIndex];
    this.#layer = layer;
    this.#forget = forget;
    this.play('idle');
  }

  get mode(): string {
    return this.#modeName;
  }

  /** What the areas of its sheets' team masks are shown in; `null` leaves them as they were drawn. */
  get teamColor(): Readonly<Color> | null {
    return this.#teamColor;
  }

  set teamColor(color: ColorRepresentation | null | undefined) {
    this.#teamColor = color === null || color === undefined ? null : new Color(color);
  }

  /** Whole ticks since its mode began. Setting it passes over the events before that tick. */
  get tick(): number {
    const tick = Math.floor(this.#ticksAt(this.#layer.time) + slack);
    return this.#isSettled && tick > 0 && tick < Infinity ? tick : 0;
  }

  set tick(tick: number) {
    this.#then_s = this.#layer.time;
    this.#ticksThen = tick;
    this.#untaken = this.tick;
  }

  /** Of its animation against the layer's time: 1 as drawn, and 0 to pause. A change does not make it jump. */
  get rate(): number {
    return this.#rate;
  }

  set rate(rate: number) {
    if (rate === this.#rate) return;
    this.#ticksThen = this.#ticksAt(this.#layer.time);
    this.#then_s = this.#layer.time;
    this.#rate = rate;
  }

  /** Make it false while the unit spawns or falls: it shows its idle frame, and its mode begins when it settles. */
  get isSettled(): boolean {
    return this.#isSettled;
  }

  set isSettled(isSettled: boolean) {
    if (isSettled === this.#isSettled) return;
    this.#isSettled = isSettled;
    this.tick = 0;
  }

  /** Its mode does not loop, and has reached its end or has no animation. */
  get hasEnded(): boolean {
    const [{ loops, ticks }] = sequencesOf(this.#art, this.#mode, this.inWater);
    return this.#isSettled && !loops && (this.tick >= ticks || !this.#mode?.animation);
  }

  /** Begins a mode afresh. One that the art lacks shows the idle frame. Throws if its rig is not registered. */
  play(name: string): void {
    const mode = this.#art.modes.get(name);
    const rigName = mode?.row.rig;
    const factory = rigName === undefined ? undefined : this.#layer.rigs.get(rigName);
    if (rigName !== undefined && !factory) {
      throw new Error(
        `${this.art.name}: mode ${JSON.stringify(name)} needs the rig ${JSON.stringify(rigName)}; add its factory to the layer's rigs`,
      );
    }
    this.#dropRig();
    this.#modeName = name;
    this.#mode = mode;
    this.tick = 0;
    this.#rig = factory?.(this, mode!.row);
  }

  /** The events of its mode that the layer's time has reached since the last call, with their ticks since it began. */
  takeEvents(): SpriteEvent[] {
    const [{ events, loops, ticks }] = sequencesOf(this.#art, this.#mode, this.inWater);
    const [from, to] = [this.#untaken, this.tick];
    if (!this.#isSettled) return [];
    this.#untaken = Math.max(from, to + 1);
    const taken: SpriteEvent[] = [];
    const last = loops && events.length > 0 ? to : 0;
    for (let lap = loops ? from - (from % ticks) : 0; lap <= last; lap += ticks) {
      for (const { name, tick } of events)
        if (lap + tick >= from && lap + tick <= to) taken.push({ name, tick: lap + tick });
    }
    return taken;
  }

  /** Holds a frame or a mesh in place of its mode's prop, by default on its mode's grip. `null` lets go. */
  hold(prop: SpriteFrame | Object3D | null, grip?: string): void {
    const frame = prop instanceof Object3D ? null : prop;
    this.#prop = frame ? this.#drawingOf(frame, 'hold()') : undefined;
    this.#propReach = frame?.art?.[spriteIndex].reach ?? 0;
    this.#grip = grip;
    this[hand]?.removeFromParent().clear();
    this[hand] = prop instanceof Object3D ? new Hand(prop) : undefined;
    if (this[hand]) this.add(this[hand]);
  }

  /** Where its mode's thrown prop starts, in the world: from its position and facing alone. */
  launchPoint(target = new Vector3()): Vector3 {
    this.updateWorldMatrix(true, false);
    const [forward, up] = this.#mode?.row.launch ?? [0, 0];
    const [width, height] = this.#art.pixel;
    const size = this.pixelScale * target.setFromMatrixColumn(this.matrixWorld, 1).length();
    return offsetFrom(this.matrixWorld.elements, forward * width * size, up * height * size, target);
  }

  /** It is hit within the boxes of its tiles. The raycaster needs its `camera`. */
  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    const hit = pick(this, raycaster);
    if (hit) hits.push(hit);
  }

  /** A renderer calls this just before the scene's hook, so it is where a unit learns which scene it is in. */
  override updateMatrixWorld(force?: boolean): void {
    super.updateMatrixWorld(force);
    let root = this.parent;
    while (root?.parent) root = root.parent;
    if (root !== this.#painter?.scene && !this.#isDisposed) {
      this.#painter?.leave();
      this.#painter = (root as Partial<Scene> | null)?.isScene ? Painter.join(root as Scene) : undefined;
    }
    this.#painter?.keepHooked();
  }

  /** Takes it out of the scene. A mesh that it holds is only let go. */
  override dispose(): void {
    this.#isDisposed = true;
    this.removeFromParent();
    this.hold(null);
    this.#dropRig();
    this.#painter?.leave();
    this.#painter = undefined;
    this.#forget();
  }

  /** In pixels. The art's own reach is counted twice, for a prop of its own at arm's length. */
  get [reach](): number {
    return (
      2 * this.#art.reach + this.#propReach + (this.#rig?.reach ?? 0) + (this[hand]?.radius ?? 0) / this.pixelScale
    );
  }

  [poseIn](view: number): Pose {
    const { tick, inWater } = this;
    const mode = this.#isSettled ? this.#mode : undefined;
    return poseOf(this.#art, {
      tick,
      view,
      inWater,
      mode,
      prop: this[hand] ? undefined : (this.#prop ?? mode?.prop),
      grip: this.#grip ?? this.#mode?.grip ?? 'hand_r',
      arrange: mode && this.#rig && this.#arranger(this.#rig, { tick, view, inWater }),
      tilt_deg: this.tilt,
      sunk: this.sunk,
      aloft: this[aloft],
    });
  }

  #ticksAt(time_s: number): number {
    return this.#ticksThen + (time_s - this.#then_s) * ticksPerSecond * this.#rate;
  }

  #arranger(rig: Rig, moment: SpriteMoment): (body: Drawing) => Drawing[] {
    const pieces = rig.draw(moment);
    // It may have moved objects of its own, after three.js worked out their matrices.
    for (const child of this.children) child.updateMatrixWorld(true);
    const [width, height] = this.#art.pixel;
    return (body) =>
      pieces.map((piece) => {
        if (piece === 'body') return body;
        const { x = 0, y = 0, angle = 0 } = piece;
        return this.#drawingOf(piece, 'a rig').placed(x * width, y * height, angle);
      });
  }

  #drawingOf({ frame, art = this.art }: SpriteFrame, user: string): Drawing {
    return art[spriteIndex].frame(frame, `${art.name}: ${user}`);
  }

  #dropRig(): void {
    this.#rig?.dispose?.();
    this.#rig = undefined;
  }
}
