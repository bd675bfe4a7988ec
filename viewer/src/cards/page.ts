import { emptyState } from '../dom.ts';
import type { Page } from '../page.ts';

export const cardsPage: Page = (root) => {
  root.append(emptyState('Sprites'));
  return { title: 'Sprites', update() {}, dispose() {} };
};
