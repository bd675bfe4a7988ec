import type { GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { type ClipSet, readClips } from './clips.ts';
import { Palettes } from './crowd/palettes.ts';
import { type Downloads, messageOf } from './downloads.ts';
import { type ManifestAsset, type Sidecar, toSidecar } from './formats.ts';
import { HitMesh } from './hit-mesh.ts';
import { Lod } from './lod.ts';
import { Outfits } from './outfit.ts';
import { Rig } from './rig.ts';

/** What it takes to show a unit. */
export interface Essentials {
  sidecar: Sidecar;
  clips: ClipSet;
  lightest: Lod;
  rig: Rig;
  outfits: Outfits;
  /** If its rig can be merged. */
  hitMesh?: HitMesh;
  /** If it is also drawn in batches. */
  palettes?: Palettes;
}

export interface AssetOptions {
  otherClips?: boolean;
  instancing?: boolean;
}

/** The files of one asset, fetched as its units need them. */
export class Asset {
  /** Undefined if they cannot be had. It never rejects. */
  readonly essentials: Promise<Essentials | undefined>;
  readonly #entry: ManifestAsset;
  readonly #downloads: Downloads;
  readonly #loader: GLTFLoader;
  readonly #warn: (message: string) => void;
  /** By place in the LOD chain: undefined until asked for, and null while it is on its way or if it failed. */
  readonly #lods: (Lod | null | undefined)[] = [];
  #outfits?: Outfits;
  #isDisposed = false;

  constructor(
    entry: ManifestAsset,
    downloads: Downloads,
    loader: GLTFLoader,
    warn: (message: string) => void,
    options: AssetOptions,
  ) {
    this.#entry = entry;
    this.#downloads = downloads;
    this.#loader = loader;
    this.#warn = (message) => void (this.#isDisposed || warn(message));
    this.essentials = this.#loadEssentials(options).catch((error) => void this.#warn(messageOf(error)));
  }

  /** The lightest LOD of `tier` or better, or until that has come, the nearest that has. */
  lodFor(tier: number): Lod {
    const { models } = this.#entry;
    let wanted = models.length - 1;
    while (wanted > 0 && models[wanted].tier < tier) wanted--;
    if (this.#lods[wanted] === undefined) this.#loadLod(wanted).catch((error) => this.#warn(messageOf(error)));
    return this.#lods[wanted] ?? this.#lods.slice(wanted).find(Boolean) ?? this.#lods.findLast(Boolean)!;
  }

  dispose(): void {
    this.#isDisposed = true;
    for (const lod of this.#lods) lod?.dispose();
    this.#outfits?.dispose();
  }

  #loadGltf(path: string): Promise<GLTF> {
    const read = async (response: Response) => {
      const bytes = await response.arrayBuffer();
      // The loader takes a cut file, and then draws only some of it.
      if (bytes.byteLength < 12 || new DataView(bytes).getUint32(8, true) !== bytes.byteLength)
        throw new Error('it is not a whole GLB');
      const gltf = await this.#loader.parseAsync(bytes, '');
      // It also goes on without a texture that it cannot decode.
      const { textureCache = {} } = gltf.parser as { textureCache?: Record<string, Promise<unknown>> };
      const textures = await Promise.all(Object.values(textureCache));
      if (textures.includes(null)) throw new Error('a texture in it cannot be decoded');
      return gltf;
    };
    return this.#downloads.get(this.#downloads.urlOf(path), read);
  }

  /** LODs that share a file are one LOD, of the best of their tiers. */
  async #loadLod(place: number): Promise<Lod> {
    const { models } = this.#entry;
    const places = [...models.keys()].filter((other) => models[other].path === models[place].path);
    for (const other of places) this.#lods[other] = null;
    const lod = await Lod.from(models[places[0]].tier, await this.#loadGltf(models[place].path));
    const first = this.#lods.find(Boolean);
    const fits = !first || first.original.drawn.length === lod.original.drawn.length;
    if (this.#isDisposed || !fits) lod.dispose();
    if (!fits) throw new Error(`${models[place].path} does not have the meshes of the other LODs`);
    for (const other of places) this.#lods[other] = lod;
    return lod;
  }

  async #loadLightest(): Promise<Lod> {
    for (let place = this.#entry.models.length - 1; place >= 0; place--) {
      try {
        if (this.#lods[place] === undefined) return await this.#loadLod(place);
      } catch (error) {
        this.#warn(messageOf(error));
      }
    }
    throw new Error('it has no LOD');
  }

  async #loadEssentials({ otherClips, instancing }: AssetOptions): Promise<Essentials> {
    const { sidecar: path, animations: clipsPath } = this.#entry;
    const [sidecar, lightest, animations] = await Promise.all([
      this.#downloads.get(this.#downloads.urlOf(path), async (response) => toSidecar(await response.json())),
      this.#loadLightest(),
      clipsPath === undefined ? undefined : this.#loadGltf(clipsPath),
    ]);
    const wanted = otherClips ? sidecar : { ...sidecar, otherClips: [] };
    const clips = await readClips(wanted, lightest.original, lightest.gltf, animations);
    const rig = new Rig(lightest.original, clips, sidecar);
    const { min, max } = sidecar.bounds;
    const size_m = Math.hypot(...max.map((value, i) => value - min[i]));
    const palettes = instancing && rig.isMergeable ? new Palettes(rig, clips, size_m) : undefined;
    const hitMesh = rig.isMergeable ? new HitMesh(lightest, rig) : undefined;
    this.#outfits = new Outfits(palettes);
    return { sidecar, lightest, clips, rig, outfits: this.#outfits, hitMesh, palettes };
  }
}
