import { Downloads, messageOf } from '../downloads.ts';
import { freeSheet } from './batch.ts';
import type { SheetImage } from './drawing.ts';
import type { SpriteData, SpriteEvent, SpriteMode } from './format.ts';
import { sequencesOf } from './pose.ts';
import { SpriteIndex, toSpriteData } from './sprite-index.ts';

/** For the kit alone, so it is not exported from the package. */
export const spriteIndex = Symbol('repertoire');

export interface SpriteTiming {
  ticks: number;
  loops: boolean;
  events: readonly SpriteEvent[];
}

/** One sprite's data and sheets, which any number of units share. */
export class SpriteArt {
  readonly data: Readonly<SpriteData>;
  /** For errors: its URL, if it was loaded. */
  readonly name: string;
  readonly [spriteIndex]: SpriteIndex;
  #ownImages: ImageBitmap[] = [];

  /** From parsed data, an image for each sheet and perhaps a team mask, which stay yours. Throws if the data is unsound. */
  constructor(data: SpriteData, images: SheetImage[], name = 'a sprite', teamMasks: SheetImage[] = []) {
    this.data = data;
    this.name = name;
    this[spriteIndex] = this.#blamed(() => new SpriteIndex(data, images, teamMasks));
  }

  /** Fetches a `.sprite.json` and its sheets. It rejects with an error that names the file at fault. */
  static async load(url: string | URL, options: { fetch?: typeof fetch } = {}): Promise<SpriteArt> {
    const downloads = new Downloads(String(url), options.fetch ?? fetch);
    const data = await downloads.get(String(url), async (response) => toSpriteData(await response.json()));
    const decode = async (response: Response) =>
      createImageBitmap(await response.blob(), { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
    const { sheets } = data;
    const paths = [...sheets.map(({ image }) => image), ...sheets.flatMap(({ teamMask }) => teamMask ?? [])];
    const pending = paths.map((path) => downloads.get(downloads.urlOf(path), decode));
    try {
      const images = await Promise.all(pending);
      const art = new SpriteArt(
        data,
        images.slice(0, sheets.length),
        String(url).split('?')[0],
        images.slice(sheets.length),
      );
      art.#ownImages = images;
      return art;
    } catch (error) {
      for (const result of await Promise.allSettled(pending)) if (result.status === 'fulfilled') result.value.close();
      throw error;
    }
  }

  /** The rows of its data, one for each animation, and those that were added. */
  get modes(): ReadonlyMap<string, Readonly<SpriteMode>> {
    return new Map([...this[spriteIndex].modes].map(([name, { row }]) => [name, row]));
  }

  /** Adds or replaces a row, for later calls of `play`. */
  addMode(name: string, row: SpriteMode): void {
    this.#blamed(() => this[spriteIndex].addMode(name, row));
  }

  /** Of a mode's first view, so that no camera changes it. Undefined if it has no animation. */
  timing(mode: string, inWater = false): SpriteTiming | undefined {
    const found = this[spriteIndex].modes.get(mode);
    if (!found?.animation) return undefined;
    const [{ ticks, loops, events }] = sequencesOf(this[spriteIndex], found, inWater);
    return { ticks, loops, events };
  }

  /** Frees its textures and images. Dispose its units first. */
  dispose(): void {
    for (const sheet of this[spriteIndex].sheets) freeSheet(sheet);
    for (const image of this.#ownImages.splice(0)) image.close();
  }

  #blamed<T>(read: () => T): T {
    try {
      return read();
    } catch (cause) {
      throw new Error(`${this.name} cannot be used: ${messageOf(cause)}`, { cause });
    }
  }
}
