import { button, checkbox, el } from '../dom.ts';
import type { Shortcut } from '../keys.ts';
import type { SyncedPlayback } from './synced-playback.ts';
import { steeringShortcuts } from './steering.ts';
import type { Viewport } from './viewport.ts';

export interface ViewControls {
  element: HTMLElement;
  shortcuts: Shortcut[];
  update(): void;
}

/** The controls for how an asset is looked at. */
export function viewControls(playback: SyncedPlayback, viewport: Viewport): ViewControls {
  const { cameraRig, marks } = viewport;
  const changing = (change: () => unknown) => () => {
    change();
    update();
    viewport.invalidate();
  };
  const play = button(
    '',
    changing(() => (playback.isPlaying = !playback.isPlaying)),
    { class: 'play', title: 'Space' },
  );
  const cameras = ['Orbit', 'Game size'].map((name, i) =>
    button(
      name,
      changing(() => (cameraRig.isGame = i === 1)),
      { title: 'G' },
    ),
  );
  const frame = button('Frame', () => viewport.frame(), { title: 'F' });
  // They are the overlay's legend too.
  const captions = {
    axes: el('span', {}, el('span', { class: 'axis' }, 'Axes'), ', ', el('span', { class: 'fit' }, 'hubs')),
    sockets: el('span', { class: 'socket' }, 'Sockets'),
  };
  const [axes, sockets] = (['axes', 'sockets'] as const).map((mark) =>
    checkbox(
      captions[mark],
      marks[mark],
      changing(() => (marks[mark] = !marks[mark])),
    ),
  );
  const views = (['difference', 'wireframe'] as const).map((view, i) =>
    checkbox(
      ['Difference', 'Wireframe'][i],
      viewport.shows[view],
      changing(() => (viewport.shows[view] = !viewport.shows[view])),
    ),
  );
  function update(): void {
    play.textContent = playback.isPlaying ? 'Pause' : 'Play';
    cameras.forEach((camera, i) => (camera.ariaPressed = String(cameraRig.isGame === (i === 1))));
  }
  update();
  const camera = el('div', { class: 'segmented', role: 'group', 'aria-label': 'Camera' }, cameras);
  return {
    element: el(
      'div',
      { class: 'toolbar' },
      play,
      camera,
      frame,
      el('span', { class: 'spacer' }),
      el('div', { class: 'row marks' }, views, axes, sockets),
    ),
    shortcuts: [
      ...steeringShortcuts(viewport),
      { keys: ['F'], does: 'Frame the asset', run: () => viewport.frame() },
      { keys: ['G'], does: 'Game size, or orbit', run: changing(() => (cameraRig.isGame = !cameraRig.isGame)) },
      { keys: ['Space'], does: 'Pause or play', run: () => play.click() },
      { keys: ['D', 'W'], does: 'Heat map of the difference; wireframe', run: (i) => views[i].control?.click() },
      { keys: ['A'], does: 'Axes and hubs', run: () => axes.control?.click() },
      { keys: ['S'], does: 'Sockets', run: () => sockets.control?.click() },
    ],
    update,
  };
}
