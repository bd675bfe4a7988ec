// Reads a sprite as its schema describes it, with sharp for the sheets, and draws its frames.
import assert from 'node:assert/strict';
import { globSync } from 'node:fs';
import { dirname, join } from 'node:path';

import sharp from 'sharp';

import { assertStatus, shipshape } from '../program.ts';
import { readJson } from '../release.ts';
import { scratchFolder } from '../run-folder.ts';
import { assertMatchesItsSchema } from '../schemas.ts';
import { blank, type Box, decode, type Picture, pixelAt, union } from './picture.ts';

export interface Cell extends Box {
  id: string | number;
  sheet?: number;
}

export interface Tile {
  cell: string | number;
  x: number;
  y: number;
  flipX?: boolean;
  flipY?: boolean;
}

export interface Sequence {
  frames: string[];
  ticks: number[];
  loop?: boolean;
  events?: { name: string; tick: number }[];
}

export interface SpriteData {
  sheets: { image: string }[];
  filter?: string;
  baked?: { pixelsPerMetre: number; height: number; elevation: number };
  cells: Cell[];
  frames: Record<string, { tiles: Tile[]; grips?: Record<string, { x: number; y: number; angle?: number }> }>;
  sequences: Record<string, Sequence>;
  animations: Record<string, { views: string[]; speed?: number }>;
  idle: { views: string[] };
  modes?: Record<string, { animation?: string }>;
}

export interface Sprite extends SpriteData {
  folder: string;
  pictures: Picture[];
}

/** Also asserts that the file matches its schema. */
export async function readSprite(path: string): Promise<Sprite> {
  assertMatchesItsSchema(path);
  const data = readJson<SpriteData>(path);
  const folder = dirname(path);
  const pictures = await Promise.all(data.sheets.map(({ image }) => decode(sharp(join(folder, image)))));
  return { ...data, sequences: data.sequences ?? {}, animations: data.animations ?? {}, folder, pictures };
}

/** Bakes one model, or imports one export, into a new folder. */
export function makeSprite(source: string, ...flags: string[]): Promise<Sprite> {
  const folder = scratchFolder('sprite');
  assertStatus(shipshape('sprites', source, '-o', folder, ...flags), 0);
  const files = globSync('*.sprite.json', { cwd: folder });
  assert.equal(files.length, 1);
  return readSprite(join(folder, files[0]));
}

export const cellOf = ({ cells }: SpriteData, tile: Tile) => cells.find(({ id }) => `${id}` === `${tile.cell}`)!;

export const sequenceOf = (sprite: SpriteData, animation: string, view = 0) =>
  sprite.sequences[sprite.animations[animation].views[view]];

export const boundsOf = (sprite: SpriteData, frames = Object.keys(sprite.frames)): Box =>
  union(frames.flatMap((name) => sprite.frames[name].tiles).map((tile) => ({ ...cellOf(sprite, tile), ...tile })));

/** What lies in `window`, which is from the unit's origin. A tile's pixel replaces the one behind unless it is clear. */
export function drawFrame(sprite: Sprite, name: string, window: Box): Picture {
  const picture = blank(window.w, window.h);
  for (const tile of sprite.frames[name].tiles) {
    const { x, y, w, h, sheet = 0 } = cellOf(sprite, tile);
    for (let row = 0; row < h; row++)
      for (let column = 0; column < w; column++) {
        const [fromX, fromY] = [tile.flipX ? w - 1 - column : column, tile.flipY ? h - 1 - row : row];
        const from = pixelAt(sprite.pictures[sheet], x + fromX, y + fromY);
        if (from[3] > 0) pixelAt(picture, tile.x + column - window.x, tile.y + row - window.y).set(from);
      }
  }
  return picture;
}
