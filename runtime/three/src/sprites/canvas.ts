// Draws sprite units with no WebGL.
import type { Camera, Object3D } from 'three';

import { imageInTeamColor } from '../team.ts';
import type { Box, Sheet, Tile } from './drawing.ts';
import { boxOf, layOut, Projection } from './layout.ts';

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** For each sheet. A rig that turns a piece freely would otherwise add to them for ever. */
const mostStamps = 4096;

const pixelsOfSheets = new WeakMap<Sheet, ImageData>();
/** By what they show. */
const stampsOfSheets = new WeakMap<Sheet, Map<string, OffscreenCanvas>>();
const stampsOfTiles = new WeakMap<Tile, OffscreenCanvas>();

const teamSheets = new WeakMap<Sheet, Map<number, Sheet>>();
/** For each sheet. */
const mostTeams = 16;

function inTeamColor(tile: Tile, hex: number | undefined): Tile {
  const { image, isNearest, team } = tile.sheet;
  if (!team || hex === undefined) return tile;
  const sheets = teamSheets.get(tile.sheet) ?? new Map<number, Sheet>();
  const sheet = sheets.get(hex) ?? { image: imageInTeamColor(image, team.mask, team.brightness, hex), isNearest };
  if (!sheets.has(hex) && sheets.size >= mostTeams) sheets.clear();
  teamSheets.set(tile.sheet, sheets.set(hex, sheet));
  return { ...tile, sheet };
}

/** A canvas's filter reads beyond the part of an image that it is asked to draw, so that part is copied out. */
function copyOf({ image }: Sheet, { x, y, w, h }: Box): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(w, h).getContext('2d')!;
  context.drawImage(image, -x, -y);
  return context;
}

function pixelsOf(sheet: Sheet): ImageData {
  const { width: w, height: h } = sheet.image;
  const pixels = pixelsOfSheets.get(sheet) ?? copyOf(sheet, { x: 0, y: 0, w, h }).getImageData(0, 0, w, h);
  pixelsOfSheets.set(sheet, pixels);
  return pixels;
}

/** The tile's grid as the shader fills it: the pixel under each middle, and alpha cut out at a half. */
function drawStamp(
  { cell, columns, rows, toCell: [a, b, c, d, e, f] }: Tile,
  { data, width }: ImageData,
): OffscreenCanvas {
  const grid = new ImageData(columns, rows);
  for (let i = 0; i < columns * rows; i++) {
    const [u, v] = [(i % columns) + 0.5, Math.floor(i / columns) + 0.5];
    const [x, y] = [Math.floor(a * u + c * v + e), Math.floor(b * u + d * v + f)];
    const from = 4 * ((cell.y + y) * width + cell.x + x);
    if (x < 0 || y < 0 || x >= cell.w || y >= cell.h || data[from + 3] < 128) continue;
    grid.data.set([data[from], data[from + 1], data[from + 2], 255], 4 * i);
  }
  const stamp = new OffscreenCanvas(columns, rows);
  stamp.getContext('2d')!.putImageData(grid, 0, 0);
  return stamp;
}

/** The grid of a tile of pixel art, or the cell of any other. */
function stampOf(tile: Tile): OffscreenCanvas {
  let stamp = stampsOfTiles.get(tile);
  if (stamp) return stamp;
  const { sheet, cell, columns, rows, toCell } = tile;
  const stamps = stampsOfSheets.get(sheet) ?? new Map<string, OffscreenCanvas>();
  const key = [cell.x, cell.y, cell.w, cell.h, ...(sheet.isNearest ? [columns, rows, ...toCell] : [])].join();
  stamp = stamps.get(key) ?? (sheet.isNearest ? drawStamp(tile, pixelsOf(sheet)) : copyOf(sheet, cell).canvas);
  if (stamps.size >= mostStamps) stamps.clear();
  stampsOfSheets.set(sheet, stamps.set(key, stamp));
  stampsOfTiles.set(tile, stamp);
  return stamp;
}

function drawSmooth(context: Context, tile: Tile, box: Box): void {
  const { columns, rows, toCell } = tile;
  context.save();
  context.imageSmoothingEnabled = true;
  context.beginPath();
  context.rect(box.x, box.y, box.w, box.h);
  context.clip();
  const toPicture = new DOMMatrix([box.w / columns, 0, 0, box.h / rows, box.x, box.y]);
  context.setTransform(toPicture.multiply(new DOMMatrix(toCell).inverse()));
  context.drawImage(stampOf(tile), 0, 0);
  context.restore();
}

/** Draws the sprite units under `root` as `camera` sees them, over what the canvas already has. Meshes are left out. */
export function drawSprites(context: Context, root: Object3D, camera: Camera): void {
  root.updateWorldMatrix(true, true);
  camera.updateWorldMatrix(true, false);
  const box: Box = { x: 0, y: 0, w: 0, h: 0 };
  const figures = layOut(root, new Projection(camera, context.canvas.width, context.canvas.height));
  context.save();
  context.resetTransform();
  context.imageSmoothingEnabled = false;
  for (const figure of figures) {
    for (const plain of figure.pose.drawing.tiles) {
      if (!boxOf(plain, figure, box)) continue;
      const tile = inTeamColor(plain, figure.unit.teamColor?.getHex());
      if (tile.sheet.isNearest) context.drawImage(stampOf(tile), box.x, box.y, box.w, box.h);
      else drawSmooth(context, tile, box);
    }
  }
  context.restore();
}
