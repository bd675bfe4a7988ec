// Pictures as plain RGBA bytes, whose colours are not multiplied by their alpha.
import type { Sharp } from 'sharp';

export interface Picture {
  w: number;
  h: number;
  rgba: Uint8Array;
}

export interface Box {
  x: number;
  y: number;
  w: number;
  h: number;
}

export const blank = (w: number, h: number): Picture => ({ w, h, rgba: new Uint8Array(w * h * 4) });

export async function decode(image: Sharp): Promise<Picture> {
  const { data, info } = await image.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { w: info.width, h: info.height, rgba: new Uint8Array(data) };
}

/** A view that can be written to. Outside the picture it is clear, and what is written is lost. */
export const pixelAt = ({ w, h, rgba }: Picture, x: number, y: number) =>
  x < 0 || y < 0 || x >= w || y >= h ? new Uint8Array(4) : rgba.subarray((y * w + x) * 4, (y * w + x + 1) * 4);

export function crop(picture: Picture, { x, y, w, h }: Box): Picture {
  const part = blank(w, h);
  for (let row = 0; row < h; row++)
    for (let column = 0; column < w; column++) pixelAt(part, column, row).set(pixelAt(picture, x + column, y + row));
  return part;
}

export function union(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  return {
    x,
    y,
    w: Math.max(...boxes.map((box) => box.x + box.w)) - x,
    h: Math.max(...boxes.map((box) => box.y + box.h)) - y,
  };
}

export const grown = ({ x, y, w, h }: Box, by: number): Box => ({ x: x - by, y: y - by, w: w + 2 * by, h: h + 2 * by });

/** Round every pixel that is not quite clear. */
export function inkBox({ w, h, rgba }: Picture): Box {
  let [left, top, right, bottom] = [w, h, 0, 0];
  for (let i = 0; i < w * h; i++) {
    if (rgba[i * 4 + 3] === 0) continue;
    const [x, y] = [i % w, Math.floor(i / w)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), Math.max(bottom, y + 1)];
  }
  return { x: left, y: top, w: Math.max(right - left, 0), h: Math.max(bottom - top, 0) };
}

type Test = (rgba: Uint8Array, at: number) => boolean;

export const isSolid: Test = (rgba, at) => rgba[at + 3] >= 128;

/** Intersection over union of the pixels that pass `test`. Not a number if none does. */
export function overlap(a: Picture, b: Picture, test = isSolid): number {
  let [both, either] = [0, 0];
  for (let at = 0; at < a.rgba.length; at += 4) {
    const [inA, inB] = [test(a.rgba, at), test(b.rgba, at)];
    both += Number(inA && inB);
    either += Number(inA || inB);
  }
  return both / either;
}
