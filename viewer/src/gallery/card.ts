import { el, fill } from '../dom.ts';
import type { Context } from '../page.ts';
import { problemsOf } from '../problems.ts';
import { bytesText, countText } from '../quantities.ts';
import { outUrl } from '../release.ts';
import { linkTo } from '../routes.ts';
import { server } from '../server.ts';
import { verdictBadge } from '../verdict.ts';
import { likenessOf } from './thumbnail.ts';

/** `built` is an asset whose source is not known. */
export type Kind = 'model' | 'package' | 'scene' | 'sprite' | 'built';

/** One asset or drawn sprite. What costs the server work is asked for only by `runChore`. */
export class Card {
  readonly id: string;
  readonly kind: Kind;
  readonly element: HTMLAnchorElement;
  readonly #picture = el('div', { class: 'picture' });
  readonly #sizes = el('span', { class: 'muted sizes' });
  readonly #verdict = el('span', { class: 'verdict' });
  /** Each is what the picture or the verdict depends on: as it now is, and as it was when last asked for. */
  #wanted = { picture: '', verdict: '' };
  readonly #asked = { picture: '', verdict: '' };
  #isEmptyPivot = false;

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
      tag,
      this.#verdict,
    );
  }

  get hasChore(): boolean {
    return this.#asked.picture !== this.#wanted.picture || this.#asked.verdict !== this.#wanted.verdict;
  }

  update({ release, status }: Context): void {
    const sprite = this.kind === 'sprite' ? release.sprites.get(this.id) : undefined;
    const best = sprite ? undefined : release.assets.get(this.id)?.models[0];
    this.#sizes.textContent = sprite
      ? `${bytesText(sprite.bytes)} · ${countText(sprite.sheets.length, 'sheet')}`
      : best
        ? `${bytesText(best.bytes)} · ${countText(best.triangles, 'triangle')}`
        : 'Source only';
    this.#isEmptyPivot = this.kind === 'scene' || best?.triangles === 0;
    // A built file's name has its hash.
    const picture = sprite?.path ?? best?.path ?? status.srcStamp;
    this.#wanted = { picture, verdict: `${status.outStamp} ${status.srcStamp}` };
  }

  /** It never rejects. */
  async runChore(): Promise<void> {
    const chore = this.#asked.picture === this.#wanted.picture ? 'verdict' : 'picture';
    const stamp = (this.#asked[chore] = this.#wanted[chore]);
    const made = await (chore === 'picture' ? this.#fetchPicture(stamp) : this.#fetchVerdict());
    if (stamp === this.#asked[chore]) fill(chore === 'picture' ? this.#picture : this.#verdict, made);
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

  #fetchVerdict(): Promise<HTMLElement> {
    const unknown = (error: unknown) => el('span', { class: 'badge', title: problemsOf(error)[0]?.message }, 'Unknown');
    return server.verdict(this.id).then(verdictBadge, unknown);
  }
}
