// Runs in Chromium: sprite units under a camera, drawn by both renderers, with ways to read the pictures.
import * as three from 'three';

import * as shipshape from '../../../runtime/three/src/index.ts';

export { shipshape, three };
export { Reflector } from 'three/addons/objects/Reflector.js';

export const renderer = new three.WebGLRenderer({ antialias: false });
const context = document.createElement('canvas').getContext('2d', { willReadFrequently: true })!;

export const loadExample = () => shipshape.SpriteArt.load('/examples/models/skirmisher.sprite.json');

/** A letter for each colour. A picture has a dot for black, and `?` for any other. */
const inks: Record<string, string> = {
  R: 'ff0000',
  G: '00ff00',
  B: '0000ff',
  Y: 'ffff00',
  M: 'ff00ff',
  C: '00ffff',
  W: 'ffffff',
};

/** Art with one sheet, which is given as rows of letters. By default it is one cell that stands on the origin. */
export function artOf(rows: string[], data: Partial<shipshape.SpriteData> = {}): shipshape.SpriteArt {
  const [w, h] = [rows[0].length, rows.length];
  const sheet = new OffscreenCanvas(w, h);
  const pen = sheet.getContext('2d')!;
  rows.forEach((row, y) =>
    [...row].forEach((letter, x) => {
      pen.fillStyle = letter === '.' ? 'transparent' : `#${inks[letter]}`;
      pen.fillRect(x, y, 1, 1);
    }),
  );
  return new shipshape.SpriteArt({ ...wholeSheet(w, h), ...data }, [sheet]);
}

export const wholeSheet = (w: number, h: number): shipshape.SpriteData => ({
  format: 'shipshape-sprite',
  version: 1,
  sheets: [{ image: 'made in code' }],
  cells: [{ id: 0, x: 0, y: 0, w, h }],
  frames: { still: { tiles: [{ cell: 0, x: -(w >> 1), y: -h }] } },
  idle: { views: Array<string>(8).fill('still') },
});

export const block = (letter: string, w: number, h: number) => Array<string>(h).fill(letter.repeat(w));

export class Picture {
  readonly width: number;
  /** 0xBBGGRR, from the top row. */
  readonly colors: Uint32Array;

  constructor(width: number, rgba: ArrayBufferLike) {
    this.width = width;
    this.colors = new Uint32Array(rgba);
    for (let i = 0; i < this.colors.length; i++) this.colors[i] &= 0xffffff;
  }

  /** Pixels that are not black. */
  get area(): number {
    return this.colors.reduce((sum, color) => sum + Number(color !== 0), 0);
  }

  get rows(): string[] {
    const letters = new Map(Object.keys(inks).map((letter) => [colorOf(letter), letter]));
    const text = Array.from(this.colors, (color) => (color === 0 ? '.' : (letters.get(color) ?? '?'))).join('');
    return text.match(new RegExp(`.{${this.width}}`, 'g'))!;
  }

  differences({ colors }: Picture): number {
    let count = 0;
    for (let i = 0; i < colors.length; i++) if (colors[i] !== this.colors[i]) count++;
    return count;
  }

  /** The pixels that both cover, as a share of those that either does. */
  overlap({ colors }: Picture): number {
    const count = (test: (a: number, b: number) => number) =>
      colors.filter((color, i) => test(color, this.colors[i])).length;
    return count((a, b) => a && b) / count((a, b) => a || b);
  }

  /** How many pixels have that ink, and their middle. */
  find(letter: string): { area: number; x: number; y: number } {
    const wanted = colorOf(letter);
    let [area, x, y] = [0, 0, 0];
    for (let i = 0; i < this.colors.length; i++) {
      if (this.colors[i] !== wanted) continue;
      area++;
      x += (i % this.width) + 0.5;
      y += Math.floor(i / this.width) + 0.5;
    }
    return { area, x: x / area, y: y / area };
  }
}

const colorOf = (letter: string) => parseInt(inks[letter].match(/../g)!.reverse().join(''), 16);

export interface Shot {
  width: number;
  height: number;
  /** Pixels to a world unit at the origin: across, and down. */
  zoom?: [number, number];
  isPerspective?: boolean;
}

const distance = 400;

/** The origin is in the middle of the picture. */
export class Studio {
  readonly scene = new three.Scene();
  readonly layer = new shipshape.SpriteLayer();
  readonly camera: three.OrthographicCamera | three.PerspectiveCamera;
  readonly warnings: string[] = [];
  #kit?: shipshape.Kit;
  readonly #width: number;
  readonly #height: number;

  constructor({ width, height, zoom: [across, down] = [1, 1], isPerspective = false }: Shot) {
    [this.#width, this.#height] = [width, height];
    const [x, y] = [width / across / 2, height / down / 2];
    this.camera = isPerspective
      ? new three.PerspectiveCamera(2 * three.MathUtils.radToDeg(Math.atan(y / distance)), x / y, 1, 5000)
      : new three.OrthographicCamera(-x, x, y, -y, -5000, 5000);
    this.orbit(0, 0);
  }

  /** From +Z, clockwise from above: step 2 is at -X. */
  orbit(step: number, elevation_deg: number): void {
    this.camera.rotation.set(-three.MathUtils.degToRad(elevation_deg), (-step * Math.PI) / 4, 0, 'YXZ');
    this.camera.position.set(0, 0, distance).applyEuler(this.camera.rotation);
    this.camera.updateMatrixWorld();
  }

  spawn(art: shipshape.SpriteArt, parent: three.Object3D = this.scene): shipshape.SpriteUnit {
    const unit = this.layer.spawn(art);
    parent.add(unit);
    return unit;
  }

  /** A kit to which the files that match `lost` answer 404. */
  async open(definitions: shipshape.Definition[], lost?: RegExp): Promise<shipshape.Kit> {
    return (this.#kit = await shipshape.Kit.load({
      manifest: '/units/manifest.json',
      renderer,
      definitions,
      fadeSeconds: 0,
      fetch: (url, init) => fetch(lost?.test(url as string) ? '/units/absent' : url, init),
      onWarning: (message) => this.warnings.push(message),
    }));
  }

  async enlist(id: string): Promise<shipshape.Unit> {
    const unit = this.#kit!.spawn(id);
    this.scene.add(unit);
    await unit.ready;
    return unit;
  }

  /** Where three.js puts a point of the world, in pixels from the top left. */
  project(point: three.Vector3): { x: number; y: number } {
    const { x, y } = point.clone().project(this.camera);
    return { x: ((1 + x) * this.#width) / 2, y: ((1 - y) * this.#height) / 2 };
  }

  draw3d(by = renderer): Picture {
    const [width, height] = [this.#width, this.#height];
    if (by.domElement.width !== width || by.domElement.height !== height) by.setSize(width, height);
    by.render(this.scene, this.camera);
    const gl = by.getContext();
    const [upward, downward] = [0, 1].map(() => new Uint8Array(4 * width * height));
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, upward);
    for (let y = 0; y < height; y++)
      downward.set(upward.subarray(4 * width * y, 4 * width * (y + 1)), 4 * width * (height - 1 - y));
    return new Picture(width, downward.buffer);
  }

  draw2d(draw = (on: CanvasRenderingContext2D) => shipshape.drawSprites(on, this.scene, this.camera)): Picture {
    Object.assign(context.canvas, { width: this.#width, height: this.#height });
    draw(context);
    return new Picture(this.#width, context.getImageData(0, 0, this.#width, this.#height).data.buffer);
  }

  /** The rows of the 3D picture, and of the 2D one. */
  drawBoth(): string[][] {
    return [this.draw3d().rows, this.draw2d().rows];
  }
}

export const cube = (side: number, color: number) =>
  new three.Mesh(new three.BoxGeometry(side, side, side), new three.MeshBasicMaterial({ color }));

/** One frame of two-view art straight from its data, with the origin at 0, 0, for a reference that shares no code with the kit. */
export function drawByTheBook(
  on: CanvasRenderingContext2D,
  { data, sheet }: { data: shipshape.SpriteData; sheet: ImageBitmap },
  { animation, index, view, inWater }: { animation: string; index: number; view: number; inWater: boolean },
): void {
  const { frame, isLowered, motion } = stepByTheBook(data, animation, index, view, inWater);
  if ([0, 5, 6, 7].includes(view)) on.scale(-1, 1);
  if (isLowered) {
    on.beginPath();
    // The water stays where it is while the unit jumps.
    on.rect(-1000, -1000, 2000, 1000 + motion[1]);
    on.clip();
    on.translate(0, -data.waterline!);
  }
  on.imageSmoothingEnabled = false;
  for (const tile of data.frames[frame].tiles) {
    const { x, y, w, h } = data.cells.find(({ id }) => id === tile.cell)!;
    on.save();
    on.transform(tile.flipX ? -1 : 1, 0, 0, tile.flipY ? -1 : 1, tile.x + w / 2, tile.y + h / 2);
    on.drawImage(sheet, x, y, w, h, -w / 2, -h / 2, w, h);
    on.restore();
  }
}

export function stepByTheBook(
  data: shipshape.SpriteData,
  animation: string,
  index: number,
  view: number,
  inWater: boolean,
) {
  const { views, water } = data.animations![animation];
  const sequence = data.sequences![(inWater && water ? water : views)[view >= 3 && view <= 6 ? 1 : 0]];
  return { frame: sequence.frames[index], motion: sequence.motion?.[index] ?? [0, 0], isLowered: inWater && !water };
}

/** Each frame of those modes, dry and in water, with the tick at which it begins. */
export function everyFrame({ data }: shipshape.SpriteArt, modes: [mode: string, animation: string][]) {
  return modes.flatMap(([mode, animation]) =>
    [false, true].flatMap((inWater) => {
      const { views, water } = data.animations![animation];
      const { ticks } = data.sequences![(inWater && water ? water : views)[0]];
      return ticks.map((_, index) => ({
        mode,
        animation,
        inWater,
        index,
        tick: ticks.slice(0, index).reduce((a, b) => a + b, 0),
      }));
    }),
  );
}
