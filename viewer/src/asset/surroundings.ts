import {
  CubeTexture,
  DataTexture,
  DataUtils,
  HalfFloatType,
  LinearMipmapLinearFilter,
  MathUtils,
  Vector3,
} from 'three';

/** Of each face, at each level. Three.js takes the last but one for a roughness of 1. */
const sides = [64, 32, 16, 8, 4];
const roughest = sides.length - 2;

/** Directions, and how bright each is. */
const windows: [Vector3, number][] = [
  [new Vector3(2, 3, 3).normalize(), 6],
  [new Vector3(-3, 1, 1).normalize(), 3],
  [new Vector3(1, 1.5, -3).normalize(), 3.5],
];
const windowSpread = 0.03;

/** The direction of a texel, for each face of a cube map. */
const faces = (u: number, v: number) => [
  [-1, -v, -u],
  [1, -v, u],
  [-u, 1, v],
  [-u, -1, -v],
  [-u, -v, 1],
  [u, -v, -1],
];

/** The windows are spherical Gaussians, so a blur only widens them by its own `spread`. */
function radiance(way: Vector3, spread: number): number[] {
  const width = windowSpread + spread;
  const glare = windows.reduce((sum, [at, light]) => sum + light * Math.exp((way.dot(at) - 1) / width), 0);
  const sky = (1 + Math.tanh(way.y / (0.1 + 2 * spread))) / 2;
  const floorAndSky = [
    [0.16, 0.44],
    [0.14, 0.47],
    [0.12, 0.52],
  ];
  return floorAndSky.map(([below, above]) => MathUtils.lerp(below, above, sky) + (glare * windowSpread) / width);
}

function levelOf(side: number, level: number): CubeTexture {
  const roughness = 1 - Math.sqrt(1 - Math.min(level / roughest, 1));
  const spread = Math.min(2 * roughness ** 4, 0.47);
  const texels = Array.from({ length: 6 }, () => new Uint16Array(4 * side * side));
  const way = new Vector3();
  for (let i = 0; i < side * side; i++) {
    faces((2 * (i % side) + 1) / side - 1, (2 * Math.floor(i / side) + 1) / side - 1).forEach((direction, face) => {
      const texel = [...radiance(way.fromArray(direction).normalize(), spread), 1];
      texels[face].set(
        texel.map((value) => DataUtils.toHalfFloat(value)),
        4 * i,
      );
    });
  }
  return new CubeTexture(texels.map((data) => new DataTexture(data, side, side)));
}

/** A dark floor, a sky and three windows, for metals to reflect. It comes blurred: that takes seconds without a GPU. */
export function surroundings(): CubeTexture {
  const [sharpest, ...mipmaps] = sides.map(levelOf);
  return Object.assign(sharpest, {
    mipmaps,
    isPMREMTexture: true,
    type: HalfFloatType,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: false,
    needsUpdate: true,
  });
}
