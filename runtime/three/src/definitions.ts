import { rigidRoles, rigidSuffixes } from './game-defaults.ts';

/** A kind of unit. Keys that the kit does not read are the game's own, and are passed through. */
export interface Definition {
  id: string;
  /** The asset whose id is this text, or ends in `/` and this text. */
  modelId?: string;
  /** Likewise, the drawn sprite or the asset whose sprite stands in for the model. */
  spriteKey?: string;
  portraitKey?: string;
  icon?: string;
  role?: string;
  /** Its footprint, in tiles. */
  gridWidth?: number;
  gridHeight?: number;
  renderScale?: number;
  /** Radians, clockwise from above, that turn the model to face +Z. */
  baseRotationY?: number;
  isFlying?: boolean;
  isNaval?: boolean;
  canHop?: boolean;
  /** `shatter` breaks it into chunks. */
  deathStyle?: string;
  [key: string]: unknown;
}

/** Patches the definition of its `id`, or clones that of its `baseId`. */
export interface Override extends Definition {
  baseId?: string;
}

/** A map's `.play.json`. */
export interface PlayFile {
  defOverrides?: { units?: Override[]; [key: string]: unknown };
  [key: string]: unknown;
}

/** A mistake in the definitions or in a `.play.json`, which no fallback should hide. */
export class DefinitionError extends Error {
  override name = 'DefinitionError';
}

const keyTypes = {
  string: ['baseId', 'modelId', 'spriteKey', 'portraitKey', 'icon', 'role', 'deathStyle'],
  number: ['gridWidth', 'gridHeight', 'renderScale', 'baseRotationY'],
  boolean: ['isFlying', 'isNaval', 'canHop'],
};

const quoted = (value: unknown) => JSON.stringify(value);

/** `null` takes an inherited key away. */
function check(entry: Definition | null, where: string): void {
  if (typeof entry?.id !== 'string' || !entry.id) throw new DefinitionError(`${where} has no "id"; give it one`);
  for (const [type, keys] of Object.entries(keyTypes)) {
    for (const key of keys) {
      const value = entry[key];
      const isSize = type === 'number' && key !== 'baseRotationY';
      const isSound =
        typeof value === type && (typeof value !== 'number' || (isFinite(value) && (!isSize || value > 0)));
      if (isSound || value === undefined || value === null) continue;
      throw new DefinitionError(
        `${where} (${quoted(entry.id)}): ${key} is ${quoted(value)}; make it a ${type}${isSize ? ' above 0' : ''}`,
      );
    }
  }
}

/** The game's definitions with a map's overrides, by id. Neither is changed. Throws a `DefinitionError`. */
export function resolveDefinitions(base: Iterable<Definition>, play?: PlayFile): Map<string, Definition> {
  const own = new Map<string, Override>();
  for (const entry of base) {
    check(entry, `definition ${own.size}`);
    if (own.has(entry.id)) throw new DefinitionError(`two definitions have the id ${quoted(entry.id)}; rename one`);
    own.set(entry.id, entry);
  }
  const overrides = play?.defOverrides?.units ?? [];
  if (!Array.isArray(overrides)) throw new DefinitionError('defOverrides.units must be a list');
  overrides.forEach((entry, i) => check(entry, `defOverrides.units[${i}]`));
  const isClone = (entry: Override) => typeof entry.baseId === 'string';
  for (const entry of overrides.filter(isClone)) own.set(entry.id, entry);
  overrides.forEach((entry, i) => {
    if (isClone(entry)) return;
    if (!own.has(entry.id)) {
      throw new DefinitionError(
        `defOverrides.units[${i}]: there is no ${quoted(entry.id)} to patch; correct its id, or add a "baseId" to clone`,
      );
    }
    own.set(entry.id, { ...own.get(entry.id), ...entry });
  });

  const resolved = new Map<string, Definition>();
  for (const id of own.keys()) {
    const heirs = new Set<string>();
    let next: string | undefined = id;
    for (; next !== undefined && !resolved.has(next); next = own.get(next)?.baseId ?? undefined) {
      const chain = () => [...heirs, next].map(quoted).join(' → ');
      if (heirs.has(next)) throw new DefinitionError(`the bases ${chain()} make a cycle; base one on something else`);
      if (!own.has(next)) throw new DefinitionError(`the base of ${chain()} is unknown; correct the "baseId"`);
      heirs.add(next);
    }
    let inherited = next === undefined ? undefined : resolved.get(next);
    for (const heir of [...heirs].reverse()) resolved.set(heir, (inherited = { ...inherited, ...own.get(heir)! }));
  }
  return resolved;
}

export const idsNamed = (ids: string[], key: string) => ids.filter((id) => id === key || id.endsWith(`/${key}`));

/** The one of `ids` that a `modelId` or a `spriteKey` names, if any. */
export function findAsset(ids: string[], key: string, owner: string): string | undefined {
  const found = idsNamed(ids, key);
  if (found.length < 2) return found[0];
  throw new DefinitionError(
    `${quoted(owner)}: ${quoted(key)} could be ${found.map(quoted).join(' or ')}; give more of the id, or rename an asset`,
  );
}

/** Whether it moves procedurally, and is not expected to have clips. */
export function isRigid({ id, role, isFlying, isNaval }: Definition): boolean {
  const isMachine = rigidSuffixes.some((suffix) => id.endsWith(suffix));
  return isMachine || !!isFlying || !!isNaval || rigidRoles.includes(role ?? '');
}
