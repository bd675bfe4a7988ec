// Whether a draft can be fought or saved, and the battle that it describes.
import { type Definition, DefinitionError, idsNamed } from '../../../runtime/three/src/definitions.ts';
import type { Draft } from './draft.ts';
import { sideNames } from './sim/field.ts';
import { mostFighters, type Setup } from './sim/state.ts';
import { faultIn, faultsOf, kindOf } from './sim/stats.ts';

export interface Plan {
  setup: Setup;
  /** One for each of its kinds. The simulation never gets these. */
  definitions: Definition[];
}

export interface Fault {
  message: string;
  /** The definition to show, and the `data-key` of the control to fix it in. */
  id?: string;
  control?: string;
}

const lookLimits = { renderScale: { least: 0.05, most: 20 }, baseRotationY: { least: -7, most: 7 } };

export const seedFault = (seed: unknown) => faultIn(seed, { least: 0, most: 999_999_999, isWhole: true });

export function companyFault(draft: Draft, side: number, index: number): string | undefined {
  const army = draft.armies[side];
  const { id, count } = army[index];
  if (!draft.ids.includes(id)) return 'There is no such definition. Choose another.';
  const soFar = army.slice(0, index + 1).reduce((sum, company) => sum + (Number(company.count) || 0), 0);
  const fault = faultIn(count, { least: 1, most: mostFighters, isWhole: true });
  return fault ?? (soFar > mostFighters ? `An army has at most ${mostFighters} units.` : undefined);
}

/** A remedy for each key of a definition that needs one. */
export function definitionFaults(draft: Draft, id: string): Map<string, string> {
  const definition = draft.definition(id);
  const faults = faultsOf(definition);
  for (const [key, limits] of Object.entries(lookLimits)) {
    const fault = faultIn(definition[key] ?? 1, limits);
    if (fault) faults.set(key, fault);
  }
  return faults;
}

/** It does not stop a battle, which no model has a say in. */
export function lookWarning(draft: Draft, key: string, name: unknown): string | undefined {
  if (typeof name !== 'string' || (key !== 'modelId' && key !== 'spriteKey')) return;
  const drawn = key === 'spriteKey' ? idsNamed(draft.catalogue.drawn, name) : [];
  const found = drawn.length > 0 ? drawn : idsNamed(draft.catalogue.assets, name);
  if (found.length === 0) return 'The built folder has nothing of this name.';
  if (found.length > 1) return `This could be ${found.join(' or ')}. Rename one of them.`;
}

/** Of the definitions `ids`, only the keys that `counts` says matter. */
function faultsIn(draft: Draft, ids: string[], counts: (id: string, key: string) => boolean): Fault[] {
  const faults: Fault[] = ids.flatMap((id) =>
    [...definitionFaults(draft, id)]
      .filter(([key]) => counts(id, key))
      .map(([key, remedy]) => ({ message: `${key} of ${id}: ${remedy}`, id, control: key })),
  );
  draft.armies.forEach((army, side) => {
    if (army.length === 0) faults.push({ message: `${sideNames[side]} has no units.`, control: `add ${side}` });
    army.forEach(({ id }, i) => {
      const fault = companyFault(draft, side, i);
      if (fault) faults.push({ message: `${id} in ${sideNames[side]}: ${fault}`, control: `count ${side} ${i}` });
    });
  });
  const seed = seedFault(draft.seed);
  if (seed) faults.push({ message: `Seed: ${seed}`, control: 'seed' });
  try {
    if (faults.length === 0) draft.resolve();
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    faults.push({ message: `.play.json: ${error.message}.` });
  }
  return faults;
}

const enlistedIn = (draft: Draft) => [...new Set(draft.armies.flat().map(({ id }) => id))];

/** It is no fault, since only the game can tell its own id from a misspelt one. */
export function guessWarning(draft: Draft): string | undefined {
  const roots = new Set(enlistedIn(draft).flatMap((id) => draft.guessedRootOf(id) ?? []));
  const names = [...roots].map((id) => JSON.stringify(id)).join(', ');
  return names ? `The stats of ${names} are a guess: no asset or archetype has that id.` : undefined;
}

export function leftOutRemark({ leftOut }: Draft): string | undefined {
  if (leftOut.length === 0) return undefined;
  const more = leftOut.length > 4 ? ` and ${leftOut.length - 4} more` : '';
  return `Not in this battle: ${leftOut.slice(0, 4).join(', ')}${more}. Add any of them under Armies.`;
}

export const battleFaults = (draft: Draft): Fault[] => faultsIn(draft, enlistedIn(draft), () => true);

/** A value that was in the file already may be beyond the playtest, and yet right for the game. */
export function savingFaults(draft: Draft, saved: Draft): Fault[] {
  const valueIn = (each: Draft, id: string, key: string) => JSON.stringify(each.own(id)[key]);
  const isChanged = (id: string, key: string) =>
    key in draft.own(id) && valueIn(draft, id, key) !== valueIn(saved, id, key);
  return faultsIn(draft, draft.ids, isChanged);
}

/** The draft must have no `battleFaults`. */
export function planOf(draft: Draft): Plan {
  const [resolved, ids] = [draft.resolve(), enlistedIn(draft)];
  const definitions = ids.map((id) => ({ ...resolved.get(id)!, baseId: undefined }));
  const armies = draft.armies.map((army) =>
    army.flatMap(({ id, count }) => Array<number>(count).fill(ids.indexOf(id))),
  );
  return { definitions, setup: { seed: draft.seed as number, kinds: definitions.map(kindOf), armies } };
}
