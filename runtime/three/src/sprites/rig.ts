import type { SpriteArt } from './art.ts';
import type { SpriteMoment } from './pose.ts';

/** A frame, of the unit's own art unless another is given. */
export interface SpriteFrame {
  frame: string;
  art?: SpriteArt;
}

/** Placed in the unit's pixels and turned in degrees clockwise, before any mirroring. */
export interface RigPiece extends SpriteFrame {
  x?: number;
  y?: number;
  angle?: number;
}

/** Draws a mode that a row alone cannot describe. */
export interface Rig {
  /** From back to front; `'body'` is what the row would draw. It is called for each picture that the unit is in. */
  draw(moment: SpriteMoment): (RigPiece | 'body')[];
  /** Pixels by which it may reach beyond the art, for culling. */
  reach?: number;
  dispose?(): void;
}
