// What every page shows of the server: its folders, its build, and what is wrong with either.
import { showDialog } from './dialog.ts';
import { button, el, fill } from './dom.ts';
import { problemList } from './problems.ts';
import { countText } from './quantities.ts';
import type { Status } from './server.ts';
import type { Link } from './watch.ts';

export class StatusBar {
  readonly #folders = el('div', { class: 'folders' });
  readonly #build = el('div', { class: 'row build', role: 'status', 'aria-label': 'Build' });
  readonly #lamp = el('span', { class: 'badge' });
  /** For the top bar. */
  readonly parts = [this.#folders, this.#build, this.#lamp];
  readonly notice = el('div', { class: 'notice', role: 'alert', hidden: true });
  #shown = '';

  show(link: Link, status?: Status): void {
    const { src, out = '', faults = [], build } = status ?? {};
    const showing = JSON.stringify([link, src, out, faults, build]);
    if (showing === this.#shown) return;
    this.#shown = showing;
    const isLive = link === 'live';
    const path = (text: string) => el('span', { title: text }, el('bdi', {}, text));
    fill(this.#folders, src !== undefined && [path(src), '→'], path(out));
    this.#lamp.className = `badge ${isLive ? 'good' : 'bad'}`;
    this.#lamp.textContent = isLive ? 'Live' : 'Offline';
    this.#showBuild(isLive ? build : undefined);
    this.notice.hidden = isLive && faults.length === 0;
    fill(
      this.notice,
      isLive && faults.length > 0 && problemList(faults),
      link === 'gone' && 'The server has stopped. Nothing here is updated or saved until you run shipshape view again.',
      link === 'elsewhere' && [
        'The server was restarted on other folders. This page cannot save until it is run on these again.',
        button('Reload', () => location.reload()),
      ],
    );
  }

  #showBuild(build: Status['build']): void {
    const { busy = false, done = 0, total = 0, errors = [] } = build ?? {};
    const progress = el('progress', total > 1 ? { max: total, value: done } : {});
    const list = () => showDialog('The last build', problemList(errors));
    fill(
      this.#build,
      busy && [total > 1 ? `Building: ${done} of ${total}` : 'Building', progress],
      errors.length > 0 &&
        button(countText(errors.length, 'error'), list, { class: 'badge bad', 'data-key': 'errors' }),
      build && !busy && errors.length === 0 && 'Watching',
    );
  }
}
