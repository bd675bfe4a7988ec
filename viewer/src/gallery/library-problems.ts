import { button, el, fill } from '../dom.ts';
import { errorBox, problemList } from '../problems.ts';
import { type Problem, server } from '../server.ts';
import { changesIn } from '../setup/remedies.ts';

/** What is wrong with the library as a whole, with a button where a setting would put it right. */
export class LibraryProblems {
  readonly #list = el('div');
  readonly #outcome = el('div', { class: 'row', role: 'status' });
  readonly element = el('div', { class: 'library-problems' }, this.#list, this.#outcome);
  readonly #refresh: () => Promise<void>;

  constructor(refresh: () => Promise<void>) {
    this.#refresh = refresh;
  }

  show(problems: Problem[], canFix: boolean): void {
    const fixOf = (problem: Problem) => {
      const changes = canFix ? changesIn(problem.remedy) : [];
      if (changes.length === 0) return undefined;
      const isOfAsset = changes[0].path[0] === 'assets';
      const id = isOfAsset ? changes[0].path[1] : '';
      const own = changes.map(({ path, value }) => ({ path: path.slice(isOfAsset ? 2 : 0), value }));
      const label = isOfAsset ? `Make one unit of ${id}` : 'Build them too';
      return button(label, () => this.#take(() => server.changeSettings(id, label, own), id));
    };
    fill(this.#list, problems.length > 0 && problemList(problems, 'warn', fixOf));
  }

  /** With an `id`, it offers to undo that. */
  async #take(step: () => Promise<unknown>, id?: string): Promise<void> {
    const undo = () => this.#take(() => server.travelSettings(id!, 'undo'));
    const saved = () => id !== undefined && ['Saved in shipshape.json.', button('Undo', undo)];
    fill(this.#outcome, await step().then(saved, errorBox));
    await this.#refresh();
  }
}
