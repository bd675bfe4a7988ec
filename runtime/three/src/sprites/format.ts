// A `.sprite.json`, as `schemas/sprite.schema.json` describes it.

/** Forward along the unit's facing, in pixel widths, and up, in pixel heights. */
export type Offset = [number, number];

export interface SpriteEvent {
  name: string;
  tick: number;
}

/** What a unit can be told to do. Other keys are the game's own. */
export interface SpriteMode {
  /** By default, that of the mode's name, if there is one. */
  animation?: string;
  /** The frame to hold. */
  prop?: string;
  /** `hand_r` by default. */
  grip?: string;
  /** Where a thrown prop starts. */
  launch?: Offset;
  /** The name of a factory in the layer's `rigs`. */
  rig?: string;
  [key: string]: unknown;
}

export interface FrameEntry {
  tiles: { cell: string | number; x: number; y: number; flipX?: boolean; flipY?: boolean }[];
  grips?: Record<string, { x: number; y: number; angle?: number; layer?: number }>;
}

export interface SequenceEntry {
  frames: string[];
  ticks: number[];
  loop?: boolean;
  motion?: Offset[];
  events?: SpriteEvent[];
}

export interface SpriteData {
  format: 'shipshape-sprite';
  version: 1;
  sheets: { image: string; teamMask?: string }[];
  teamBrightness?: number;
  filter?: 'nearest' | 'linear';
  pixel?: [number, number];
  baked?: { pixelsPerMetre: number; height: number; elevation: number };
  cells: { id: string | number; sheet?: number; x: number; y: number; w: number; h: number }[];
  frames: Record<string, FrameEntry>;
  sequences?: Record<string, SequenceEntry>;
  animations?: Record<string, { views: string[]; water?: string[]; speed?: number }>;
  idle: { views: string[]; water?: string[] };
  waterline?: number;
  modes?: Record<string, SpriteMode>;
}

export const ticksPerSecond = 60;
