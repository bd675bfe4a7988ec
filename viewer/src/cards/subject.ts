// One sprite, made ready for its cards.
import { type SpriteArt, type SpriteData, SpriteLayer, type SpriteMode } from '../../../runtime/three/src/index.ts';
import { splashArt } from './splash.ts';

/** Of a mode and a rig of the viewer's own. No file is likely to use it. */
export const flyingProp = 'shipshape:flying-prop';

/** Of its idle frames, in multiples of the pixel scale. */
function measure({ idle, frames, cells, pixel = [1, 1] }: SpriteData): { top: number; side: number } {
  const byId = new Map(cells.map((cell) => [String(cell.id), cell]));
  let [top, side] = [1, 1];
  for (const { cell, x, y } of idle.views.flatMap((frame) => frames[frame].tiles)) {
    top = Math.max(top, -y * pixel[1]);
    side = Math.max(side, Math.max(-x, x + byId.get(String(cell))!.w) * pixel[0]);
  }
  return { top, side };
}

export class Subject {
  readonly art: SpriteArt;
  readonly modes: [string, SpriteMode][];
  readonly splash = splashArt();
  /** Its clock stands still. A card sets each unit's tick, and so can show any moment. */
  readonly layer = new SpriteLayer();
  /** How far it reaches up the screen and to either side, and the length by which a card is laid out. */
  readonly top: number;
  readonly side: number;
  readonly size: number;
  readonly elevation_rad: number;

  /** It disposes `art`. */
  constructor(art: SpriteArt) {
    this.art = art;
    this.modes = art.modes.size > 0 ? [...art.modes] : [['idle', {}]];
    ({ top: this.top, side: this.side } = measure(art.data));
    this.size = Math.max(this.top, 1.3 * this.side);
    this.elevation_rad = (Math.min(Math.max(art.data.baked?.elevation ?? 35, 15), 80) * Math.PI) / 180;
    for (const [, { rig }] of this.modes)
      if (rig !== undefined) this.layer.rigs.set(rig, () => ({ draw: () => ['body'] }));
    art.addMode(flyingProp, { rig: flyingProp });
  }

  dispose(): void {
    for (const part of [this.layer, this.art, this.splash]) part.dispose();
  }
}
