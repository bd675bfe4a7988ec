// Reads sprite data, with every name that it uses looked up and every number checked.
import { type Box, Drawing, type Grip, type Sheet, type SheetImage, type Tile } from './drawing.ts';
import type { FrameEntry, Offset, SequenceEntry, SpriteData, SpriteEvent, SpriteMode } from './format.ts';

export interface Step {
  drawing: Drawing;
  /** The tick at which the next takes over. */
  end: number;
  /** In multiples of the pixel scale. */
  forward: number;
  up: number;
}

export interface Sequence {
  steps: Step[];
  ticks: number;
  loops: boolean;
  /** In order of time. */
  events: SpriteEvent[];
  /** The tick at which a thrown prop leaves the hand; Infinity if there is none. */
  release: number;
}

/** Each list has one, two or eight views. */
export interface Animation {
  views: Sequence[];
  water?: Sequence[];
  speed?: number;
}

export interface Mode {
  row: Readonly<SpriteMode>;
  animation?: Animation;
  prop?: Drawing;
  grip: string;
}

const quoted = (value: unknown) => JSON.stringify(value) ?? 'missing';
const isObject = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isPair = (value: unknown) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);
const isPositive = (value: number) => Number.isFinite(value) && value > 0;
const isCount = (value: number) => Number.isInteger(value) && value >= 0;

function need(isMet: boolean, what: string, value: unknown, wanted: string): void {
  if (!isMet) throw new Error(`${what} is ${quoted(value).slice(0, 80)}; make it ${wanted}`);
}

function objectsIn<T>(list: T[], what: string): T[] {
  need(Array.isArray(list) && list.every(isObject), what, list, 'a list of objects');
  return list;
}

function byName<T, U>(table: Record<string, T>, what: string, read: (entry: T, name: string) => U): Map<string, U> {
  need(
    isObject(table) && Object.values(table).every(isObject),
    what,
    table,
    'an object that has an object for each name',
  );
  return new Map(Object.entries(table).map(([name, entry]) => [name, read(entry, name)]));
}

function lookUp<T>(table: Map<string, T>, kind: string, name: string, user: string): T {
  const found = table.get(name);
  if (found === undefined)
    throw new Error(
      `${user} uses the ${kind} ${quoted(name)}, and there is none; correct the name, or add it to "${kind}s"`,
    );
  return found;
}

/** Enough of a check to fetch its sheets. */
export function toSpriteData(json: unknown): SpriteData {
  const data = json as SpriteData | null;
  if (data?.format !== 'shipshape-sprite') throw new Error('it is not a shipshape-sprite file; check the URL');
  if (data.version !== 1) throw new Error(`it is of format version ${quoted(data.version)}; update shipshape-three`);
  for (const { image } of objectsIn(data.sheets, '"sheets"'))
    need(typeof image === 'string', 'the image of a sheet', image, 'a path');
  return data;
}

/** All that one sprite can show. */
export class SpriteIndex {
  readonly sheets: Sheet[];
  /** The width and height of a pixel. */
  readonly pixel: [number, number];
  /** How far it is lowered in water for want of water frames. */
  readonly draught?: number;
  readonly isBaked: boolean;
  readonly frames: Map<string, Drawing>;
  readonly idle: Animation;
  readonly modes = new Map<string, Mode>();
  /** No tile is ever further than this from the unit's position. */
  readonly reach: number;
  readonly #animations: Map<string, Animation>;

  /** Throws an error that gives the cause and a remedy. */
  constructor(data: SpriteData, images: SheetImage[], teamMasks: SheetImage[]) {
    const { sheets, filter = 'nearest', pixel = [1, 1], waterline, baked, teamBrightness = 1 } = toSpriteData(data);
    need(
      images.length === sheets.length,
      'the number of images',
      images.length,
      `${sheets.length}, one for each sheet`,
    );
    need(filter === 'nearest' || filter === 'linear', '"filter"', filter, '"nearest" or "linear"');
    need(isPair(pixel) && pixel.every(isPositive), '"pixel"', pixel, 'a width and a height above 0');
    need(waterline === undefined || isCount(-waterline), '"waterline"', waterline, 'a whole number, 0 or less');
    if (baked !== undefined) {
      const isSound = isObject(baked) && [baked.pixelsPerMetre, baked.height].every(isPositive);
      need(isSound && Number.isFinite(baked.elevation), '"baked"', baked, 'again with shipshape sprites');
    }
    this.sheets = images.map((image, i) => ({
      image,
      isNearest: filter === 'nearest',
      team: teamMasks[i] && { mask: teamMasks[i], brightness: teamBrightness },
    }));
    this.pixel = pixel;
    this.isBaked = baked !== undefined;
    this.draught = waterline === undefined ? undefined : -waterline * pixel[1];

    const cells = this.#readCells(data.cells);
    this.frames = byName(data.frames, '"frames"', (entry, name) =>
      this.#readFrame(entry, `frame ${quoted(name)}`, cells),
    );
    const sequences = byName(data.sequences ?? {}, '"sequences"', (entry, name) =>
      this.#readSequence(entry, `sequence ${quoted(name)}`),
    );
    this.#animations = byName(data.animations ?? {}, '"animations"', (entry, name) => {
      const user = `animation ${quoted(name)}`;
      return readAnimation(entry, user, (sequence) => lookUp(sequences, 'sequence', sequence, user));
    });
    need(isObject(data.idle), '"idle"', data.idle, 'an object with "views"');
    this.idle = readAnimation(data.idle, '"idle"', (frame) =>
      this.#readSequence({ frames: [frame], ticks: [1] }, '"idle"'),
    );
    for (const name of this.#animations.keys()) this.addMode(name, {});
    byName(data.modes ?? {}, '"modes"', (row, name) => this.addMode(name, row));

    let [size, travel] = [0, 0];
    for (const { left, top, right, bottom, grips } of this.frames.values()) {
      size = Math.max(size, Math.hypot(Math.max(-left, right), Math.max(-top, bottom)));
      for (const { x, y } of grips.values()) size = Math.max(size, Math.hypot(x, y));
    }
    for (const { steps } of sequences.values())
      for (const { forward, up } of steps) travel = Math.max(travel, Math.hypot(forward, up));
    this.reach = size + travel;
  }

  addMode(name: string, row: SpriteMode): void {
    const user = `mode ${quoted(name)}`;
    const { animation, prop, grip = 'hand_r', launch } = row;
    need(launch === undefined || isPair(launch), `the launch of ${user}`, launch, 'two numbers, forward and up');
    this.modes.set(name, {
      row,
      animation:
        animation === undefined ? this.#animations.get(name) : lookUp(this.#animations, 'animation', animation, user),
      prop: prop === undefined ? undefined : this.frame(prop, user),
      grip,
    });
  }

  frame(name: string, user: string): Drawing {
    return lookUp(this.frames, 'frame', name, user);
  }

  #readCells(entries: SpriteData['cells']): Map<string, { sheet: Sheet; cell: Box }> {
    const cells = new Map<string, { sheet: Sheet; cell: Box }>();
    for (const { id, sheet: index = 0, x, y, w, h } of objectsIn(entries, '"cells"')) {
      const what = `cell ${quoted(id)}`;
      if (cells.has(String(id))) throw new Error(`two cells have the id ${quoted(id)}; rename one`);
      need(
        isCount(index) && index < this.sheets.length,
        `the sheet of ${what}`,
        index,
        `0 to ${this.sheets.length - 1}`,
      );
      const [sheet, cell] = [this.sheets[index], { x, y, w, h }];
      const { width, height } = sheet.image;
      const fits = [x, y, w, h].every(isCount) && w * h > 0 && x + w <= width && y + h <= height;
      need(fits, what, cell, `whole pixels within its sheet, which is ${width} × ${height}`);
      cells.set(String(id), { sheet, cell });
    }
    return cells;
  }

  #readFrame(entry: FrameEntry, what: string, cells: Map<string, { sheet: Sheet; cell: Box }>): Drawing {
    const [width, height] = this.pixel;
    const tiles = objectsIn(entry.tiles, `"tiles" of ${what}`).map(({ cell: id, x, y, flipX, flipY }): Tile => {
      const { sheet, cell } = lookUp(cells, 'cell', String(id), what);
      need([x, y].every(Number.isInteger), `the place of a tile of ${what}`, { x, y }, 'whole numbers');
      const { w, h } = cell;
      const toCell: Tile['toCell'] = [flipX ? -1 : 1, 0, 0, flipY ? -1 : 1, flipX ? w : 0, flipY ? h : 0];
      return { x: x * width, y: y * height, w: w * width, h: h * height, sheet, cell, columns: w, rows: h, toCell };
    });
    const grips = byName(entry.grips ?? {}, `"grips" of ${what}`, (grip, name): Grip => {
      const { x, y, angle = 0, layer = tiles.length } = grip;
      const isSound = [x, y, angle].every(Number.isFinite) && isCount(layer);
      need(isSound, `grip ${quoted(name)} of ${what}`, grip, 'numbers, with a whole layer of 0 or more');
      return { x: x * width, y: y * height, angle_deg: angle, layer: Math.min(layer, tiles.length) };
    });
    return new Drawing(tiles, grips);
  }

  #readSequence({ frames, ticks, loop, motion, events = [] }: SequenceEntry, what: string): Sequence {
    need(Array.isArray(frames) && frames.length > 0, `"frames" of ${what}`, frames, 'a list of names');
    const isForEach = <T>(list: T[], isSound: (item: T) => boolean) =>
      Array.isArray(list) && list.length === frames.length && list.every(isSound);
    const areTicks = isForEach(ticks, (count) => isCount(count) && count > 0);
    need(areTicks, `"ticks" of ${what}`, ticks, `${frames.length} whole numbers above 0, one for each frame`);
    const isMotion = motion === undefined || isForEach(motion, isPair);
    need(isMotion, `"motion" of ${what}`, motion, `${frames.length} pairs of numbers, one for each frame`);
    let end = 0;
    const steps = frames.map((name, i) => {
      const [forward, up]: Offset = motion?.[i] ?? [0, 0];
      end += ticks[i];
      return { drawing: this.frame(name, what), end, forward: forward * this.pixel[0], up: up * this.pixel[1] };
    });
    for (const { name, tick } of objectsIn(events, `"events" of ${what}`))
      need(isCount(tick) && tick < end, `the tick of event ${quoted(name)} of ${what}`, tick, `0 to ${end - 1}`);
    const inOrder = events.toSorted((a, b) => a.tick - b.tick);
    const release = inOrder.find(({ name }) => name === 'release')?.tick ?? Infinity;
    return { steps, ticks: end, loops: loop === true, events: inOrder, release };
  }
}

function readAnimation(
  { views, water, speed }: { views: string[]; water?: string[]; speed?: number },
  what: string,
  sequenceOf: (name: string) => Sequence,
): Animation {
  const read = (names: string[], key: string) => {
    need(
      Array.isArray(names) && [1, 2, 8].includes(names.length),
      `"${key}" of ${what}`,
      names,
      'one, two or eight names',
    );
    return names.map(sequenceOf);
  };
  need(speed === undefined || isPositive(speed), `the speed of ${what}`, speed, 'a number above 0');
  return { views: read(views, 'views'), water: water === undefined ? undefined : read(water, 'water'), speed };
}
