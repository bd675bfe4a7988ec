// Runs in Chromium: how much a copy looks like its source in stock three.js, apart from our own renderer.
import {
  Box3,
  DataTexture,
  DirectionalLight,
  EquirectangularReflectionMapping,
  MathUtils,
  type Object3D,
  OrthographicCamera,
  Scene,
  Sphere,
  WebGLRenderer,
} from 'three';

import { stockLoader, unload } from './loader.ts';

export interface Comparison {
  source: string;
  copy: string;
  /** Of the source's bounding sphere, in pixels. */
  sizes: number[];
}

export interface Likeness {
  /** For each size, over the pixels that either model covers. */
  psnr_db: number[];
  triangles: number;
}

const views = 6;
const elevation_deg = 30;
const renderer = new WebGLRenderer({ alpha: true });
const loader = stockLoader(renderer);
const sun = new DirectionalLight(0xffffff, 2.2);
const stage = new Scene().add(sun);

const skyRows = Array.from({ length: 32 }, (_, row) =>
  Array<number[]>(64).fill([...Array<number>(3).fill(60 + 5 * row), 255]),
);
stage.environment = new DataTexture(Uint8Array.from(skyRows.flat(2)), 64, 32);
stage.environment.mapping = EquirectangularReflectionMapping;
stage.environment.needsUpdate = true;

/** Premultiplied RGBA of each view in turn. A pixel is the mean of four samples. */
function photograph(model: Object3D, { center, radius }: Sphere, size: number): Float32Array {
  const camera = new OrthographicCamera(-radius, radius, radius, -radius, radius, 5 * radius);
  const gl = renderer.getContext();
  const samples = new Uint8Array(16 * size * size);
  const pixels = new Float32Array(4 * size * size * views);
  renderer.setSize(2 * size, 2 * size, false);
  stage.add(model);
  for (let view = 0; view < views; view++) {
    const yaw = MathUtils.degToRad(23 + (360 * view) / views);
    camera.position.setFromSphericalCoords(3 * radius, MathUtils.degToRad(90 - elevation_deg), yaw).add(center);
    camera.lookAt(center);
    sun.position.setFromSphericalCoords(1, MathUtils.degToRad(52), yaw + MathUtils.degToRad(46));
    renderer.render(stage, camera);
    gl.readPixels(0, 0, 2 * size, 2 * size, gl.RGBA, gl.UNSIGNED_BYTE, samples);
    for (let i = 0; i < samples.length; i++) {
      const [x, y] = [(i >> 3) % size, Math.floor(i / (16 * size))];
      pixels[4 * ((view * size + y) * size + x) + (i & 3)] += samples[i] / 4;
    }
  }
  stage.remove(model);
  return pixels;
}

function psnr_db(first: Float32Array, second: Float32Array): number {
  const onGrey = (pixels: Float32Array, i: number) => Math.min(pixels[i] + 128 * (1 - pixels[i | 3] / 255), 255);
  let squares = 0;
  let count = 0;
  for (let i = 0; i < first.length; i++) {
    if ((i & 3) === 3 || first[i | 3] + second[i | 3] === 0) continue;
    squares += (onGrey(first, i) - onGrey(second, i)) ** 2;
    count++;
  }
  return Math.min(60, 10 * Math.log10((255 ** 2 * count) / squares));
}

let latest: { url: string; model: Object3D; sphere: Sphere; pictures: Map<number, Float32Array> } | undefined;

export async function compare({ source, copy, sizes }: Comparison): Promise<Likeness> {
  if (latest?.url !== source) {
    if (latest) unload(latest.model);
    const model = (await loader.loadAsync(source)).scene;
    model.updateMatrixWorld(true);
    const sphere = new Box3().setFromObject(model, true).getBoundingSphere(new Sphere());
    latest = { url: source, model, sphere, pictures: new Map() };
  }
  const { model, sphere, pictures } = latest;
  const other = (await loader.loadAsync(copy)).scene;
  const scores = sizes.map((size) => {
    if (!pictures.has(size)) pictures.set(size, photograph(model, sphere, size));
    return psnr_db(pictures.get(size)!, photograph(other, sphere, size));
  });
  unload(other);
  return { psnr_db: scores, triangles: renderer.info.render.triangles };
}
