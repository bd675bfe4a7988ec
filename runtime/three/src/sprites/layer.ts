import type { SpriteArt } from './art.ts';
import { type RigFactory, SpriteUnit } from './unit.ts';

/** The clock, the scale and the rigs that sprite units share. */
export class SpriteLayer {
  /** In seconds. Set it before you render; every unit is drawn as of it. */
  time = 0;
  /** World units to a pixel, for the units that it spawns. */
  readonly pixelScale: number;
  /** By the name that a mode's `rig` gives. */
  readonly rigs = new Map<string, RigFactory>();
  readonly #units = new Set<SpriteUnit>();

  constructor({ pixelScale = 1 }: { pixelScale?: number } = {}) {
    this.pixelScale = pixelScale;
  }

  /** Add it to a scene, under any parent, and it is drawn. */
  spawn(art: SpriteArt): SpriteUnit {
    const unit: SpriteUnit = new SpriteUnit(art, this, () => this.#units.delete(unit));
    this.#units.add(unit);
    return unit;
  }

  /** Disposes every unit. The art is yours. */
  dispose(): void {
    for (const unit of this.#units) unit.dispose();
  }
}
