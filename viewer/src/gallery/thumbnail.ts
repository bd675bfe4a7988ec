// A picture of a drawn sprite, which the server does not draw.
import { OrthographicCamera, Scene } from 'three';

import { drawSprites, SpriteArt, SpriteLayer } from '../../../runtime/three/src/index.ts';
import { el } from '../dom.ts';

const side_px = 512;

/** A square about all that is drawn, with a margin. */
function cropped(context: OffscreenCanvasRenderingContext2D): HTMLCanvasElement {
  const { data } = context.getImageData(0, 0, side_px, side_px);
  let [left, top, right, bottom] = [side_px, side_px, 0, 0];
  for (let i = 0; i < side_px * side_px; i++) {
    if (data[4 * i + 3] === 0) continue;
    const [x, y] = [i % side_px, Math.floor(i / side_px)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), Math.max(bottom, y + 1)];
  }
  const side = Math.ceil(1.3 * Math.max(right - left, bottom - top, 1));
  const canvas = el('canvas', { width: side, height: side });
  canvas.getContext('2d')!.drawImage(context.canvas, (side - left - right) >> 1, (side - top - bottom) >> 1);
  return canvas;
}

export async function likenessOf(url: string): Promise<HTMLCanvasElement> {
  const art = await SpriteArt.load(url);
  const layer = new SpriteLayer({ pixelScale: 1 });
  try {
    const camera = new OrthographicCamera(-side_px / 2, side_px / 2, 0.8 * side_px, -0.2 * side_px, 1, 4 * side_px);
    camera.position.set(-side_px, side_px, 0);
    camera.lookAt(0, 0, 0);
    const context = new OffscreenCanvas(side_px, side_px).getContext('2d', { willReadFrequently: true })!;
    drawSprites(context, new Scene().add(layer.spawn(art)), camera);
    return cropped(context);
  } finally {
    layer.dispose();
    art.dispose();
  }
}
