// Reads what `build` wrote, as a game would: the manifest first.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export interface Lod {
  tier: number;
  path: string;
  bytes: number;
  triangles: number;
  error: number;
  appearance: { psnr: number; worstPatch: number };
  rebaked?: boolean;
}

export interface Sidecar {
  bounds: { min: number[]; max: number[] };
  parts: { name: string; node: number; kind: string; axis: number[] }[];
  sockets: Record<string, { name?: string; node?: number }>;
  clips: Record<string, { name: string; index: number; file: 'animations' | 'model'; duration: number }[] | undefined>;
}

interface Manifest {
  assets: Record<string, { source: { path: string }; sidecar: string; animations?: string; models: Lod[] }>;
}

/** A model, and the file beside it that holds its clips. */
export interface Files {
  model: string;
  animations?: string;
}

/** Every path is absolute. */
export interface Asset {
  id: string;
  source: Files;
  sidecarPath: string;
  sidecar: Sidecar;
  lods: (Lod & Files)[];
}

export const readJson = <T>(path: string) => JSON.parse(readFileSync(path, 'utf8')) as T;

function sourceFiles(model: string): Files {
  const animations = join(dirname(model), 'animations.glb');
  return basename(model) === 'character.glb' && existsSync(animations) ? { model, animations } : { model };
}

export function readRelease(sourceFolder: string, outFolder: string): Asset[] {
  return Object.entries(readJson<Manifest>(join(outFolder, 'manifest.json')).assets).map(([id, entry]) => {
    const sidecarPath = join(outFolder, entry.sidecar);
    const animations = entry.animations ? join(outFolder, entry.animations) : undefined;
    return {
      id,
      source: sourceFiles(join(sourceFolder, entry.source.path)),
      sidecarPath,
      sidecar: readJson<Sidecar>(sidecarPath),
      lods: entry.models.map((lod) => ({ ...lod, model: join(outFolder, lod.path), animations })),
    };
  });
}
