import { el, fill } from '../dom.ts';
import type { Context } from '../page.ts';
import { problemsOf } from '../problems.ts';
import { bytesText, countText, downloadText } from '../quantities.ts';
import { outUrl } from '../release.ts';
import { linkTo } from '../routes.ts';
import { server, type Verdict } from '../server.ts';
import { verdictBadge } from '../verdict.ts';
import { likenessOf } from './thumbnail.ts';

/** `built` is an asset whose source is not known. */
export type Kind = 'model' | 'package' | 'scene' | 'sprite' | 'built';

export type Chore = 'picture' | 'verdict';

/** One asset or drawn sprite. What costs the server work is asked for only by `runChore`. */
export class Card {
  readonly id: string;
  readonly kind: Kind;
  readonly element: HTMLAnchorElement;
  path = '';
  /** The latest that has come. */
  verdict?: Verdict['verdict'];
  readonly #cause = el('span', { class: 'cause' });
  readonly #picture = el('div', { class: 'picture' });
  readonly #sizes = el('span', { class: 'muted sizes' });
  readonly #verdict = el('span', { class: 'verdict' });
  /** Each is what the picture or the verdict depends on: as it now is, and as it was when last asked for. */
  #wanted = { picture: '', verdict: '' };
  readonly #asked = { picture: '', verdict: '' };
  #isEmptyPivot = false;
  #hasPicture = false;

  constructor(id: string, kind: Kind) {
    this.id = id;
    this.kind = kind;
    const cut = id.lastIndexOf('/') + 1;
    const href = kind === 'sprite' ? linkTo('sprites', id) : linkTo('asset', id);
    const tag = kind === 'model' || kind === 'built' ? undefined : el('span', { class: 'badge kind' }, kind);
    this.element = el(
      'a',
      { class: 'card', href, title: id, tabIndex: -1, 'data-id': id },
      this.#picture,
      el(
        'span',
        { class: 'name' },
        el('span', { class: 'clipped muted' }, id.slice(0, cut)),
        el('b', { class: 'clipped' }, id.slice(cut)),
      ),
      this.#sizes,
      this.#cause,
      tag,
      this.#verdict,
    );
  }

  isDue(chore: Chore): boolean {
    return this.#asked[chore] !== this.#wanted[chore];
  }

  update({ release, status }: Context): void {
    const sprite = this.kind === 'sprite' ? release.sprites.get(this.id) : undefined;
    const built = sprite ? undefined : release.assets.get(this.id);
    const best = built?.models[0];
    this.#sizes.textContent = sprite
      ? `${bytesText(sprite.bytes)} · ${countText(sprite.sheets.length, 'sheet')}`
      : best
        ? `${downloadText(best.bytes, built.clipBytes)} · ${countText(best.triangles, 'triangle')}`
        : 'Source only';
    this.#isEmptyPivot = this.kind === 'scene' || best?.triangles === 0;
    // A built file's name has its hash.
    const picture = sprite?.path ?? best?.path ?? status.srcStamp;
    if (!this.#hasPicture) this.#asked.picture = '';
    this.#wanted = { picture, verdict: `${status.outStamp} ${status.srcStamp}` };
  }

  /** It never rejects. */
  async runChore(chore: Chore): Promise<void> {
    const stamp = (this.#asked[chore] = this.#wanted[chore]);
    if (chore === 'verdict') return this.#showVerdict(stamp);
    const made = await this.#fetchPicture(stamp);
    if (stamp !== this.#asked.picture) return;
    this.#hasPicture = !(made instanceof HTMLSpanElement);
    fill(this.#picture, made);
  }

  async #fetchPicture(stamp: string): Promise<HTMLElement> {
    if (this.#isEmptyPivot) return el('span', { class: 'muted' }, 'No mesh of its own');
    try {
      if (this.kind === 'sprite') return await likenessOf(outUrl(stamp));
      const image = el('img', { src: server.pictureUrl(this.id, stamp), alt: '', draggable: false });
      await image.decode();
      return image;
    } catch {
      return el('span', { class: 'muted' }, 'No picture');
    }
  }

  async #showVerdict(stamp: string): Promise<void> {
    let cause: string | undefined;
    const verdict = await server.verdict(this.id).catch((error) => void (cause = problemsOf(error)[0]?.message));
    if (stamp !== this.#asked.verdict) return;
    this.verdict = verdict?.verdict;
    fill(this.#verdict, verdict ? verdictBadge(verdict) : el('span', { class: 'badge', title: cause }, 'Unknown'));
    fill(this.#cause, verdict?.verdict === 'failed' && verdict.failures[0].message);
  }
}
