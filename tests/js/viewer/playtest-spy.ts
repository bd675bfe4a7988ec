// Watches a page's scenes through the hook that three.js has for its devtools, so the page needs none of its own.
import type { Page } from 'playwright-core';
import type { Camera, Scene, WebGLRenderer } from 'three';

export interface Spy {
  renderers: number;
  frames: number;
  /** The latest of each name that was rendered. */
  scenes: Map<string, Scene>;
  /** Called with each picture. */
  onRender?: (scene: Scene, camera: Camera) => void;
}

declare global {
  var spy: Spy;
}

export interface Pace {
  /** What the page is told that each frame took, however long it did. */
  frame_ms?: number;
  /** Software WebGL is slow, so only one picture in this many is really drawn. */
  drawsOneIn?: number;
}

function install({ frame_ms, drawsOneIn = 1 }: Pace): void {
  globalThis.spy = { renderers: 0, frames: 0, scenes: new Map() };
  const devtools = new EventTarget();
  Object.assign(globalThis, { __THREE_DEVTOOLS__: devtools });
  devtools.addEventListener('observe', (event) => {
    const renderer = (event as CustomEvent<WebGLRenderer & { isWebGLRenderer?: true }>).detail;
    if (!renderer.isWebGLRenderer) return;
    spy.renderers++;
    const render = renderer.render.bind(renderer);
    renderer.render = (scene, camera) => {
      if (++spy.frames % drawsOneIn === 0) render(scene, camera);
      spy.scenes.set(scene.name, scene as Scene);
      spy.onRender?.(scene as Scene, camera);
    };
  });
  if (frame_ms === undefined) return;
  let now_ms = 0;
  window.requestAnimationFrame = (callback) => window.setTimeout(() => callback((now_ms += frame_ms)));
  window.cancelAnimationFrame = (request) => clearTimeout(request);
}

/** Options for `visit`. Both pages begin paused for someone who asks for less motion. */
export function spied(pace: Pace = {}, prepare?: (page: Page) => Promise<unknown>) {
  return {
    reducedMotion: 'reduce' as const,
    prepare: async (page: Page) => {
      await page.addInitScript(install, pace);
      await prepare?.(page);
    },
  };
}

export const markup = '<img src=x onerror=alert(1)>';
