// Small pictures written as text, one letter a pixel, and the sheet into which they are packed.

/** `x` and `y` are of the top left corner, with y down. A full stop is transparent. */
export interface Stamp {
  x: number;
  y: number;
  rows: string[];
}

export interface Cell {
  id: number;
  x: number;
  y: number;
  w: number;
  h: number;
}

export interface Tile {
  cell: number;
  x: number;
  y: number;
  flipX?: boolean;
  flipY?: boolean;
}

export type Pixel = [x: number, y: number];
type Painter = (x: number, y: number) => string;

export const clear = '.';
const sheetWidth = 128;

export const stamp = ([x, y]: Pixel, text: string): Stamp => ({ x, y, rows: text.trim().split(/\s+/) });
export const letterAt = ({ x, y, rows }: Stamp, atX: number, atY: number): string => rows[atY - y]?.[atX - x] ?? clear;
export const moved = ({ x, y, rows }: Stamp, [right, down]: Pixel): Stamp => ({ x: x + right, y: y + down, rows });

/** Whatever `painter` draws within 40 pixels of the origin, trimmed. It has no rows if that is nothing. */
export function paint(painter: Painter): Stamp {
  const span = (from: number, to: number): number[] => Array.from({ length: to - from + 1 }, (_, i) => from + i);
  const reach = span(-40, 40);
  const drawn = (x: number, y: number): boolean => painter(x, y) !== clear;
  const ys = reach.filter((y) => reach.some((x) => drawn(x, y)));
  const xs = reach.filter((x) => ys.some((y) => drawn(x, y)));
  if (xs.length === 0) return { x: 0, y: 0, rows: [] };
  const columns = span(xs[0], xs.at(-1)!);
  return { x: xs[0], y: ys[0], rows: span(ys[0], ys.at(-1)!).map((y) => columns.map((x) => painter(x, y)).join('')) };
}

export const mirrored = (art: Stamp): Stamp => paint((x, y) => letterAt(art, -1 - x, y));
export const upsideDown = (art: Stamp): Stamp => paint((x, y) => letterAt(art, x, -1 - y));
/** A quarter turn counter-clockwise. */
export const toppled = (art: Stamp): Stamp => paint((x, y) => letterAt(art, -1 - y, x));
export const aboveOrigin = (art: Stamp): Stamp => paint((x, y) => (y < 0 ? letterAt(art, x, y) : clear));

export function outlined(art: Stamp, ink: string): Stamp {
  const filled = (x: number, y: number): boolean => letterAt(art, x, y) !== clear;
  return paint((x, y) => {
    if (filled(x, y)) return letterAt(art, x, y);
    return filled(x - 1, y) || filled(x + 1, y) || filled(x, y - 1) || filled(x, y + 1) ? ink : clear;
  });
}

/** From back to front. */
export const stacked = (layers: Stamp[]): Stamp =>
  paint((x, y) => layers.map((art) => letterAt(art, x, y)).findLast((letter) => letter !== clear) ?? clear);

/** Holds each picture once, however it is flipped. Cells stand on shelves, a pixel apart. */
export class Sheet {
  readonly cells: Cell[] = [];
  readonly #pictures: Stamp[] = [];
  readonly #known = new Map<string, Omit<Tile, 'x' | 'y'>>();

  tile({ x, y, rows }: Stamp): Tile {
    if (!this.#known.has(rows.join())) this.#add(rows);
    return { ...this.#known.get(rows.join())!, x, y };
  }

  /** `palette` gives each letter's colour as 0xRRGGBB. */
  pixels(palette: Record<string, number>): { rgba: Buffer; width: number; height: number } {
    const height = this.#bottom() + 1;
    const rgba = Buffer.alloc(sheetWidth * height * 4);
    for (const { x, y, rows } of this.#pictures)
      rows.forEach((row, down) =>
        [...row].forEach((letter, right) => {
          if (letter === clear) return;
          if (!(letter in palette)) throw new Error(`the palette has no "${letter}"`);
          rgba.writeUInt32BE(palette[letter] * 256 + 255, ((y + down) * sheetWidth + x + right) * 4);
        }),
      );
    return { rgba, width: sheetWidth, height };
  }

  #bottom(): number {
    return Math.max(0, ...this.cells.map(({ y, h }) => y + h));
  }

  #add(rows: string[]): void {
    const [cell, w, h] = [this.cells.length, rows[0].length, rows.length];
    const last = this.cells.at(-1);
    const beside = last && last.x + last.w + w + 2 <= sheetWidth;
    const [x, y] = beside ? [last.x + last.w + 1, last.y] : [1, this.#bottom() + 1];
    this.cells.push({ id: cell, x, y, w, h });
    this.#pictures.push({ x, y, rows });
    const backwards = rows.map((row) => [...row].reverse().join(''));
    // The plainest way comes last, so that it wins when the picture is symmetric.
    this.#known.set(backwards.toReversed().join(), { cell, flipX: true, flipY: true });
    this.#known.set(rows.toReversed().join(), { cell, flipY: true });
    this.#known.set(backwards.join(), { cell, flipX: true });
    this.#known.set(rows.join(), { cell });
  }
}
