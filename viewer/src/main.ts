// The shell: the top bar, the page that the address names, and the watch on the server.
import './style.css';

import { assetPage } from './asset/page.ts';
import { cardsPage } from './cards/page.ts';
import { button, el, emptyState, fill } from './dom.ts';
import { acceptDrops, addDownloads } from './drop.ts';
import { galleryPage } from './gallery/page.ts';
import { dispatchKey, followFocus, listShortcuts, type Shortcut } from './keys.ts';
import type { Context, MountedPage, Page } from './page.ts';
import { playtestPage } from './playtest/page.ts';
import { errorBox } from './problems.ts';
import { routeOf } from './routes.ts';
import { StatusBar } from './status-bar.ts';
import { Watch } from './watch.ts';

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
const statusBar = new StatusBar();
let root = el('main');
let route = routeOf(location.hash);
let mounted: MountedPage | undefined;

const shellShortcuts: Shortcut[] = [
  { keys: ['Shift+G', 'Shift+S', 'Shift+P'], does: 'Gallery, sprites, playtest', run: (i) => tabs[i].click() },
  { keys: ['?'], does: 'This list', run: () => listShortcuts(shortcuts()) },
];
const shortcuts = () => [...(mounted?.shortcuts ?? []), ...shellShortcuts];

const watch: Watch = new Watch({
  changed: (change) => (mounted ? mounted.update(context(), change) : mount()),
  polled: (link) => statusBar.show(link, watch.latest?.status),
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

document.body.append(
  el(
    'header',
    { class: 'top' },
    el('span', { class: 'brand' }, 'Shipshape'),
    el('nav', { 'aria-label': 'Pages' }, tabs),
    statusBar.parts,
    button('?', () => listShortcuts(shortcuts()), { class: 'quiet', 'aria-label': 'Keys', title: 'Keys (?)' }),
  ),
  statusBar.notice,
  root,
);
addEventListener('hashchange', mount);
addEventListener('keydown', (event) => dispatchKey(event, shortcuts()));
followFocus();
acceptDrops(document.body, 'Drop a download to add it to the sources', (files) => void addDownloads(files, context()));
watch.start();
