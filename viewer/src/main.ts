// The shell: the top bar, the page that the address names, and the watch on the server.
import './style.css';

import { assetPage } from './asset/page.ts';
import { cardsPage } from './cards/page.ts';
import { button, el, emptyState, fill } from './dom.ts';
import { galleryPage } from './gallery/page.ts';
import { dispatchKey, listShortcuts, type Shortcut } from './keys.ts';
import type { Context, MountedPage, Page } from './page.ts';
import { playtestPage } from './playtest/page.ts';
import { errorBox } from './problems.ts';
import { routeOf } from './routes.ts';
import { type Link, Watch } from './watch.ts';

const pages = new Map<string, Page>([
  ['', galleryPage],
  ['asset', assetPage],
  ['sprites', cardsPage],
  ['playtest', playtestPage],
]);

const tabs = [
  el('a', { href: '#/' }, 'Gallery'),
  el('a', { href: '#/sprites' }, 'Sprites'),
  el('a', { href: '#/playtest' }, 'Playtest'),
];
const folders = el('div', { class: 'folders' });
const lamp = el('span', { class: 'badge' });
const notice = el('div', { class: 'notice', role: 'alert', hidden: true });
let root = el('main');
let route = routeOf(location.hash);
let mounted: MountedPage | undefined;

const shellShortcuts: Shortcut[] = [
  { keys: ['Shift+G', 'Shift+S', 'Shift+P'], does: 'Gallery, sprites, playtest', run: (i) => tabs[i].click() },
  { keys: ['?'], does: 'This list', run: () => listShortcuts(shortcuts()) },
];
const shortcuts = () => [...(mounted?.shortcuts ?? []), ...shellShortcuts];

const watch = new Watch({
  changed: (change) => (mounted ? mounted.update(context(), change) : mount()),
  linked: showLink,
});

const context = (): Context => ({
  ...watch.latest!,
  argument: route.argument,
  refresh: () => watch.poll(),
});

function mount(): void {
  if (!watch.latest) return;
  mounted?.dispose();
  mounted = undefined;
  root.replaceWith((root = el('main')));
  const { name } = (route = routeOf(location.hash));
  for (const tab of tabs) tab.ariaCurrent = tab.hash === `#/${name === 'asset' ? '' : name}` ? 'page' : null;
  try {
    mounted = pages.get(name)?.(root, context());
    if (!mounted) fill(root, emptyState('There is no such page', el('a', { href: '#/' }, 'Go to the gallery')));
  } catch (error) {
    fill(root, emptyState('This page cannot be shown', errorBox(error)));
  }
  document.title = mounted ? `${mounted.title} · Shipshape` : 'Shipshape';
}

function showLink(link: Link): void {
  const { src, out = '' } = watch.latest?.status ?? {};
  const path = (text: string) => el('span', { title: text }, el('bdi', {}, text));
  fill(folders, src !== undefined && [path(src), '→'], path(out));
  lamp.className = `badge ${link === 'live' ? 'good' : 'bad'}`;
  lamp.textContent = link === 'live' ? 'Live' : 'Offline';
  notice.hidden = link === 'live';
  fill(
    notice,
    link === 'gone' && 'The server has stopped. Nothing here is updated or saved until you run shipshape view again.',
    link === 'restarted' && [
      'The server was restarted, and may be showing other folders. This page can no longer save.',
      button('Reload', () => location.reload()),
    ],
  );
}

document.body.append(
  el(
    'header',
    { class: 'top' },
    el('span', { class: 'brand' }, 'Shipshape'),
    el('nav', { 'aria-label': 'Pages' }, tabs),
    folders,
    lamp,
    button('?', () => listShortcuts(shortcuts()), { class: 'quiet', 'aria-label': 'Keys', title: 'Keys (?)' }),
  ),
  notice,
  root,
);
addEventListener('hashchange', mount);
addEventListener('keydown', (event) => dispatchKey(event, shortcuts()));
watch.start();
