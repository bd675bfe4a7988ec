import type { Shortcut } from './keys.ts';
import type { Release } from './release.ts';
import type { Status } from './server.ts';

export interface Context {
  status: Status;
  /** The built folder's manifest. */
  release: Release;
  /** What follows the page's own name in the address, decoded: the id in `#/asset/<id>`. */
  argument: string;
  /** Asks the server now what has changed, as after a write. It resolves once the page has been told. */
  refresh(): Promise<void>;
}

export interface Change {
  /** A build has finished, or a built file has come or gone. */
  built: boolean;
  sources: boolean;
}

export interface MountedPage {
  /** For the window's title bar. */
  title: string;
  /** The shell listens for these, and lists them under `?`. */
  shortcuts?: Shortcut[];
  /** The camera, the selection and any unsaved form must outlive this. */
  update(context: Context, change: Change): void;
  dispose(): void;
}

/** `root` is an empty flex column that fills the window under the top bar. The shell removes it. */
export type Page = (root: HTMLElement, context: Context) => MountedPage;
