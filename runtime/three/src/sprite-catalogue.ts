// The sprites that a manifest lists.
import { findAsset, idsNamed } from './definitions.ts';
import type { Manifest, ManifestAsset } from './formats.ts';
import { SpriteArt } from './sprites/art.ts';

/** Paths are from the manifest. A drawn sprite comes before a baked one of the same name. */
export class SpriteCatalogue {
  readonly #drawn: Map<string, { path: string }>;
  readonly #baked = new Map<string, NonNullable<ManifestAsset['sprite']>>();

  constructor(manifest?: Manifest) {
    this.#drawn = new Map(Object.entries(manifest?.sprites ?? {}));
    for (const [id, { sprite }] of Object.entries(manifest?.assets ?? {})) if (sprite) this.#baked.set(id, sprite);
  }

  get ids(): string[] {
    return [...new Set([...this.#drawn.keys(), ...this.#baked.keys()])];
  }

  pathOf(id: string): string | undefined {
    return (this.#drawn.get(id) ?? this.#baked.get(id))?.path;
  }

  /** The path of the one that a `spriteKey` names. Throws a `DefinitionError` if that could be either of two. */
  find(key: string, owner: string): string | undefined {
    const id = findAsset([...this.#drawn.keys()], key, owner) ?? findAsset([...this.#baked.keys()], key, owner);
    return id === undefined ? undefined : this.pathOf(id);
  }

  /** Of the first of `keys` that names just one asset, which has such an image. */
  imageOf(keys: (string | undefined)[], use: 'portrait' | 'icon'): string | undefined {
    const ids = [...this.#baked.keys()];
    return keys
      .map((key) => (key ? idsNamed(ids, key) : []))
      .map((named) => (named.length === 1 ? this.#baked.get(named[0])![use] : undefined))
      .find(Boolean);
  }
}

/** Art that is on its way, and can be disposed before it has come. */
export class SpriteFile {
  readonly art: Promise<SpriteArt>;

  constructor(url: string, fetcher?: typeof fetch) {
    this.art = SpriteArt.load(url, { fetch: fetcher });
  }

  dispose(): void {
    // Whoever asked for it has been told of a failure.
    this.art.then(
      (art) => art.dispose(),
      () => {},
    );
  }
}
