import { emptyState } from '../dom.ts';
import type { Page } from '../page.ts';

export const playtestPage: Page = (root) => {
  root.append(emptyState('Playtest'));
  return { title: 'Playtest', update() {}, dispose() {} };
};
