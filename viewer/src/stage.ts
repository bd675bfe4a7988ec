import { Color, DirectionalLight, HemisphereLight, NeutralToneMapping, Scene, WebGLRenderer } from 'three';

import { button, el } from './dom.ts';

/** A tab that comes back from the background must not jump ahead. */
const longestStep_s = 0.1;

const lostText = 'The browser has taken the graphics away. They come back by themselves, or with a reload.';

export const backdrop = 0x1a2029;

/** Lit from above, the front left and behind. */
function litScene(): Scene {
  const scene = new Scene();
  const [key, rim] = [new DirectionalLight(0xfff3e0, 2.4), new DirectionalLight(0xbcd4ff, 1)];
  key.position.set(2, 4, 3);
  rim.position.set(-3, 2, -3);
  scene.background = new Color(backdrop);
  return scene.add(new HemisphereLight(0xe8f0ff, 0x70665a, 1.7), key, rim);
}

/** A WebGL canvas that fills `host`, which must have a size of its own. The constructor throws without WebGL 2. */
export class Stage {
  readonly canvas = el('canvas', { class: 'stage' });
  readonly renderer: WebGLRenderer;
  readonly scene = litScene();
  /** In CSS pixels. */
  width = 1;
  height = 1;
  readonly #draw: (seconds: number) => boolean | void;
  readonly #observer: ResizeObserver;
  #request?: number;
  #last_ms?: number;
  #isDisposed = false;

  /** `draw` renders a frame, `seconds` after the last, and returns true if it wants another. */
  constructor(host: HTMLElement, draw: (seconds: number) => boolean | void) {
    this.#draw = draw;
    this.renderer = new WebGLRenderer({ canvas: this.canvas, antialias: true });
    this.renderer.toneMapping = NeutralToneMapping;
    host.classList.add('stage-host');
    host.prepend(this.canvas);
    this.#observer = new ResizeObserver(() => this.invalidate());
    this.#observer.observe(host);
    const lost = el(
      'p',
      { class: 'notice lost', role: 'alert' },
      lostText,
      button('Reload', () => location.reload()),
    );
    this.canvas.addEventListener('webglcontextlost', () => this.#isDisposed || host.append(lost));
    this.canvas.addEventListener('webglcontextrestored', () => {
      lost.remove();
      this.invalidate();
    });
  }

  /** Asks for a frame. */
  invalidate(): void {
    if (!this.#isDisposed) this.#request ??= requestAnimationFrame((now_ms) => this.#frame(now_ms));
  }

  /** A browser has only a few contexts to give, and would otherwise keep this one until it collects garbage. */
  dispose(): void {
    this.#isDisposed = true;
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    this.#observer.disconnect();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
    this.canvas.remove();
  }

  #frame(now_ms: number): void {
    this.#request = undefined;
    // Resizing clears the canvas, so it waits for the frame that fills it again.
    const [width, height] = [Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1)];
    const ratio = Math.min(devicePixelRatio, 2);
    if (width !== this.width || height !== this.height || ratio !== this.renderer.getPixelRatio()) {
      [this.width, this.height] = [width, height];
      this.renderer.setDrawingBufferSize(width, height, ratio);
    }
    const goesOn = this.#draw(Math.min((now_ms - (this.#last_ms ?? now_ms)) / 1000, longestStep_s));
    this.#last_ms = goesOn ? now_ms : undefined;
    if (goesOn) this.invalidate();
  }
}
