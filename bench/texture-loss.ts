// What encoding cost a texture, whichever tool wrote it and whichever filter that tool shrinks with.
import sharp from 'sharp';

import { decode, imagesIn, type Texels } from './texels.ts';
import { sum } from './usage.ts';
import { clearUncovered } from './uv-cover.ts';

export interface Loss {
  /** In eight-bit steps, summed over `samples` values of red, green and blue. */
  squares: number;
  samples: number;
}

export interface Originals {
  /** Tools rename and reorder images, so a copy is known by its look. */
  indexOf: (copy: Texels) => number;
  lossOf: (copy: Texels, index: number) => Promise<Loss>;
}

const thumbnailSide = 32;
const steps = Float32Array.from({ length: 256 }, (_, step) => step);
const light = steps.map((step) => (step <= 10 ? step / 255 / 12.92 : ((step / 255 + 0.055) / 1.055) ** 2.4));
const toSrgb = (value: number): number =>
  255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);

/** For each new texel, the mean of `valueOf[step]` over the area that it covers. */
function areaMeans(from: Texels, width: number, height: number, valueOf: Float32Array): Float32Array {
  const means = new Float32Array(width * height * 4);
  const [across, down] = [from.width / width, from.height / height];
  for (let y = 0; y < height; y++) {
    for (let row = Math.floor(y * down); row < Math.min((y + 1) * down, from.height); row++) {
      const rowShare = (Math.min(row + 1, (y + 1) * down) - Math.max(row, y * down)) / down;
      for (let x = 0; x < width; x++) {
        for (let column = Math.floor(x * across); column < Math.min((x + 1) * across, from.width); column++) {
          const share = (rowShare * (Math.min(column + 1, (x + 1) * across) - Math.max(column, x * across))) / across;
          const at = 4 * (row * from.width + column);
          for (let k = 0; k < 4; k++) means[4 * (y * width + x) + k] += share * valueOf[from.rgba[at + k]];
        }
      }
    }
  }
  return means;
}

function asUnitVectors(means: Float32Array): Float32Array {
  const units = means.slice();
  for (let at = 0; at < units.length; at += 4) {
    const length = Math.hypot(means[at] - 127.5, means[at + 1] - 127.5, means[at + 2] - 127.5) || 1;
    for (let k = 0; k < 3; k++) units[at + k] = 127.5 + (127.5 * (means[at + k] - 127.5)) / length;
  }
  return units;
}

/** By area as plain numbers, in linear light and as normals; and by Lanczos. The first alone has a true alpha. */
async function shrunkEachWay(original: Texels, width: number, height: number): Promise<ArrayLike<number>[]> {
  if (width === original.width && height === original.height) return [original.rgba];
  const plain = areaMeans(original, width, height, steps);
  const opaque = original.rgba.map((step, i) => (i % 4 === 3 ? 255 : step));
  const lanczos = await sharp(opaque, { raw: { width: original.width, height: original.height, channels: 4 } })
    .resize(width, height, { fit: 'fill' })
    .raw()
    .toBuffer();
  const byArea = [plain, areaMeans(original, width, height, light).map(toSrgb), asUnitVectors(plain)];
  return [...byArea.map((values) => new Uint8ClampedArray(values)), lanczos];
}

/** A tool may put any colour under a transparent texel, so only those that are opaque in `mask` count. */
function difference(a: ArrayLike<number>, b: ArrayLike<number>, mask: ArrayLike<number>): Loss {
  let [squares, samples] = [0, 0];
  for (let at = 0; at < a.length; at += 4) {
    if (mask[at + 3] < 254) continue;
    for (let k = 0; k < 3; k++) squares += (a[at + k] - b[at + k]) ** 2;
    samples += 3;
  }
  return { squares, samples };
}

export async function readOriginals(model: string): Promise<Originals> {
  const originals = await Promise.all(imagesIn(model).map(decode));
  await clearUncovered(model, originals);
  const thumbnailOf = (texels: Texels): Float32Array => areaMeans(texels, thumbnailSide, thumbnailSide, steps);
  const thumbnails = originals.map(thumbnailOf);
  const references = new Map<string, ArrayLike<number>[]>();
  return {
    indexOf(copy) {
      const own = thumbnailOf(copy);
      const distances = thumbnails.map((thumbnail) => {
        const weights = Array.from(own, (_, i) => (i % 4 === 3 ? 0 : (own[i | 3] * thumbnail[i | 3]) ** 2 + 1));
        return sum(weights.map((weight, i) => weight * (own[i] - thumbnail[i]) ** 2)) / sum(weights);
      });
      return distances.indexOf(Math.min(...distances));
    },
    async lossOf({ width, height, rgba }, index) {
      const key = [index, width, height].join();
      if (!references.has(key)) references.set(key, await shrunkEachWay(originals[index], width, height));
      const ways = references.get(key)!;
      return ways.map((way) => difference(way, rgba, ways[0])).sort((a, b) => a.squares - b.squares)[0];
    },
  };
}

/** Of all texels together. */
export const psnr_db = (losses: Loss[]): number =>
  10 * Math.log10((255 ** 2 * sum(losses.map((loss) => loss.samples))) / sum(losses.map((loss) => loss.squares)));
