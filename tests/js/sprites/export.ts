// Sheets and data as Aseprite exports them, of pictures that are known.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import sharp from 'sharp';

import { scratchFolder } from '../run-folder.ts';
import { times } from '../scenes/dice.ts';
import { blank, type Box, crop, inkBox, type Picture, pixelAt } from './picture.ts';

export interface Tag {
  name: string;
  from: number;
  to: number;
  direction?: string;
  repeat?: string;
}

export interface Export {
  frames?: number;
  shape?: 'hash' | 'array';
  trim?: boolean;
  /** From the lowest. Each is exported apart. */
  layers?: string[];
  tags?: Tag[];
  splitTags?: boolean;
  innerPadding?: number;
  slices?: { name: string; keys: { frame: number; bounds: Box; pivot?: { x: number; y: number } }[] }[];
  /** Changes the data before it is written. */
  edit?: (data: { frames: Record<string, Record<string, unknown>>; meta: Record<string, unknown> }) => unknown;
}

export const canvas = { w: 20, h: 14 };
export const duration_ms = (frame: number) => 50 * (1 + (frame % 4));

/** A patch of noise, in another place for each frame and layer. */
function cel(frame: number, layer: number): Picture {
  const picture = blank(canvas.w, canvas.h);
  const noise = createHash('shake128', { outputLength: 256 }).update(`${frame} ${layer}`).digest();
  for (let i = 0; i < 7 * 6; i++) {
    const [x, y] = [(frame % 9) + 3 * layer + (i % 7), (frame % 4) + 2 * layer + Math.floor(i / 7)];
    if (i % 11 !== 9) pixelAt(picture, x, y).set([...noise.subarray(3 * i, 3 * i + 3), 255]);
  }
  return picture;
}

function paste(onto: Picture, part: Picture, x: number, y: number): void {
  for (let i = 0; i < part.w * part.h; i++) {
    const [column, row] = [i % part.w, Math.floor(i / part.w)];
    if (pixelAt(part, column, row)[3] > 0) pixelAt(onto, x + column, y + row).set(pixelAt(part, column, row));
  }
}

/** The whole canvas, as Aseprite shows it. */
export function canvasAt(frame: number, layers = 1): Picture {
  const picture = blank(canvas.w, canvas.h);
  for (let layer = 0; layer < layers; layer++) paste(picture, cel(frame, layer), 0, 0);
  return picture;
}

/** Returns the path of `hero.json`. */
export async function writeExport(options: Export): Promise<string> {
  const { frames = 4, shape = 'hash', trim = false, layers, tags = [], slices = [], innerPadding: pad = 0 } = options;
  const sheet = blank((canvas.w + 2 * pad) * frames, (canvas.h + 2 * pad) * (layers?.length ?? 1));
  const entries = (layers ?? ['']).flatMap((layer, row) =>
    times(frames, (i) => {
      const picture = cel(i, row);
      const kept = trim ? inkBox(picture) : { x: 0, y: 0, ...canvas };
      const [w, h] = [kept.w + 2 * pad, kept.h + 2 * pad];
      const frame = { x: i * w, y: row * h, w, h };
      paste(sheet, crop(picture, kept), frame.x + pad, frame.y + pad);
      const entry = { frame, rotated: false, trimmed: trim, spriteSourceSize: kept, sourceSize: canvas };
      const within = tags.filter(({ from, to }) => from <= i && i <= to);
      const places = options.splitTags ? within.map(({ name, from }) => `#${name} ${i - from}`) : [i];
      return places.map(
        (place) => [`hero ${layer && `(${layer}) `}${place}.aseprite`, { ...entry, duration: duration_ms(i) }] as const,
      );
    }).flat(),
  );
  const meta = {
    app: 'https://www.aseprite.org/',
    version: '1.3.7-x64',
    image: 'hero sheet.png',
    format: 'RGBA8888',
    size: { w: sheet.w, h: sheet.h },
    scale: '1',
    frameTags: tags.map((tag) => ({ direction: 'forward', color: '#000000ff', ...tag })),
    layers: (layers ?? ['Layer 1']).map((name) => ({ name, opacity: 255, blendMode: 'normal' })),
    slices: slices.map((slice) => ({ color: '#0000ffff', ...slice })),
  };
  const folder = scratchFolder('aseprite');
  await sharp(sheet.rgba, { raw: { width: sheet.w, height: sheet.h, channels: 4 } }).toFile(join(folder, meta.image));
  const data = { frames: Object.fromEntries(entries), meta };
  options.edit?.(data);
  const listed = Object.entries(data.frames).map(([filename, entry]) => ({ filename, ...entry }));
  writeFileSync(
    join(folder, 'hero.json'),
    JSON.stringify(shape === 'hash' ? data : { ...data, frames: listed }, null, 1),
  );
  return join(folder, 'hero.json');
}
