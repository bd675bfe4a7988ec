import type { Intersection } from 'three';

import type { SyncedPlayback } from '../asset/synced-playback.ts';
import type { Versions } from '../asset/versions.ts';
import type { Viewport } from '../asset/viewport.ts';
import type { Shortcut } from '../keys.ts';
import type { Sources } from '../server.ts';
import type { AssetSettings } from '../setup/settings.ts';

/** What an editor has of the asset's page. */
export interface Bench {
  id: string;
  playback: SyncedPlayback;
  viewport: Viewport;
  versions: Versions;
  settings: AssetSettings;
  /** The whole library. */
  sources: Sources['assets'];
}

/** The panel that takes the inspector's place. */
export interface Editor {
  /** Of its tab, and the key that turns to it. */
  name: string;
  key: string;
  /** It is hidden while another is on show. */
  element: HTMLElement;
  shortcuts: Shortcut[];
  /** The camera stays where it is, unless the model would leave the picture. */
  holdsCamera?: boolean;
  /** A click in the source's pane, with all that its ray meets. */
  pick(hits: Intersection[]): void;
  /** The source has changed on disk. */
  reload?(): void;
  /** The figures have new units. */
  restaged(): void;
  /** After each frame, while it is on show. */
  drawn?(): void;
  dispose(): void;
}
