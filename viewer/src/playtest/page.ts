// The playtest: a form for `.play.json` beside the battle that it describes.
import './playtest.css';

import { button, el, fill } from '../dom.ts';
import type { Page } from '../page.ts';
import type { Release } from '../release.ts';
import { Arena } from './arena.ts';
import { PlayDocument } from './file.ts';
import { Form } from './form/form.ts';
import { battleFaults, planOf } from './plan.ts';
import type { Catalogue } from './roster.ts';

const catalogueOf = ({ assets, sprites }: Release): Catalogue => ({
  assets: [...assets.keys()],
  drawn: [...sprites.keys()],
});

/** It outlives the page, so that a look at the gallery loses no edit. */
let kept: PlayDocument | undefined;
addEventListener('beforeunload', (event) => kept?.isChanged && event.preventDefault());

export const playtestPage: Page = (root, { release, argument }) => {
  const file = (kept ??= new PlayDocument(catalogueOf(release)));
  file.draft.catalogue = catalogueOf(release);
  const form = new Form(file);
  const run = (resumes = true) => {
    if (!form.refuse(battleFaults(file.draft), 'Not run.')) arena.fight(planOf(file.draft), resumes);
  };
  const runButton = button(['Run ', el('kbd', {}, 'Ctrl+Enter')], () => run(), { class: 'primary' });
  const arena = new Arena(runButton, { get: () => form.selected, set: (id) => form.select(id) });
  const unknown = el('div');
  const noteUnknown = () => {
    const isUnknown = argument !== '' && !file.draft.ids.includes(argument);
    const text = [
      'Nothing that is built or defined is called ',
      el('code', {}, argument),
      '. These are the usual armies.',
    ];
    fill(unknown, isUnknown && el('p', { class: 'notice', role: 'alert' }, el('span', {}, text)));
  };
  root.append(unknown, el('div', { class: 'workspace playtest' }, arena.element, form.element));

  const mounted = new AbortController();
  // The file may have been edited in another window.
  addEventListener('focus', () => void form.read(), { signal: mounted.signal });
  void form.read().then(() => {
    if (mounted.signal.aborted) return;
    const { draft } = file;
    if (draft.ids.includes(argument)) {
      draft.favourite = argument;
      if (!draft.isEnlisted(argument)) draft.enlist(0, argument, 3);
    }
    noteUnknown();
    form.select(argument);
    run(false);
  });

  return {
    title: 'Playtest',
    shortcuts: [
      { keys: ['Ctrl+Enter'], does: 'Run what is in the form', run: () => run(), whileTyping: true },
      { keys: ['Ctrl+S'], does: 'Save .play.json', run: () => form.save(), whileTyping: true },
      { keys: ['C'], does: 'Clone this definition', run: () => form.clone() },
      { keys: ['A'], does: 'Definition or armies', run: () => form.turn() },
      {
        keys: ['Escape'],
        does: 'Leave the form for the field',
        run: () => root.querySelector('canvas')?.focus(),
        whileTyping: true,
      },
      ...arena.shortcuts,
    ],
    update(context, { built }) {
      void form.read();
      if (!built) return;
      form.forgetRefusal();
      const [before, catalogue] = [file.draft.catalogue, catalogueOf(context.release)];
      arena.reloadModels();
      if (JSON.stringify(before) === JSON.stringify(catalogue)) return;
      file.draft.catalogue = catalogue;
      noteUnknown();
      form.draw();
      // Until the first build, there were only plain cards to watch.
      if (before.assets.length + before.drawn.length === 0) run(false);
    },
    dispose() {
      mounted.abort();
      arena.dispose();
    },
  };
};
