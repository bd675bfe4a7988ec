import { type CompressedTexture, LoadingManager, type WebGLRenderer } from 'three';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { WorkerPool } from 'three/addons/utils/WorkerPool.js';

import { type Downloads, messageOf } from './downloads.ts';

class WatchedPool extends WorkerPool {
  readonly #onError: (cause: string) => void;

  constructor(onError: (cause: string) => void) {
    super();
    this.#onError = onError;
  }

  override setWorkerCreator(create: () => Worker): void {
    super.setWorkerCreator(() => {
      const worker = create();
      worker.addEventListener('error', ({ message }) =>
        this.#onError(`its worker failed${message ? `: ${message}` : ''}`),
      );
      return worker;
    });
  }
}

/** A `KTX2Loader` that finds its files under Vite, and fails where that one would wait for ever. */
export class Transcoder extends KTX2Loader {
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #warn: (cause: string) => void;
  #failure?: Error;
  #isDisposed = false;

  constructor(renderer: WebGLRenderer, path: string | undefined, downloads: Downloads, warn: (cause: string) => void) {
    super(new LoadingManager());
    this.#warn = warn;
    this.workerPool = new WatchedPool((cause) => this.#fail(cause));
    if (path) this.setTranscoderPath(path.replace(/\/?$/, '/'));
    this.detectSupport(renderer);
    this.manager.setURLModifier((asked) => {
      // Vite 6 and 7 move three.js's code to a folder of their own, and leave behind the files that it looks for beside it.
      const url = asked.replace(/\/\.vite\/(?=libs\/basis\/)/, '/three/examples/jsm/');
      // A worker that is given a damaged module says nothing.
      const check = async (response: Response) => {
        if (!WebAssembly.validate(await response.arrayBuffer())) throw new Error('it is not WebAssembly');
      };
      if (/\.wasm(\?|$)/.test(url)) downloads.get(url, check).catch((error) => this.#fail(messageOf(error)));
      return url;
    });
  }

  override parse(
    buffer: ArrayBuffer,
    onLoad: (texture: CompressedTexture) => void = () => {},
    onError: (error: unknown) => void = () => {},
  ): void {
    if (this.#failure) return onError(this.#failure);
    const ending =
      <T>(report: (result: T) => void) =>
      (result: T) =>
        this.#waiting.delete(onError) && report(result);
    this.#waiting.add(onError);
    super.parse(buffer, ending(onLoad), ending(onError));
  }

  override dispose(): this {
    this.#isDisposed = true;
    super.dispose();
    return this;
  }

  #fail(cause: string): void {
    if (this.#isDisposed) return;
    this.#failure = new Error(cause);
    this.#warn(cause);
    for (const reject of this.#waiting) reject(this.#failure);
    this.#waiting.clear();
  }
}
