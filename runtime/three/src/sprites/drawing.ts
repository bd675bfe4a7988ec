// Lists of tiles, and what can be done to them. Lengths are multiples of the pixel scale, from the unit's origin, y down.

export type SheetImage = ImageBitmap | HTMLCanvasElement | OffscreenCanvas;

export interface Sheet {
  image: SheetImage;
  /** It is pixel art. */
  isNearest: boolean;
  team?: { mask: SheetImage; brightness: number };
}

export interface Box {
  x: number;
  y: number;
  w: number;
  h: number;
}

/** In the order of a canvas's transform. */
type Affine = [a: number, b: number, c: number, d: number, e: number, f: number];

/** An upright grid of pixels, each of which shows a point of a cell, or nothing if that is outside it. */
export interface Tile extends Box {
  sheet: Sheet;
  /** In the sheet's pixels. */
  cell: Box;
  columns: number;
  /** 0 if it has been cut off. */
  rows: number;
  /** From a column and a row to a point in the cell. */
  toCell: Affine;
}

export interface Grip {
  x: number;
  y: number;
  /** Clockwise. */
  angle_deg: number;
  /** How many tiles are behind a prop. */
  layer: number;
}

/** Sums of these are exact in a shader's floats too, so both renderers pick the same pixel of a turned cell. */
const exact = (value: number) => Math.round(value * 4096) / 4096;
const slack = 1e-6;

function turner(
  x: number,
  y: number,
  angle_deg: number,
): (point: { x: number; y: number }) => { x: number; y: number } {
  const [cos, sin] = [Math.cos((angle_deg * Math.PI) / 180), Math.sin((angle_deg * Math.PI) / 180)];
  return (point) => ({ x: x + cos * point.x - sin * point.y, y: y + sin * point.x + cos * point.y });
}

/** Pixel art is drawn afresh on its own grid, so that a turned sword has the same pixels as the hand that holds it. */
function placedTile(tile: Tile, x: number, y: number, angle_deg: number): Tile {
  const { isNearest } = tile.sheet;
  const [width, height] = [tile.w / tile.columns, tile.h / tile.rows];
  const corners = [0, 1, 2, 3]
    .map((i) => ({ x: tile.x + (i & 1) * tile.w, y: tile.y + (i >> 1) * tile.h }))
    .map(turner(x, y, angle_deg));
  const span = (values: number[]) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return isNearest ? [Math.floor(low + slack), Math.ceil(high - slack)] : [low, high];
  };
  const [left, right] = span(corners.map((corner) => corner.x / width));
  const [top, bottom] = span(corners.map((corner) => corner.y / height));

  const [a, b, c, d, e, f] = tile.toCell;
  const turnBack = turner(-tile.x, -tile.y, -angle_deg);
  const inCell = (column: number, row: number) => {
    const point = turnBack({ x: (left + column) * width - x, y: (top + row) * height - y });
    const [u, v] = [point.x / width, point.y / height];
    return [a * u + c * v + e, b * u + d * v + f];
  };
  const [origin, across, down] = [inCell(0, 0), inCell(1, 0), inCell(0, 1)];
  const toCell = [...[across, down].flatMap(([u, v]) => [u - origin[0], v - origin[1]]), ...origin].map(
    exact,
  ) as Affine;
  const [columns, rows] = [right - left, bottom - top];
  return { ...tile, x: left * width, y: top * height, w: columns * width, h: rows * height, columns, rows, toCell };
}

/** It never changes, so what is made from it in every frame is kept. */
export class Drawing {
  /** From back to front. */
  readonly tiles: readonly Tile[];
  readonly grips: ReadonlyMap<string, Grip>;
  /** These hold the origin too. */
  readonly left: number = 0;
  readonly top: number = 0;
  readonly right: number = 0;
  readonly bottom: number = 0;
  #mirrored?: Drawing;
  #lowered?: { by: number; cut: number; drawing: Drawing };
  #holding?: WeakMap<Drawing, Map<Grip, Drawing>>;

  constructor(tiles: readonly Tile[], grips: ReadonlyMap<string, Grip>) {
    this.tiles = tiles;
    this.grips = grips;
    for (const { x, y, w, h, rows } of tiles) {
      if (rows === 0) continue;
      this.left = Math.min(this.left, x);
      this.top = Math.min(this.top, y);
      this.right = Math.max(this.right, x + w);
      this.bottom = Math.max(this.bottom, y + h);
    }
  }

  /** From back to front, with the grips of `body`, which is one of them if it is drawn at all. */
  static joined(drawings: Drawing[], body: Drawing): Drawing {
    const behind = drawings.slice(0, Math.max(drawings.indexOf(body), 0)).flatMap(({ tiles }) => tiles).length;
    const tiles = drawings.flatMap(({ tiles }) => tiles);
    return body.#with(tiles, (grip) => ({ ...grip, layer: Math.min(grip.layer + behind, tiles.length) }));
  }

  /** About x = 0. */
  mirrored(): Drawing {
    return (this.#mirrored ??= this.#with(
      this.tiles.map((tile) => {
        const [a, b, c, d, e, f] = tile.toCell;
        return { ...tile, x: -tile.x - tile.w, toCell: [-a, -b, c, d, e + a * tile.columns, f + b * tile.columns] };
      }),
      (grip) => ({ ...grip, x: -grip.x, angle_deg: -grip.angle_deg }),
    ));
  }

  /** Turned clockwise about its origin, which is then put at `x`, `y`. Do this before it is lowered. */
  placed(x: number, y: number, angle_deg: number): Drawing {
    const turn = turner(x, y, angle_deg);
    return this.#with(
      this.tiles.map((tile) => placedTile(tile, x, y, angle_deg)),
      (grip) => ({ ...grip, ...turn(grip), angle_deg: grip.angle_deg + angle_deg }),
    );
  }

  /** Moved down, and with nothing left below y = `cut`. */
  lowered(by: number, cut: number): Drawing {
    if (this.#lowered?.by === by && this.#lowered.cut === cut) return this.#lowered.drawing;
    const tiles = this.tiles.map((tile) => {
      const [y, height] = [tile.y + by, tile.h / tile.rows];
      const rows = tile.rows && Math.min(Math.max(Math.floor((cut - y) / height + slack), 0), tile.rows);
      return { ...tile, y, rows, h: rows && rows * height };
    });
    return (this.#lowered = { by, cut, drawing: this.#with(tiles, (grip) => ({ ...grip, y: grip.y + by })) }).drawing;
  }

  /** With `prop` among its tiles, on one of its own grips. */
  holding(prop: Drawing, grip: Grip): Drawing {
    let byGrip = (this.#holding ??= new WeakMap()).get(prop);
    if (!byGrip) this.#holding.set(prop, (byGrip = new Map<Grip, Drawing>()));
    let drawing = byGrip.get(grip);
    if (!drawing) {
      const { tiles } = prop.placed(grip.x, grip.y, grip.angle_deg);
      byGrip.set(grip, (drawing = new Drawing(this.tiles.toSpliced(grip.layer, 0, ...tiles), this.grips)));
    }
    return drawing;
  }

  #with(tiles: Tile[], moved: (grip: Grip) => Grip): Drawing {
    return new Drawing(tiles, new Map([...this.grips].map(([name, grip]) => [name, moved(grip)])));
  }
}
