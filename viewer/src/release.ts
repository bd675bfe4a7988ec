// The built folder's manifest, with the keys that the kit has no use for.
import { type ManifestAsset, toManifest } from '../../runtime/three/src/formats.ts';
import { server } from './server.ts';

export interface LodEntry {
  tier: number;
  path: string;
  bytes: number;
  triangles: number;
  /** As a share of the diagonal. */
  error: number;
  appearance?: { psnr: number; worstPatch: number };
  rebaked?: true;
}

export interface BuiltAsset extends ManifestAsset {
  source: { path: string };
  models: LodEntry[];
  /** Of `animations`, which is fetched with any LOD. */
  clipBytes?: number;
}

export interface DrawnSprite {
  path: string;
  sheets: string[];
  bytes: number;
}

/** Maps, since an id may be `__proto__`. */
export interface Release {
  assets: Map<string, BuiltAsset>;
  sprites: Map<string, DrawnSprite>;
  /** Why both are empty, when there is a manifest that cannot be used. */
  fault?: string;
}

export const outManifest = '/out/manifest.json';
export const sourceManifest = '/source/manifest.json';
export const draftManifest = (id: string) => `/draft/manifest.json?${new URLSearchParams({ id })}`;

/** Of a path as the built manifest gives it. */
export const outUrl = (path: string) => `/out/${path.split('/').map(encodeURIComponent).join('/')}`;

/** Empty before the first build. It rejects only when the server is gone. */
export async function readRelease(): Promise<Release> {
  const release: Release = { assets: new Map(), sprites: new Map() };
  const response = await fetch(outManifest, { cache: 'no-cache' });
  if (response.status === 404) return release;
  const clipFiles = await server.clipFiles().catch(() => []);
  const sizes = new Map(clipFiles.map(({ path, bytes }) => [path, bytes]));
  try {
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const { assets, sprites = {} } = toManifest(await response.json());
    const entries = Object.entries(assets as Record<string, BuiltAsset>);
    if (!entries.every(([, { models }]) => models.length > 0)) throw new Error('an asset in it has no LOD');
    for (const [, asset] of entries) asset.clipBytes = sizes.get(asset.animations ?? '');
    return { assets: new Map(entries), sprites: new Map(Object.entries(sprites as Record<string, DrawnSprite>)) };
  } catch (error) {
    return { ...release, fault: (error as Error).message };
  }
}
