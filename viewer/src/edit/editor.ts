import type { Intersection } from 'three';

import type { SyncedPlayback } from '../asset/synced-playback.ts';
import type { Versions } from '../asset/versions.ts';
import type { Viewport } from '../asset/viewport.ts';
import type { Shortcut } from '../keys.ts';

/** What an editor has of the asset's page. */
export interface Bench {
  id: string;
  playback: SyncedPlayback;
  viewport: Viewport;
  versions: Versions;
}

/** The panel that takes the inspector's place. */
export interface Editor {
  /** Of its tab. */
  name: string;
  element: HTMLElement;
  shortcuts: Shortcut[];
  /** A click in the source's pane. */
  pick(hit?: Intersection): void;
  /** The source has changed on disk. */
  reload?(): void;
  /** The figures have new units. */
  restaged(): void;
  dispose(): void;
}
