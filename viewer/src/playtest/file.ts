// The draft, and the `.play.json` that it came from.
import { parseExactly } from '../exact-json.ts';
import { type SavedPlay, server } from '../server.ts';
import { Draft } from './draft.ts';
import type { Catalogue } from './roster.ts';

/** An empty list of overrides is what is left of a change that was taken back. */
function textOf({ play }: Draft): string {
  return JSON.stringify({ ...play, defOverrides: { units: [], ...play.defOverrides } });
}

export class PlayDocument {
  draft: Draft;
  /** As it is on disk. */
  saved: Draft;
  /** Undefined until it has been read, and while it cannot be. */
  source?: SavedPlay;
  #saves = 0;

  constructor(catalogue: Catalogue) {
    [this.draft, this.saved] = [new Draft(null, catalogue), new Draft(null, catalogue)];
  }

  get isChanged(): boolean {
    return textOf(this.draft) !== textOf(this.saved);
  }

  /** Also when only the address has put other armies on the field. */
  get isUnsaved(): boolean {
    this.saved.catalogue = this.draft.catalogue;
    return this.isChanged || JSON.stringify(this.draft.armies) !== JSON.stringify(this.saved.armies);
  }

  /** Resolves to whether the draft was replaced, which one with changes is only if `discards`. */
  async read(discards: boolean): Promise<boolean> {
    const saves = this.#saves;
    const source = await server.readPlay();
    // An answer that a save overtook is of the file as it was.
    if (saves !== this.#saves) return false;
    if (!discards && (this.isChanged || source.stamp === this.source?.stamp)) return false;
    const { catalogue, favourite } = this.draft;
    [this.draft, this.saved] = [new Draft(source.play, catalogue), new Draft(source.play, catalogue)];
    this.draft.favourite = favourite;
    this.source = source;
    return true;
  }

  /** The server refuses if the file has changed since it was read. */
  async save(): Promise<void> {
    if (!this.source)
      throw new Error('.play.json could not be read, so it is not replaced. Fix it, and read it again.');
    // The file would otherwise open with other armies than those on show.
    if (this.draft.favourite !== undefined) this.draft.setArmy(0, this.draft.armies[0]);
    const sent = parseExactly(JSON.stringify(this.draft.play)) as object;
    this.source = await server.savePlay(sent, this.source.stamp);
    this.#saves++;
    this.saved = new Draft(sent, this.draft.catalogue);
  }
}
