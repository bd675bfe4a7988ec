import { PlaneGeometry, SRGBColorSpace, Texture } from 'three';

import { Billboard } from './billboard.ts';
import { type Downloads, messageOf } from './downloads.ts';
import type { Lease } from './shared.ts';

/** One image, as a texture. */
export class Picture {
  /** Undefined if it cannot be had. It never rejects. */
  readonly texture: Promise<Texture<ImageBitmap> | undefined>;

  constructor(url: string, downloads: Downloads, warn: (message: string) => void) {
    const read = async (response: Response) => {
      const image = await createImageBitmap(await response.blob(), {
        imageOrientation: 'flipY',
        premultiplyAlpha: 'none',
      });
      return Object.assign(new Texture(image), { colorSpace: SRGBColorSpace, flipY: false, needsUpdate: true });
    };
    this.texture = downloads.get(url, read).catch((error) => void warn(messageOf(error)));
  }

  dispose(): void {
    void this.texture.then((texture) => {
      texture?.dispose();
      texture?.image.close();
    });
  }
}

/** What stands in for a model that has no sprite: an image, and until that has come or if it never does, a plain card. */
export class Fallback extends Billboard {
  /** Resolves when it has its image, or knows that it never will. */
  readonly ready: Promise<void>;
  readonly #picture?: Lease<Picture>;

  constructor(height: number, picture?: Lease<Picture>) {
    super(new PlaneGeometry().translate(0, 0.5, 0), { color: 0x8a8f98, alphaTest: 0.5 });
    this.scale.set(0.5 * height, height, 1);
    this.#picture = picture;
    this.ready = Promise.resolve(picture?.value.texture).then((map) => {
      if (!map) return;
      this.material.setValues({ map, color: 0xffffff });
      this.material.needsUpdate = true;
      this.scale.x = (height * map.image.width) / Math.max(map.image.height, 1);
    });
  }

  override dispose(): void {
    super.dispose();
    this.#picture?.release();
  }
}
