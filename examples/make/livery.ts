// The gyrocopter's textures. One atlas: the hull on top, and a strip for each other finish below it.
import sharp from 'sharp';
import { type BufferGeometry, MathUtils, Vector3 } from 'three';

type Colour = [red: number, green: number, blue: number];

interface Texel {
  colour: Colour;
  /** In texels. */
  height: number;
}

const side = 512;
const gutter = 6;
const teal: Colour = [38, 128, 140];
const cream: Colour = [238, 226, 196];
const orange: Colour = [232, 112, 44];

const mix = (a: Colour, b: Colour, share: number) => a.map((value, i) => MathUtils.lerp(value, b[i], share)) as Colour;
const beyond = (value: number, edge: number) => MathUtils.smoothstep(value, edge - 0.004, edge + 0.004);
const offGrid = (value: number, count: number) => Math.abs(value * count - Math.round(value * count)) / count;
const bump = (distance: number, radius: number) => 1 - MathUtils.smoothstep(distance, 0, radius);

/** `u` runs round the hull from its keel, and `v` from its tail to its nose. */
function hull(u: number, v: number): Texel {
  const up = Math.min(u, 1 - u);
  const paint = mix(mix(mix(cream, orange, beyond(up, 0.19)), teal, beyond(up, 0.225)), orange, beyond(v, 0.93));
  const seam = bump(Math.min(offGrid(u, 6) * side, offGrid(v, 7) * 300), 2);
  const rivet = bump(Math.hypot(offGrid(u + 1 / 72, 36) * side, offGrid(v - 0.02, 7) * 300), 3);
  return { colour: mix(mix(paint, [20, 40, 48], seam * 0.45), cream, rivet * 0.3), height: rivet * 1.5 - seam };
}

const finishes = {
  hull: { top: 0, bottom: 320, paint: hull },
  blade: {
    top: 320,
    bottom: 384,
    paint: (_: number, v: number) => ({ colour: mix(cream, orange, beyond(v, 0.72)), height: 0 }),
  },
  steel: { top: 384, bottom: 424, paint: () => ({ colour: [62, 68, 78], height: 0 }) },
  brass: {
    top: 424,
    bottom: 472,
    paint: (u: number) => ({ colour: [208, 160, 70], height: bump(offGrid(u, 12), 0.02) * 2 }),
  },
  glass: {
    top: 472,
    bottom: 512,
    paint: (_: number, v: number) => ({ colour: mix([14, 30, 56], [110, 170, 210], v * v), height: 0 }),
  },
} satisfies Record<string, { top: number; bottom: number; paint: (u: number, v: number) => Texel }>;

/** Moves the shape's texture coordinates into a finish's strip. */
export function finish(name: keyof typeof finishes, shape: BufferGeometry): BufferGeometry {
  const { top, bottom } = finishes[name];
  const uv = shape.getAttribute('uv');
  // Blades and tubes are thin, and would otherwise sample mips so small that the neighbouring strips bleed in.
  const spread = name === 'steel' ? [0.05, 0.05] : name === 'blade' ? [0.01, 1] : [1, 1];
  for (let i = 0; i < uv.count; i++) {
    const [u, v] = [uv.getX(i), uv.getY(i)].map((value, axis) => MathUtils.lerp(0.5, value, spread[axis]));
    uv.setXY(i, u, MathUtils.lerp(top + gutter, bottom - gutter, v) / side);
  }
  return shape;
}

function texel(x: number, y: number): Texel {
  const { top, bottom, paint } = Object.values(finishes).find((strip) => y < strip.bottom) ?? finishes.glass;
  const v = MathUtils.clamp(MathUtils.inverseLerp(top + gutter, bottom - gutter, y + 0.5), 0, 1);
  return paint((x + 0.5) / side, v);
}

function encode(colourAt: (x: number, y: number) => number[]): Promise<Uint8Array> {
  const pixels = new Uint8ClampedArray(side * side * 3);
  for (let i = 0; i < side * side; i++) pixels.set(colourAt(i % side, Math.floor(i / side)), i * 3);
  return sharp(pixels, { raw: { width: side, height: side, channels: 3 } })
    .png({ compressionLevel: 9 })
    .toBuffer();
}

export const colourMap = () => encode((x, y) => texel(x, y).colour);

export const normalMap = () =>
  encode((x, y) => {
    const right = texel(x + 1, y).height - texel(x - 1, y).height;
    const down = texel(x, y + 1).height - texel(x, y - 1).height;
    return new Vector3(-right, down, 2).normalize().addScalar(1).multiplyScalar(127.5).toArray();
  });
