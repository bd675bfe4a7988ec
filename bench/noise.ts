// Smooth random fields in space, the same on every run.

/** From -1 to 1. */
export function scatter(x: number, y: number, z: number): number {
  let bits = Math.imul(x, 0x2c1b3c6d) ^ Math.imul(y, 0x297a2d39) ^ Math.imul(z, 0x5bd1e995);
  bits = Math.imul(bits ^ (bits >>> 15), 0x6c8e9cf5);
  return Math.imul(bits ^ (bits >>> 13), 0x7f4a7c15) / 2 ** 31;
}

const mix = (from: number, to: number, share: number): number => from + (to - from) * share;
const eased = (share: number): number => share * share * (3 - 2 * share);

function valueNoise(x: number, y: number, z: number): number {
  const i = Math.floor(x);
  const j = Math.floor(y);
  const k = Math.floor(z);
  const u = eased(x - i);
  const v = eased(y - j);
  const layer = (at: number): number =>
    mix(mix(scatter(i, j, at), scatter(i + 1, j, at), u), mix(scatter(i, j + 1, at), scatter(i + 1, j + 1, at), u), v);
  return mix(layer(k), layer(k + 1), eased(z - k));
}

/** Octaves, each three times as fine as the last and `falloff` times as strong. `frequency` is in cycles a unit. */
export function fractal(point: number[], frequency: number, octaves: number, falloff: number): number {
  let total = 0;
  for (let octave = 0, scale = frequency, weight = 1; octave < octaves; octave++, scale *= 3, weight *= falloff) {
    total += weight * valueNoise(point[0] * scale + 17.3 * frequency, point[1] * scale + 5.7, point[2] * scale + 9.1);
  }
  return total;
}
