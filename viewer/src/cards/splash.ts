// A splash, as a sprite, so that both renderers sort it among the units.
import { SpriteArt } from '../../../runtime/three/src/index.ts';

const [frameCount, ticksEach] = [8, 4];
export const splashTicks = frameCount * ticksEach;
/** In its own pixels, from side to side. */
export const splashWidth = 32;
const [height, waterLevel] = [32, 24];

function paint(context: OffscreenCanvasRenderingContext2D, frame: number): void {
  const age = (frame + 1) / frameCount;
  const dot = (x: number, y: number, size: number) =>
    context.fillRect(
      frame * splashWidth + Math.round(splashWidth / 2 + x - size / 2),
      Math.round(waterLevel + y),
      size,
      size,
    );
  context.fillStyle = '#a5dcf5';
  for (let i = 0; i < 64; i += frame < 6 ? 1 : 3) {
    const [radius, angle] = [3 + 11 * age, (i * Math.PI) / 32];
    dot(radius * Math.cos(angle), 0.5 * radius * Math.sin(angle), 1);
  }
  context.fillStyle = '#f0fcff';
  for (let drop = -4; drop <= 4 && age < 1; drop++) {
    const rise = 4 * age * (1 - age) * (20 - 2.5 * Math.abs(drop) - 4 * (drop & 1));
    for (const share of frame < 4 ? [1, 0.7, 0.4] : [1])
      dot(drop * (0.6 + 2.6 * age * share), -rise * share - 1, frame < 5 ? 2 : 1);
  }
}

export function splashArt(): SpriteArt {
  const sheet = new OffscreenCanvas(frameCount * splashWidth, height);
  const names = Array.from({ length: frameCount }, (_, frame) => String(frame));
  names.forEach((_, frame) => paint(sheet.getContext('2d')!, frame));
  return new SpriteArt(
    {
      format: 'shipshape-sprite',
      version: 1,
      sheets: [{ image: '' }],
      cells: names.map((id, frame) => ({ id, x: frame * splashWidth, y: 0, w: splashWidth, h: height })),
      frames: Object.fromEntries(
        names.map((cell) => [cell, { tiles: [{ cell, x: -splashWidth / 2, y: -waterLevel }] }]),
      ),
      sequences: { splash: { frames: names, ticks: names.map(() => ticksEach) } },
      animations: { splash: { views: ['splash'] } },
      idle: { views: ['0'] },
    },
    [sheet],
  );
}
