// What the commands print with `--json`. Later releases may add keys.

export interface Problem {
  /** Empty when no file is at fault. */
  file: string;
  /** A stable key for programs, such as `pivot-moved`. */
  rule: string;
  message: string;
  remedy: string;
}

export interface Progress {
  done: number;
  total: number;
}

export interface Cost {
  bytes: number;
  triangles: number;
  gpuBytes: number;
}

export interface Appearance {
  /** In decibels; higher is more alike. */
  psnr: number;
  /** From 0 to 1; lower is more alike. */
  worstPatch: number;
}

export interface LodReport extends Cost {
  tier: number;
  /** Relative to the manifest. */
  path: string;
  triangleTarget: number;
  stoppedShort: boolean;
  /** As a share of the bounding diagonal. */
  error: number;
  appearance: Appearance;
  rebaked: boolean;
}

export interface AssetReport {
  cached: boolean;
  source: Cost;
  animationsBytes: number;
  spriteBytes: number;
  /** From best to lightest. */
  models: LodReport[];
}

export interface BuildReport {
  ok: boolean;
  /** By id. Each asset that failed is in `errors` instead. */
  assets: Record<string, AssetReport>;
  drawnSprites: string[];
  texturesEncoded: number;
  errors: Problem[];
  warnings: Problem[];
  /** Found by `check`. */
  differences: Problem[];
}

export interface FileVerdict {
  asset: string;
  file: string;
  ok: boolean;
  failures: Problem[];
  warnings: Problem[];
  notices?: Problem[];
  /** These three come with `deep`. */
  surfaceError?: number;
  motionError?: number;
  appearance?: Appearance;
}

export interface VerifyReport {
  ok: boolean;
  files: FileVerdict[];
  /** What a pass does not vouch for. */
  notChecked: string[];
  errors: Problem[];
  warnings: Problem[];
  /** These two come with a URL. */
  requests?: number;
  bytes?: number;
}

type Triple = [number, number, number];

/** Its sidecar, with advice. `schemas/` in the manual describes the other keys. */
export interface Inspection {
  bounds: { min: Triple; max: Triple };
  parts: { name: string; node: number; kind: string; origin: Triple; axis: Triple }[];
  sockets: Record<string, { name?: string; node?: number; origin: Triple }>;
  clips: Record<string, { name: string; index: number; duration: number; speed?: number }[]>;
  bones: { name: string; node: number }[];
  nodes?: { name: string; parent: number | null }[];
  warnings: Problem[];
  [key: string]: unknown;
}

export interface InspectReport {
  assets: Record<string, Inspection>;
  errors: Problem[];
}

export type MergedClip = { file: string; source: string; state?: string; speed?: number } & (
  { kept: true; name: string; retargeted: boolean } | { kept: false; reason: string }
);

export interface MergeReport {
  ok: boolean;
  character: string;
  clips: MergedClip[];
  warnings: Problem[];
}
