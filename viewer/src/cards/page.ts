// Sprite cards: every mode of one sprite, in 2D beside 3D.
import './cards.css';

import { SpriteArt } from '../../../runtime/three/src/index.ts';
import { el, emptyState, fill } from '../dom.ts';
import type { Context, Page } from '../page.ts';
import { commandBox, errorBox } from '../problems.ts';
import { outUrl, type Release } from '../release.ts';
import { linkTo, routeOf } from '../routes.ts';
import { Deck } from './deck.ts';
import { Subject } from './subject.ts';

interface Choice {
  id: string;
  group: 'Drawn' | 'Baked';
  path: string;
}

function choicesIn({ sprites, assets }: Release): Choice[] {
  return [
    ...[...sprites].map(([id, { path }]): Choice => ({ id, group: 'Drawn', path })),
    ...[...assets].flatMap(([id, { sprite }]): Choice[] => (sprite ? [{ id, group: 'Baked', path: sprite.path }] : [])),
  ];
}

function howToGetOne({ status, release }: Context): HTMLElement {
  if (release.fault) return emptyState('The manifest cannot be used', errorBox(new Error(release.fault)));
  return emptyState(
    'There are no sprites yet',
    el('p', {}, 'Bake one from each model:'),
    commandBox(`${status.buildCommand ?? 'shipshape build SRC -o OUT'} --sprites`),
    el('p', {}, 'Or put a drawn .sprite.json among the sources, and build. This makes one from Aseprite’s export:'),
    commandBox('shipshape sprites hero.json -o SRC'),
  );
}

export const cardsPage: Page = (root, context) => {
  const deck = new Deck();
  const picker = el('select', { 'aria-label': 'Sprite', onchange: () => choose(picker.selectedIndex) });
  const noWebGl = !deck.studio.has3d && el('span', { class: 'badge warn' }, 'No WebGL 2, so no 3D');
  const toolbar = el('div', { class: 'toolbar cards-bar' }, picker, deck.controls, noWebGl);
  const message = el('div', { class: 'cards-message' });
  root.append(toolbar, message, deck.element);
  let choices: Choice[] = [];
  /** Whose cards are on show or on their way. */
  let chosen: Choice | undefined;

  async function show(choice: Choice | undefined): Promise<void> {
    const isSame = choice?.path === chosen?.path && !message.hasChildNodes();
    chosen = choice;
    if (!choice) return deck.show(undefined);
    if (isSame) return;
    try {
      const art = await SpriteArt.load(outUrl(choice.path));
      if (chosen?.path !== choice.path) return art.dispose();
      fill(message);
      deck.show(new Subject(art));
    } catch (error) {
      if (chosen?.path !== choice.path) return;
      deck.show(undefined);
      fill(message, emptyState(`${choice.id} cannot be shown`, errorBox(error)));
    }
  }

  function choose(index: number): void {
    if (choices.length === 0) return;
    picker.selectedIndex = (index + choices.length) % choices.length;
    const choice = choices[picker.selectedIndex];
    history.replaceState(null, '', linkTo('sprites', choice.id));
    void show(choice);
  }

  function list(latest: Context): void {
    choices = choicesIn(latest.release);
    const groups = [...Map.groupBy(choices, ({ group }) => group)];
    fill(
      picker,
      groups.map(([label, members]) =>
        el(
          'optgroup',
          { label },
          members.map(({ id }) => el('option', { value: id }, id)),
        ),
      ),
    );
    toolbar.hidden = choices.length === 0;
    if (choices.length === 0) fill(message, howToGetOne(latest));
    const { id: wanted = routeOf(location.hash).argument, group: itsGroup } = chosen ?? {};
    const place = choices.findIndex(({ id, group }) => id === wanted && group === (itsGroup ?? group));
    picker.selectedIndex = Math.max(place, 0);
    if (place < 0 && wanted !== '' && choices.length > 0) {
      chosen = undefined;
      picker.selectedIndex = -1;
      deck.show(undefined);
      return fill(message, emptyState('There is no such sprite', el('code', {}, wanted), 'Choose another above.'));
    }
    void show(choices.at(picker.selectedIndex));
  }

  list(context);
  return {
    title: 'Sprites',
    shortcuts: [
      { keys: ['[', ']'], does: 'The sprite before or after', run: (i) => choose(picker.selectedIndex + 2 * i - 1) },
      ...deck.shortcuts,
    ],
    update: (latest, { built }) => built && list(latest),
    dispose() {
      chosen = undefined;
      deck.dispose();
    },
  };
};
