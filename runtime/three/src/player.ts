import { type Channel, type Clip, type ClipSet, slerp } from './clips.ts';
import type { State } from './formats.ts';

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

/** Plays the clip states. Keeping time is cheap and apart from posing, which a unit off screen can skip. */
export class Player {
  /** Its pose has changed since that was last taken. */
  isStale = true;
  readonly #clips: ClipSet;
  readonly #random: () => number;
  #state: State | 'loop' = 'idle';
  #now: Playback;
  #before?: Playback;
  readonly #fade_s: number;
  #faded_s = 0;
  /** The still channels have been written since the last fade. */
  #isSettled = false;

  constructor(clips: ClipSet, random: () => number, fade_s: number) {
    this.#fade_s = fade_s;
    this.#clips = clips;
    this.#random = random;
    this.#now = { repeats: false, rate: 1, time: 0, pose: clips.rest };
  }

  get clip(): Clip | undefined {
    return this.#now.clip;
  }

  get time(): number {
    return this.#now.time;
  }

  get isFading(): boolean {
    return this.#before !== undefined;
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
    if (this.#before || (entry && (now.repeats || now.time < entry.duration))) this.isStale = true;
    const beyond_s = entry ? now.time + seconds - entry.duration : 0;
    advance(now, seconds);
    if (this.#before) {
      advance(this.#before, seconds);
      this.#faded_s += seconds;
      if (this.#faded_s >= this.#fade_s) this.#before = undefined;
    }
    if (this.#state === 'idle' && entry && !now.repeats && now.time >= entry.duration) this.#idleOn(beyond_s);
  }

  /** Jumps within the clip that is playing. */
  seek(time: number): void {
    this.isStale ||= time !== this.#now.time;
    this.#now.time = time;
  }

  pose(puppet: { write(pose: Float32Array, channels: Channel[]): void }): void {
    if (!this.isStale) return;
    this.isStale = false;
    puppet.write(this.sample(), this.#isSettled ? (this.clip?.movingChannels ?? []) : this.#clips.channels);
    this.#isSettled = !this.#before;
  }

  /** The next `pose` writes every channel. */
  forgetPose(): void {
    this.isStale = true;
    this.#isSettled = false;
  }

  /** The present pose, until the next call. */
  sample(): Float32Array {
    const [now, before] = [this.#now, this.#before];
    now.clip?.sample(now.time, now.pose);
    if (!before) return now.pose;
    before.clip?.sample(before.time, before.pose);
    const share = this.#faded_s / this.#fade_s;
    const pose = this.#clips.blended;
    for (let i = 0; i < pose.length; i++) pose[i] = before.pose[i] + share * (now.pose[i] - before.pose[i]);
    for (const { path, offset } of this.#clips.channels) {
      if (path === 'rotation') slerp(pose, offset, before.pose, offset, now.pose, offset, share);
    }
    return pose;
  }

  /** Through as many idles as fit in that time, so that one long step ends where many short ones would. */
  #idleOn(seconds: number): void {
    let duration = 0;
    do {
      seconds -= duration;
      const last = this.clip;
      this.#start(
        this.#clips.pools.idle!.filter((clip) => clip !== last),
        seconds < this.#fade_s,
      );
      ({ duration } = this.clip!.entry);
    } while (duration > 0 && seconds >= duration);
    this.#now.time = Math.min(Math.max(seconds, 0), duration);
  }

  #start(pool: Clip[], fades: boolean): void {
    // A fade that is cut short goes on from where it had got to.
    const before = this.#before ? { repeats: false, rate: 1, time: 0, pose: this.sample().slice() } : this.#now;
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
    this.forgetPose();
  }
}
