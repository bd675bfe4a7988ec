// A `.play.json` as the form has it. It is edited in place, so whatever the form does not know stays as it was.
import {
  type Definition,
  type Override,
  type PlayFile,
  resolveDefinitions,
} from '../../../runtime/three/src/definitions.ts';
import { parseExactly } from '../exact-json.ts';
import { baseDefinitions, type Catalogue, type Company, idsOf, standInFor, usualArmies } from './roster.ts';

/** `game`: the file patches or clones it, and only the game knows what it is. */
export type Origin = 'asset' | 'archetype' | 'clone' | 'game';

const ownKey = 'shipshapePlaytest';
const armyKeys = ['blue', 'red'];

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const hasId = (value: unknown) => isObject(value) && typeof value.id === 'string' && value.id !== '';
const isClone = (entry: Override) => typeof entry.baseId === 'string';

function toPlay(json: unknown): PlayFile {
  const need = (isMet: boolean, what: string) => {
    if (!isMet) throw new Error(`.play.json cannot be used: ${what}. Correct it in an editor.`);
  };
  need(isObject(json), 'it is not a JSON object');
  const { defOverrides = {} } = json as PlayFile;
  need(isObject(defOverrides), '"defOverrides" is not an object');
  need(defOverrides.units === undefined || Array.isArray(defOverrides.units), '"defOverrides.units" is not a list');
  return parseExactly(JSON.stringify(json)) as PlayFile;
}

export class Draft {
  readonly play: PlayFile;
  /** The asset that the usual armies begin with. */
  favourite?: string;
  #catalogue: Catalogue = { assets: [], drawn: [] };
  #bases = new Map<string, Definition>();

  /** Throws if `json` has no place for definitions. */
  constructor(json: unknown, catalogue: Catalogue) {
    this.play = toPlay(json ?? {});
    this.catalogue = catalogue;
  }

  get catalogue(): Catalogue {
    return this.#catalogue;
  }

  set catalogue(catalogue: Catalogue) {
    this.#catalogue = catalogue;
    this.#bases = new Map(baseDefinitions(catalogue).map((base) => [base.id, base]));
  }

  get ids(): string[] {
    const named = this.#entries().flatMap((entry) =>
      entry.baseId && isClone(entry) ? [entry.baseId, entry.id] : [entry.id],
    );
    return [...new Set([...this.#bases.keys(), ...named])];
  }

  originOf(id: string): Origin {
    if (this.baseIdOf(id) !== undefined) return 'clone';
    if (!this.#bases.has(id)) return 'game';
    return idsOf(this.#catalogue).includes(id) ? 'asset' : 'archetype';
  }

  baseIdOf(id: string): string | undefined {
    return this.#entries(id).findLast(isClone)?.baseId;
  }

  clonesOf(id: string): string[] {
    return this.ids.filter((other) => this.baseIdOf(other) === id);
  }

  /** The keys that the file gives it. */
  own(id: string): Record<string, unknown> {
    const merged = this.#layers(id).reduce<object>((all, entry) => ({ ...all, ...entry }), {});
    return Object.fromEntries(Object.entries(merged).filter(([key]) => key !== 'id' && key !== 'baseId'));
  }

  /** What it would be without those. Unlike `resolve`, it has an answer for a file with mistakes, so they can be fixed. */
  inherited(id: string): Definition {
    const line = this.#lineOf(id);
    const root = this.#baseOf(line.at(-1)!);
    return line.slice(1).reduceRight<Definition>((all, each) => ({ ...all, ...this.own(each) }), { ...root, id });
  }

  /** The id that it comes down from, if that is the game's own, or misspelt. */
  guessedRootOf(id: string): string | undefined {
    const root = this.#lineOf(id).at(-1)!;
    return this.originOf(root) === 'game' ? root : undefined;
  }

  definition(id: string): Definition {
    return { ...this.inherited(id), ...this.own(id) };
  }

  /** As the kit reads the file. Throws a `DefinitionError`. */
  resolve(): Map<string, Definition> {
    const bases = this.ids.filter((id) => this.originOf(id) !== 'clone').map((id) => this.#baseOf(id));
    return resolveDefinitions(bases, this.play);
  }

  /** With `undefined`, it inherits that key again. */
  set(id: string, key: string, value: unknown): void {
    const layers = this.#layers(id);
    if (value === undefined) {
      for (const entry of layers) delete entry[key];
      this.#drop(layers.filter((entry) => Object.keys(entry).length === 1));
    } else if (layers.length === 0) this.#units().push({ id, [key]: value });
    else (layers.findLast((entry) => Object.hasOwn(entry, key)) ?? layers.at(-1)!)[key] = value;
  }

  clone(baseId: string, id: string): void {
    this.#units().push({ id, baseId });
  }

  /** Takes its entries out of the file, and it out of the armies if that leaves nothing of it. */
  remove(id: string): void {
    this.#drop(this.#entries(id));
    if (this.ids.includes(id)) return;
    this.armies.forEach((army, side) => {
      const rest = army.filter((company) => company.id !== id);
      if (rest.length < army.length) this.setArmy(side, rest);
    });
  }

  /** A count is whatever was written or typed. */
  get armies(): Company[][] {
    return armyKeys.map((key, side) => {
      const army = this.#settings[key];
      return Array.isArray(army) && army.every(hasId)
        ? (army as Company[])
        : usualArmies(this.#catalogue, this.favourite)[side];
    });
  }

  /** Both are written, so that the other no longer follows the manifest. */
  setArmy(side: number, army: Company[]): void {
    const [blue, red] = this.armies.with(side, army);
    this.play[ownKey] = { ...this.#settings, blue, red };
  }

  /** The assets and sprites that the usual armies have no room for. None once the armies have been chosen. */
  get leftOut(): string[] {
    const enlisted = new Set(this.armies.flat().map(({ id }) => id));
    return this.#settings.blue ? [] : idsOf(this.#catalogue).filter((id) => !enlisted.has(id));
  }

  isEnlisted(id: string): boolean {
    return this.armies.flat().some((company) => company.id === id);
  }

  enlist(side: number, id: string, count: number): void {
    this.setArmy(side, [...this.armies[side], { id, count }]);
  }

  get seed(): unknown {
    return this.#settings.seed ?? 1;
  }

  set seed(seed: unknown) {
    this.play[ownKey] = { ...this.#settings, seed };
  }

  get #settings(): Record<string, unknown> {
    const settings = this.play[ownKey];
    return isObject(settings) ? settings : {};
  }

  /** It, its base, and so on, as far as a cycle. */
  #lineOf(id: string): string[] {
    const line = [id];
    for (let base = this.baseIdOf(id); base !== undefined && !line.includes(base); base = this.baseIdOf(base))
      line.push(base);
    return line;
  }

  #baseOf(id: string): Definition {
    const { modelId, spriteKey } = this.#bases.get('soldier')!;
    return this.#bases.get(id) ?? { ...standInFor(id), modelId, spriteKey };
  }

  #units(): Override[] {
    return ((this.play.defOverrides ??= {}).units ??= []);
  }

  #entries(id?: string): Override[] {
    return (this.play.defOverrides?.units ?? []).filter((entry) => hasId(entry) && entry.id === (id ?? entry.id));
  }

  /** In the order in which the kit lays them over each other: the last clone, then every patch. */
  #layers(id: string): Override[] {
    const entries = this.#entries(id);
    return [...entries.filter(isClone).slice(-1), ...entries.filter((entry) => !isClone(entry))];
  }

  #drop(entries: Override[]): void {
    for (const entry of entries) this.#units().splice(this.#units().indexOf(entry), 1);
  }
}
