import type { Downloads } from './downloads.ts';
import { imageInTeamColor } from './team.ts';

/** Portraits and icons in teams' colours, as object URLs. */
export class TeamImages {
  readonly #downloads: Downloads;
  readonly #urls = new Map<string, Promise<string>>();

  constructor(downloads: Downloads) {
    this.#downloads = downloads;
  }

  urlOf(imageUrl: string, maskUrl: string, brightness: number, hex: number): Promise<string> {
    const key = `${hex} ${imageUrl}`;
    if (!this.#urls.has(key)) this.#urls.set(key, this.#make([imageUrl, maskUrl], brightness, hex));
    return this.#urls.get(key)!;
  }

  dispose(): void {
    for (const url of this.#urls.values())
      url.then(
        (made) => URL.revokeObjectURL(made),
        () => {},
      );
    this.#urls.clear();
  }

  async #make(urls: string[], brightness: number, hex: number): Promise<string> {
    const decode = async (response: Response) => createImageBitmap(await response.blob());
    const [image, mask] = await Promise.all(urls.map((url) => this.#downloads.get(url, decode)));
    const canvas = imageInTeamColor(image, mask, brightness, hex);
    image.close();
    mask.close();
    return URL.createObjectURL(await canvas.convertToBlob());
  }
}
