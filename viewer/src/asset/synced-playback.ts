import { type Camera, PerspectiveCamera } from 'three';

import type { State } from '../../../runtime/three/src/index.ts';
import type { Figure } from './figure.ts';

/** A state, as a game plays it; or one clip over and over, where `null` is the rest pose. */
export type Act = { state: State } | { clip: string | null; nth: number };

/** The source's, or the LOD's. */
export type Side = 0 | 1;

/** What a unit does without a clip, such as keeling over while its rotors run down, has ended by now. */
const settled_s = 2.5;

const nowhere = new PerspectiveCamera();

/** Keeps the two figures doing the same thing at the same moment. Whatever changes, both start again as new units. */
export class SyncedPlayback {
  readonly figures: [Figure?, Figure?] = [undefined, undefined];
  /** Degrees or metres, of the joints that have been taken in hand. */
  readonly joints = new Map<string, number>();
  act: Act = { state: 'idle' };
  isPlaying = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  /** For editing, all is at rest, whatever the act; `turning` lets the rotors go. */
  #hold?: 'still' | 'turning';
  #elapsed_s = 0;
  #chance = 0;
  #staging = 0;
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** For both kits, which then take the same clip from a pool. */
  readonly random = () => this.#chance;

  get present(): Figure[] {
    return this.figures.filter((figure) => figure !== undefined);
  }

  get lead(): Figure | undefined {
    return this.present.at(0);
  }

  get isMoving(): boolean {
    if (!this.isPlaying || this.#hold === 'still') return false;
    return this.#elapsed_s < settled_s || this.present.some(({ isLively }) => isLively);
  }

  place(side: Side, figure: Figure | undefined): void {
    this.figures[side]?.dispose();
    this.figures[side] = figure;
    this.restage();
  }

  perform(act: Act): void {
    this.act = act;
    this.isPlaying = true;
    this.#elapsed_s = 0;
    this.#chance = Math.random();
    this.restage();
  }

  hold(hold?: 'still' | 'turning'): void {
    this.#hold = hold;
    this.restage();
  }

  setJoint(name: string, value: number): void {
    this.joints.set(name, value);
    for (const { unit } of this.present) unit.setJoint(name, value);
  }

  releaseJoints(): void {
    this.joints.clear();
    this.restage();
  }

  advance(seconds: number, camera: Camera): void {
    const step_s = this.isMoving ? seconds : 0;
    this.#elapsed_s += step_s;
    for (const figure of this.present) figure.advance(step_s, camera);
  }

  restage(): void {
    const staging = ++this.#staging;
    const act = this.#hold ? { clip: null, nth: 0 } : this.act;
    const readiness = this.present.map((figure) => {
      const unit = figure.respawn();
      if ('state' in act) unit.setState(act.state);
      else unit.playClip(act.clip, act.nth);
      for (const [name, value] of this.#hold ? [] : this.joints) unit.setJoint(name, value);
      return unit.ready;
    });
    void Promise.all(readiness).then(() => {
      if (staging !== this.#staging) return;
      for (const figure of this.present) {
        // The first step tells a unit where it is travelling from.
        figure.advance(0, nowhere);
        if (this.#hold !== 'still') figure.advance(this.#elapsed_s, nowhere);
      }
      this.#changed();
    });
  }

  dispose(): void {
    this.#staging++;
    for (const figure of this.present) figure.dispose();
  }
}
