import { el } from './dom.ts';
import type { Verdict } from './server.ts';

const looks: Record<Verdict['verdict'], [caption: string, tone: string, meaning: string]> = {
  passed: ['Passed', 'good', 'Every LOD keeps what a game reads from the source.'],
  failed: ['Failed', 'bad', 'It cannot be built, or what was built is not fit to ship.'],
  stale: ['Stale', 'warn', 'Its source or its settings have changed since it was built.'],
  unbuilt: ['Not built', '', 'It has a source, and nothing has been built from that.'],
  intact: ['Intact', 'good', 'Its files have their hashes. There is no source to compare them with.'],
};

export const verdictCaptions = Object.entries(looks).map(([verdict, [caption]]) => ({ verdict, caption }));

export const meaningOf = ({ verdict }: Verdict) => looks[verdict][2];

export function verdictBadge({ verdict, failures }: Verdict): HTMLElement {
  const [caption, tone, meaning] = looks[verdict];
  const title = [meaning, ...(verdict === 'failed' ? failures.map(({ message }) => message) : [])].join('\n');
  return el('span', { class: `badge ${tone}`, title, 'data-verdict': verdict }, caption);
}
