import type { Change } from './page.ts';
import { readRelease, type Release } from './release.ts';
import { server, type Status } from './server.ts';

const interval_ms = 500;

export type Link = 'live' | 'gone' | 'elsewhere';

interface Listener {
  changed(change: Change): void;
  /** After every answer, and every failure to get one. */
  polled(link: Link): void;
}

/** Asks the server whether a build has finished or a source has changed. */
export class Watch {
  latest?: { status: Status; release: Release };
  readonly #listener: Listener;
  #link?: Link;
  #queue = Promise.resolve();

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  start(): void {
    void this.poll().then(() => setTimeout(() => this.start(), interval_ms));
  }

  /** One at a time, so that an older answer cannot replace a newer one. */
  poll(): Promise<void> {
    return (this.#queue = this.#queue.then(() => this.#ask()).catch(reportError));
  }

  async #ask(): Promise<void> {
    const before = this.latest;
    const status = await server.status().catch(() => undefined);
    if (!status) return this.#setLink('gone');
    if (before && status.folders !== before.status.folders) return this.#setLink('elsewhere');
    // What failed while the server was away is to be tried again.
    const isBack = this.#link !== 'live' || status.token !== before?.status.token;
    const change = {
      built: isBack || status.outStamp !== before?.status.outStamp,
      sources: isBack || status.srcStamp !== before?.status.srcStamp,
    };
    const release = change.built ? await readRelease().catch(() => undefined) : before?.release;
    if (!release) return this.#setLink('gone');
    this.latest = { status, release };
    this.#setLink('live');
    if (change.built || change.sources) this.#listener.changed(change);
  }

  #setLink(link: Link): void {
    this.#listener.polled((this.#link = link));
  }
}
