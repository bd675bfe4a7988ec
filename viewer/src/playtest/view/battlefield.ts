// The picture of a battle: the ground, the camera, and the troops of whichever build is the latest.
import { Color, Vector2 } from 'three';

import { Kit } from '../../../../runtime/three/src/index.ts';
import type { Shortcut } from '../../keys.ts';
import { outManifest } from '../../release.ts';
import type { Stage } from '../../stage.ts';
import type { Plan } from '../plan.ts';
import type { Moment } from '../playback.ts';
import type { Frame } from '../sim/battle.ts';
import { RtsCamera } from './camera.ts';
import { nightColor } from './measures.ts';
import { Terrain } from './terrain.ts';
import { Troops } from './troops.ts';

/** While paused, it draws for this long after a change, so that the camera arrives and better LODs are put on. */
const settling_s = 1;
/** A battle waits this long for models that do not come. */
const patience_ms = 5000;
const clickReach_px = 40;

interface Listener {
  /** Gets all that is wrong with the models on show. */
  warned(messages: string[]): void;
  selection: { get(): string; set(id: string): void };
}

export class Battlefield {
  /** Its units have yet to be seen, so the battle should not begin. */
  isMustering = true;
  readonly shortcuts: Shortcut[];
  readonly #stage: Stage;
  readonly #listener: Listener;
  readonly #camera: RtsCamera;
  readonly #terrain = new Terrain();
  readonly #warnings = new Set<string>();
  #kit?: Kit;
  #troops?: Troops;
  #battle?: { plan: Plan; frame: Frame };
  /** Only the latest counts. */
  #loads = 0;
  #unsettled_s = 0;

  constructor(stage: Stage, listener: Listener) {
    this.#stage = stage;
    this.#listener = listener;
    this.#camera = new RtsCamera(
      stage.canvas,
      () => this.#stir(),
      (x, y) => this.#pick(new Vector2(x, y)),
    );
    this.shortcuts = [
      ...this.#camera.shortcuts,
      { keys: ['F'], does: 'Follow a unit of this definition', run: () => this.#follow() },
    ];
    Object.assign(stage.canvas, { tabIndex: 0, ariaLabel: 'The battlefield' });
    stage.scene.add(this.#terrain).background = new Color(nightColor);
    void this.load();
  }

  /** Reads the manifest afresh. */
  async load(): Promise<void> {
    const load = ++this.#loads;
    this.#warnings.clear();
    this.#listener.warned([]);
    const onWarning = (message: string) => load === this.#loads && this.#warn(message.replace(/^Shipshape: /, ''));
    const kit = await Kit.load({
      manifest: outManifest,
      renderer: this.#stage.renderer,
      onWarning,
      imageUrl: () => undefined,
    });
    if (load !== this.#loads) return kit.dispose();
    const old = this.#kit;
    this.#kit = kit;
    this.#muster();
    old?.dispose();
  }

  jumpTo(plan: Plan, frame: Frame): void {
    const isChanged = JSON.stringify(plan.definitions) !== JSON.stringify(this.#battle?.plan.definitions);
    this.#battle = { plan, frame };
    // A kit says each thing once, so only a new one can tell which warnings still hold.
    if (isChanged && this.#warnings.size > 0) void this.load();
    else this.#muster();
  }

  /** Returns whether it wants another frame even if the battle stands still. */
  draw(begun: Frame[], moment: Moment | undefined, battle_s: number, real_s: number): boolean {
    const { renderer, scene, width, height } = this.#stage;
    this.#camera.advance(real_s, width / height);
    if (moment && this.#battle) {
      this.#battle.frame = moment.now;
      this.#terrain.show(moment.now.state.camps);
      this.#troops?.show(begun, moment, battle_s, this.#camera);
    }
    renderer.render(scene, this.#camera);
    return (this.#unsettled_s -= real_s) > 0;
  }

  dispose(): void {
    this.#loads++;
    for (const part of [this.#troops, this.#kit, this.#terrain]) part?.dispose();
  }

  #muster(): void {
    if (!this.#kit || !this.#battle) return;
    const { plan, frame } = this.#battle;
    // The new borrow their models before the old give them back, so nothing is fetched twice.
    const [old, troops] = [this.#troops, new Troops(this.#kit, plan, frame, (message) => this.#warn(message))];
    const followed = old?.troopers.find(({ unit }) => unit === this.#camera.followed)?.unit.name;
    old?.dispose();
    this.#stage.scene.add((this.#troops = troops));
    this.#camera.followed = troops.troopers.find(({ unit }) => unit.name === followed && unit.visible)?.unit;
    this.isMustering = frame.state.step === 0;
    const ready = Promise.all(troops.troopers.map(({ unit }) => unit.ready)).then(() => this.#stir());
    void Promise.race([ready, new Promise((resolve) => setTimeout(resolve, patience_ms))]).then(() => {
      if (troops === this.#troops) this.isMustering = false;
    });
    this.#stir();
  }

  #stir(): void {
    this.#unsettled_s = settling_s;
    this.#stage.invalidate();
  }

  #warn(message: string): void {
    this.#listener.warned([...this.#warnings.add(message)]);
  }

  #living() {
    return (this.#troops?.troopers ?? []).map(({ unit }) => unit).filter(({ state }) => state !== 'death');
  }

  /** Each press goes on to the next. */
  #follow(): void {
    const units = this.#living().filter(({ name }) => name === this.#listener.selection.get());
    const next = units.at((units.findIndex((unit) => unit === this.#camera.followed) + 1) % units.length);
    if (next) this.#camera.follow(next);
  }

  #pick(click: Vector2): void {
    const { width, height } = this.#stage;
    const distances = this.#living().map((unit) => {
      const { x, y } = unit.socketPosition('torso').project(this.#camera);
      return { id: unit.name, distance: click.distanceTo(new Vector2(((1 + x) * width) / 2, ((1 - y) * height) / 2)) };
    });
    const nearest = distances.sort((a, b) => a.distance - b.distance).at(0);
    if (nearest && nearest.distance < clickReach_px) this.#listener.selection.set(nearest.id);
  }
}
