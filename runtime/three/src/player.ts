import type { Object3D } from 'three';

import { type Channel, type Clip, type ClipSet, morphWeightsOf, slerp } from './clips.ts';
import type { State } from './formats.ts';
import type { Copy } from './lod.ts';

interface Playback {
  /** None holds `pose` as it is. */
  clip?: Clip;
  repeats: boolean;
  rate: number;
  time: number;
  pose: Float32Array;
}

function advance(playback: Playback, seconds: number): void {
  const duration = playback.clip?.entry.duration ?? 0;
  const time = playback.time + seconds * playback.rate;
  playback.time = playback.repeats && duration > 0 ? time % duration : Math.min(time, duration);
}

/** three.js works out Euler angles at each change of a quaternion, which is slow. This waits until they are used. */
function deferAngles(node: Object3D): void {
  const { rotation, quaternion } = node;
  let isStale = false;
  // The hook is private. If three.js renames it, the angles are merely worked out at once again.
  Object.assign(quaternion, { _onChangeCallback: () => (isStale = true) });
  const fresh = () => {
    if (isStale) rotation.setFromQuaternion(quaternion, undefined, false);
    isStale = false;
    return rotation;
  };
  // A getter on the node itself would slow every other use of it.
  const value = new Proxy(rotation, {
    get: (_, key): unknown => Reflect.get(fresh(), key),
    set: (_, key, to) => Reflect.set(fresh(), key, to),
  });
  Object.defineProperty(node, 'rotation', { value });
}

/** Plays the clip states on one copy. Keeping time is cheap and apart from posing, which a unit off screen can skip. */
export class Player {
  readonly #clips: ClipSet;
  readonly #copy: Copy;
  readonly #random: () => number;
  readonly #weights = new Map<Channel, number[][]>();
  #state: State | 'loop' = 'idle';
  #now: Playback;
  #before?: Playback;
  readonly #fade_s: number;
  #faded_s = 0;
  #isPosed = false;
  /** The still channels have been written since the last fade. */
  #isSettled = false;

  constructor(clips: ClipSet, copy: Copy, random: () => number, fade_s: number) {
    this.#fade_s = fade_s;
    this.#clips = clips;
    this.#copy = copy;
    this.#random = random;
    this.#now = { repeats: false, rate: 1, time: 0, pose: clips.rest };
    for (const channel of clips.channels) {
      if (channel.path === 'weights') this.#weights.set(channel, morphWeightsOf(copy, copy.nodes[channel.node]!));
      if (channel.path === 'rotation') deferAngles(copy.nodes[channel.node]!);
    }
  }

  get clip(): Clip | undefined {
    return this.#now.clip;
  }

  get time(): number {
    return this.#now.time;
  }

  has(state: State): boolean {
    return this.#clips.pools[state] !== undefined;
  }

  /** Without a clip for it, it idles, or for a run it walks; without that, it rests. */
  play(wanted: State, fades: boolean): void {
    const state = [wanted, wanted === 'run' ? 'walk' : wanted].find((one) => this.has(one)) ?? 'idle';
    if (state === 'idle' && this.#state === 'idle' && this.clip) return;
    this.#state = state;
    this.#start(this.#clips.pools[state] ?? [], fades);
  }

  /** Repeats one clip, or with `null` rests. Returns whether there is such a clip. */
  loop(name: string | null, nth: number): boolean {
    const clip = this.#clips.all.filter(({ entry }) => entry.name === name).at(nth);
    if (!clip && name !== null) return false;
    this.#state = 'loop';
    this.#start(clip ? [clip] : [], true);
    return true;
  }

  /** `pace` is the unit's speed in the model's own metres a second. */
  advance(seconds: number, pace: number): void {
    const now = this.#now;
    const entry = now.clip?.entry;
    if (entry?.speed) now.rate = pace > 0 ? pace / entry.speed : 1;
    if (this.#before || (entry && (now.repeats || now.time < entry.duration))) this.#isPosed = false;
    advance(now, seconds);
    if (this.#before) {
      advance(this.#before, seconds);
      this.#faded_s += seconds;
      if (this.#faded_s >= this.#fade_s) this.#before = undefined;
    }
    if (this.#state === 'idle' && entry && !now.repeats && now.time >= entry.duration)
      this.#start(
        this.#clips.pools.idle!.filter((clip) => clip !== now.clip),
        true,
      );
  }

  pose(): void {
    if (this.#isPosed) return;
    this.#isPosed = true;
    const pose = this.#blended();
    const channels = this.#isSettled ? (this.clip?.movingChannels ?? []) : this.#clips.channels;
    this.#isSettled = !this.#before;
    for (const channel of channels) {
      const { path, offset } = channel;
      const node = this.#copy.nodes[channel.node]!;
      if (path === 'rotation') node.quaternion.fromArray(pose, offset);
      else if (path === 'translation') node.position.fromArray(pose, offset);
      else if (path === 'scale') node.scale.fromArray(pose, offset);
      else
        for (const weights of this.#weights.get(channel)!) weights.forEach((_, i) => (weights[i] = pose[offset + i]));
    }
  }

  #start(pool: Clip[], fades: boolean): void {
    // A fade that is cut short goes on from where it had got to.
    const before = this.#before ? { repeats: false, rate: 1, time: 0, pose: this.#blended() } : this.#now;
    const clip = pool.at(pool.length > 1 ? Math.min(Math.floor(this.#random() * pool.length), pool.length - 1) : 0);
    const state = this.#state;
    const repeats =
      state === 'walk' ||
      state === 'run' ||
      state === 'gather' ||
      state === 'loop' ||
      (state === 'idle' && this.#clips.pools.idle?.length === 1);
    this.#now = { clip, repeats, rate: 1, time: 0, pose: (clip?.still ?? this.#clips.rest).slice() };
    this.#before = fades && this.#fade_s > 0 ? before : undefined;
    this.#faded_s = 0;
    this.#isPosed = this.#isSettled = false;
  }

  #blended(): Float32Array {
    const [now, before] = [this.#now, this.#before];
    now.clip?.sample(now.time, now.pose);
    if (!before) return now.pose;
    before.clip?.sample(before.time, before.pose);
    const share = this.#faded_s / this.#fade_s;
    const pose = before.pose.map((value, i) => value + share * (now.pose[i] - value));
    for (const { path, offset } of this.#clips.channels) {
      if (path === 'rotation') slerp(pose, offset, before.pose, offset, now.pose, offset, share);
    }
    return pose;
  }
}
