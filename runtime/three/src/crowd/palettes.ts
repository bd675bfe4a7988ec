// One asset's matrix palettes, in two float textures: its clips, baked once for all units, and the poses of those few
// units that no frame of a clip shows.
import { DataTexture, FloatType, MathUtils, type Matrix4, RGBAFormat } from 'three';

import type { Clip, ClipSet } from '../clips.ts';
import type { Joint } from '../joint.ts';
import type { Copy } from '../copy.ts';
import type { Player } from '../player.ts';
import { type Rig, slotFloats } from '../rig.ts';

export const textureWidth = 1024;
const rowFloats = 4 * textureWidth;
const framesPerSecond = 60;
/** 32 MB. A clip that does not fit is posed on the CPU. */
const mostBakedFloats = 2048 * rowFloats;
/** Between two frames, as a share of a matrix's scale or the model's size. */
const mostBlendError = 0.01;

class FloatTexture {
  data = new Float32Array(rowFloats);
  readonly uniform = { value: this.#make() };

  /** Keeps what it holds, up to that many. */
  fit(floats: number): void {
    const length = rowFloats * MathUtils.ceilPowerOfTwo(Math.max(Math.ceil(floats / rowFloats), 1));
    if (length <= this.data.length && 4 * length > this.data.length) return;
    const kept = this.data.subarray(0, length);
    this.data = new Float32Array(length);
    this.data.set(kept);
    this.uniform.value.dispose();
    this.uniform.value = this.#make();
  }

  #make(): DataTexture {
    const texture = new DataTexture(this.data, textureWidth, this.data.length / rowFloats, RGBAFormat, FloatType);
    texture.needsUpdate = true;
    return texture;
  }
}

interface BakedClip {
  at: number;
  /** For each gap between frames, whether blending them is true to the clip. It is not at a cut or in a fast spin. */
  blends: boolean[];
}

export class Palettes {
  readonly rig: Rig;
  readonly baked = new FloatTexture();
  readonly live = new FloatTexture();
  readonly #rest: Float32Array;
  readonly #size_m: number;
  readonly #clips = new Map<Clip | undefined, BakedClip>();
  #bakedFloats = 0;
  readonly #isTaken: boolean[] = [];
  #firstFree = 0;

  constructor(rig: Rig, { rest }: ClipSet, size_m: number) {
    this.rig = rig;
    this.#rest = rest;
    this.#size_m = size_m;
  }

  /** Without a clip, the rest pose. */
  bakedClip(clip: Clip | undefined): BakedClip {
    let baked = this.#clips.get(clip);
    if (!baked) this.#clips.set(clip, (baked = this.#bake(clip)));
    return baked;
  }

  /** The lowest free place in `live`, so that the texture shrinks again. */
  take(): number {
    while (this.#isTaken[this.#firstFree]) this.#firstFree++;
    this.#isTaken[this.#firstFree] = true;
    this.live.fit(this.#isTaken.length * this.rig.floats);
    return this.#firstFree;
  }

  free(place: number): void {
    this.#isTaken[place] = false;
    this.#firstFree = Math.min(this.#firstFree, place);
    while (this.#isTaken.at(-1) === false) this.#isTaken.pop();
  }

  dispose(): void {
    this.baked.uniform.value.dispose();
    this.live.uniform.value.dispose();
  }

  #bake(clip: Clip | undefined): BakedClip {
    const { floats } = this.rig;
    const duration = clip?.entry.duration ?? 0;
    const gaps = Math.max(Math.ceil(duration * framesPerSecond - 0.01), 1);
    const at = this.#bakedFloats;
    if (at + (gaps + 1) * floats > mostBakedFloats) return { at, blends: [false] };
    this.baked.fit((this.#bakedFloats += (gaps + 1) * floats));
    this.baked.uniform.value.needsUpdate = true;
    const { data } = this.baked;
    const pose = (clip?.still ?? this.#rest).slice();
    const write = (frame: number, palette: Float32Array, start: number) => {
      clip?.sample((duration * frame) / gaps, pose);
      this.rig.writePose(pose, [], palette, start);
    };
    for (let frame = 0; frame <= gaps; frame++) write(frame, data, at + frame * floats);
    const middle = new Float32Array(floats);
    const blends = Array.from({ length: gaps }, (_, gap) => {
      write(gap + 0.5, middle, 0);
      const from = at + gap * floats;
      return middle.every((value, i) => {
        const row = i - (i % 4);
        const size = i % 4 === 3 ? this.#size_m ** 2 : middle[row] ** 2 + middle[row + 1] ** 2 + middle[row + 2] ** 2;
        return ((data[from + i] + data[from + floats + i]) / 2 - value) ** 2 <= mostBlendError ** 2 * size;
      });
    });
    return { at, blends };
  }
}

/** Where one unit's palette is. */
export class PaletteCursor {
  /** Toward the next frame. */
  share = 0;
  readonly #palettes: Palettes;
  #at = 0;
  #livePlace?: number;

  constructor(palettes: Palettes) {
    this.#palettes = palettes;
  }

  /** Its first texel; counted down from -1 in the live texture. */
  get texel(): number {
    return this.#livePlace === undefined ? this.#at / 4 : -1 - this.#at / 4;
  }

  follow(player: Player, joints: readonly Joint[]): void {
    const palettes = this.#palettes;
    if (!player.isFading && joints.every(({ value }) => value === 0)) {
      const { at, blends } = palettes.bakedClip(player.clip);
      const frame = (player.time / (player.clip?.entry.duration || 1)) * blends.length;
      const gap = Math.min(Math.floor(frame), blends.length - 1);
      if (blends[gap]) {
        this.release();
        this.#at = at + gap * palettes.rig.floats;
        this.share = frame - gap;
        return;
      }
    }
    palettes.rig.writePose(player.sample(), joints, this.#goLive(), this.#at);
  }

  followCopy(copy: Copy): void {
    this.#palettes.rig.writeCopy(copy, this.#goLive(), this.#at);
  }

  read(slot: number, target: Matrix4): Matrix4 {
    const { baked, live, rig } = this.#palettes;
    const { data } = this.#livePlace === undefined ? baked : live;
    const [at, step] = [this.#at + slotFloats * slot, this.share > 0 ? rig.floats : 0];
    const { elements } = target.identity();
    for (let i = 0; i < slotFloats; i++)
      elements[4 * (i & 3) + (i >> 2)] = data[at + i] + this.share * (data[at + step + i] - data[at + i]);
    return target;
  }

  release(): void {
    if (this.#livePlace !== undefined) this.#palettes.free(this.#livePlace);
    this.#livePlace = undefined;
  }

  #goLive(): Float32Array {
    const { live, rig } = this.#palettes;
    this.#at = (this.#livePlace ??= this.#palettes.take()) * rig.floats;
    this.share = 0;
    live.uniform.value.needsUpdate = true;
    return live.data;
  }
}
