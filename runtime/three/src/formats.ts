// What `shipshape build` writes. The schemas in `schemas/` say more.

export type Triple = [number, number, number];
type Rotation = [x: number, y: number, z: number, w: number];
export type Span = [number, number];

export type State = 'idle' | 'walk' | 'run' | 'attack' | 'death' | 'gather' | 'hop' | `special_${1 | 2 | 3}`;

export interface ManifestAsset {
  sidecar: string;
  animations?: string;
  /** From best to lightest. */
  models: { tier: number; path: string }[];
  sprite?: {
    path: string;
    portrait?: string;
    icon?: string;
    teamMasks?: { brightness: number; portrait?: string; icon?: string };
  };
}

export interface Manifest {
  assets: Record<string, ManifestAsset>;
  /** Those that were drawn, and not baked from an asset. */
  sprites?: Record<string, { path: string }>;
}

export interface PartEntry {
  name: string;
  node: number;
  kind: 'spin' | 'hinge' | 'steer' | 'slide';
  origin: Triple;
  axis: Triple;
  radius: number;
  rolls?: true;
  range?: Span;
  states?: Record<string, number>;
}

export interface ClipEntry {
  name: string;
  index: number;
  file: 'model' | 'animations';
  duration: number;
  speed?: number;
  /** Of an attack: the seconds into it at which its blow lands. */
  hit?: number;
}

export interface Sector {
  from: number;
  to: number;
  elevations: Span[];
}

export interface MountEntry {
  traverse?: number;
  elevate?: number;
  muzzle: number;
  limits: Sector[];
}

/** What a designer has attached to a package, a part or a placement. */
export interface PackageData {
  fields: Record<string, unknown>;
  components: Record<string, Record<string, unknown>>;
}

export interface PackagePart extends PackageData {
  id: string;
  name: string;
  node: number;
  parent: string | null;
  hidden: boolean;
}

export interface Placement extends PackageData {
  id: string;
  name: string;
  asset: string;
  node: number;
  hidden: boolean;
}

export interface PackageFacts extends PackageData {
  kind: 'building' | 'character' | 'object' | 'scene';
  uid?: string;
  name?: string;
  parts: PackagePart[];
  placements: Placement[];
}

export interface Sidecar {
  bounds: { min: Triple; max: Triple };
  parts: PartEntry[];
  sockets: Record<string, { node?: number; origin: Triple }>;
  clips: Partial<Record<State, ClipEntry[]>>;
  otherClips?: ClipEntry[];
  animationNodes?: (number | null)[];
  markers?: Record<string, { node: number; origin: Triple }>;
  palms?: Record<string, { node: number; origin: Triple; rotation: Rotation }>;
  grip?: { origin: Triple; rotation: Rotation; tip: Triple; tipSocket: 'weapon_tip' | 'muzzle' };
  mounts?: Record<string, MountEntry>;
  package?: PackageFacts;
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

function checked(json: unknown, format: string, keys: string[]): unknown {
  if (!isObject(json) || json.format !== format) throw new Error(`it is not a ${format} file`);
  if (json.version !== 1) throw new Error(`it is of format version ${String(json.version)}; update shipshape-three`);
  if (!keys.every((key) => isObject(json[key]))) throw new Error('it is damaged');
  return json;
}

export const toManifest = (json: unknown) => checked(json, 'shipshape-manifest', ['assets']) as Manifest;

export const toSidecar = (json: unknown) =>
  checked(json, 'shipshape-unit', ['bounds', 'parts', 'sockets', 'clips']) as Sidecar;
