// Runs in Chromium: the same game, with and without instancing, and what it draws.
import * as three from 'three';

import { Kit, type KitOptions, type Unit } from '../../../runtime/three/src/index.ts';
import { nextTask } from './page.ts';

export { three };

export const renderer = new three.WebGLRenderer();
renderer.shadowMap.enabled = true;

/** Lit, with shadows and fog. Its units are two tall. */
export class Field {
  kit!: Kit;
  readonly scene = Object.assign(new three.Scene(), { fog: new three.Fog(0x8090a0, 10, 400) });
  readonly camera = new three.PerspectiveCamera(30, 1, 0.5, 2000);
  readonly sun = Object.assign(new three.DirectionalLight(0xffffff, 2), { castShadow: true });
  readonly units: Unit[] = [];
  readonly warnings: string[] = [];

  static async open(options: Partial<KitOptions>, side_px = 256): Promise<Field> {
    const field = new Field();
    renderer.setSize(side_px, side_px);
    const onWarning = (message: string) => field.warnings.push(message);
    const usual = { manifest: '/units/manifest.json', renderer, onWarning, standardHeight: 2, random: () => 0.3 };
    field.kit = await Kit.load({ ...usual, ...options });
    if (!options.definitions) field.kit.define(field.kit.assets.map((id) => ({ id, modelId: id })));
    const ground = new three.Mesh(
      new three.PlaneGeometry(999, 999),
      new three.MeshLambertMaterial({ color: 0x606060 }),
    );
    ground.rotation.x = -Math.PI / 2;
    ground.receiveShadow = true;
    field.scene.add(ground, field.sun, new three.AmbientLight(0xffffff, 1));
    return field;
  }

  /** In a square, which fills the picture. */
  async muster(ids: string[], gap = 3): Promise<Unit[]> {
    const files = Math.ceil(Math.sqrt(ids.length));
    const units = ids.map((id, i) => {
      const unit = this.kit.spawn(id);
      unit.position.set((i % files) - (files - 1) / 2, 0, Math.floor(i / files) - (files - 1) / 2).multiplyScalar(gap);
      unit.rotation.y = 0.7 * i;
      unit.castShadow = unit.receiveShadow = true;
      this.scene.add(unit);
      this.units.push(unit);
      return unit;
    });
    const side = gap * files;
    this.camera.position.set(0, 1.2 * side + 1, 1.7 * side);
    this.camera.lookAt(0, 1, 0);
    this.sun.position.set(-side, 2 * side, side);
    Object.assign(this.sun.shadow.camera, { left: -side, right: side, top: side, bottom: -side, far: 5 * side });
    this.sun.shadow.normalBias = side / 100;
    await Promise.all(units.map(({ ready }) => ready));
    return units;
  }

  run(seconds: number, beforeEachFrame?: (unit: Unit, i: number) => unknown): void {
    for (let left = Math.round(seconds * 50); left > 0; left--) {
      if (beforeEachFrame) this.units.forEach(beforeEachFrame);
      this.kit.update(1 / 50, this.camera);
    }
  }

  async until(isDone: () => boolean): Promise<void> {
    for (const deadline = Date.now() + 30_000; !isDone(); await nextTask()) {
      if (Date.now() > deadline) throw new Error(`still waiting for ${String(isDone)}`);
      this.kit.update(0, this.camera);
    }
  }

  /** RGBA, from the bottom row. */
  draw(camera: three.Camera = this.camera): Uint8Array {
    // Enough for every distant unit to have been posed.
    for (let i = 0; i < 4; i++) this.kit.update(0, this.camera);
    renderer.render(this.scene, camera);
    const gl = renderer.getContext();
    const pixels = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
    gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  }

  /** Of the last picture and its shadows, less the ground's. */
  get calls(): number {
    return renderer.info.render.calls - 1;
  }

  close(): void {
    this.kit.dispose();
    this.sun.dispose();
    for (const child of this.scene.children) (child as Partial<three.Mesh>).geometry?.dispose();
  }
}

const differsAt = (a: Uint8Array, b: Uint8Array, at: number) => [0, 1, 2].some((c) => a[at + c] !== b[at + c]);

/** Over the pixels in which either picture differs from `empty`, up to 99. */
export function psnr(a: Uint8Array, b: Uint8Array, empty: Uint8Array): number {
  let [sum, count] = [0, 0];
  for (let at = 0; at < a.length; at += 4) {
    if (!differsAt(a, empty, at) && !differsAt(b, empty, at)) continue;
    for (let c = 0; c < 3; c++, count++) sum += (a[at + c] - b[at + c]) ** 2;
  }
  if (count === 0) throw new Error('both pictures are empty');
  return Math.min(10 * Math.log10((255 ** 2 * count) / sum), 99);
}

/** The pixels in which one channel is well above both others. */
export function countOf(pixels: ArrayLike<number>, channel: number): number {
  let count = 0;
  for (let at = 0; at < pixels.length; at += 4) {
    const others = Math.max(pixels[at + ((channel + 1) % 3)], pixels[at + ((channel + 2) % 3)]);
    if (pixels[at + channel] > 1.6 * others + 20) count++;
  }
  return count;
}

export interface Comparison {
  psnr_db: number;
  calls: number;
  plainCalls: number;
}

/** Plays a script without instancing and with it, and compares each picture that it takes. */
export async function compare(
  options: Partial<KitOptions>,
  script: (field: Field, shoot: (name: string, camera?: three.Camera) => void) => Promise<void>,
  side_px?: number,
): Promise<Record<string, Comparison>> {
  const plain = new Map<string, { pixels: Uint8Array; calls: number }>();
  const results: Record<string, Comparison> = {};
  for (const instancing of [false, true]) {
    const field = await Field.open({ ...options, instancing }, side_px);
    await script(field, (name, camera) => {
      const shot = { pixels: field.draw(camera), calls: field.calls };
      if (!instancing) return void plain.set(name, shot);
      const shown = field.units.filter(({ visible }) => visible);
      for (const unit of shown) unit.visible = false;
      const { pixels, calls: plainCalls } = plain.get(name)!;
      results[name] = { psnr_db: psnr(pixels, shot.pixels, field.draw(camera)), calls: shot.calls, plainCalls };
      for (const unit of shown) unit.visible = true;
    });
    field.close();
    if (field.warnings.length > 0) throw new Error(field.warnings.join('\n'));
  }
  return results;
}
