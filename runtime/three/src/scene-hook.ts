import type { Camera, Scene, WebGLRenderer } from 'three';

export type RenderListener = (renderer: WebGLRenderer, scene: Scene, camera: Camera) => void;

const hooks = new WeakMap<Scene, SceneHook>();

/** Shares a scene's `onBeforeRender` with the game. Listeners run after the game's own hook, whenever that was set. */
export class SceneHook {
  readonly #scene: Scene;
  readonly #listeners = new Set<RenderListener>();
  #hook?: Scene['onBeforeRender'];
  #gamesHook?: Scene['onBeforeRender'];

  private constructor(scene: Scene) {
    this.#scene = scene;
  }

  static of(scene: Scene): SceneHook {
    if (!hooks.has(scene)) hooks.set(scene, new SceneHook(scene));
    return hooks.get(scene)!;
  }

  /** Call it before each render. A listener runs once, even if the game's hook calls the one that it replaced. */
  keep(listener: RenderListener): void {
    const scene = this.#scene;
    this.#listeners.add(listener);
    if (scene.onBeforeRender === this.#hook) return;
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on the scene.
    const gamesHook = (this.#gamesHook = scene.onBeforeRender);
    const hook: Scene['onBeforeRender'] = (...parameters) => {
      gamesHook.apply(scene, parameters);
      if (this.#hook === hook) for (const each of this.#listeners) each(parameters[0], scene, parameters[2]);
    };
    scene.onBeforeRender = this.#hook = hook;
  }

  delete(listener: RenderListener): void {
    if (!this.#listeners.delete(listener) || this.#listeners.size > 0) return;
    if (this.#scene.onBeforeRender === this.#hook) this.#scene.onBeforeRender = this.#gamesHook!;
    this.#hook = undefined;
  }
}
