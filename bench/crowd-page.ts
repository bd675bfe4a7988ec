// Runs in Chromium: one crowd of the example sprite, as the kit's units and as a stock `Sprite` for each unit.
import { CanvasTexture, NearestFilter, Sprite, SpriteMaterial, SRGBColorSpace } from 'three';

import { drawSprites, type SpriteArt } from '../runtime/three/src/index.ts';
import { loadExample, renderer, Studio } from '../tests/js/kit/sprite-page.ts';

const shot = { width: 1280, height: 720, zoom: [0.5, 0.5] as [number, number] };
const elevation_deg = 35;
const framesInRound = 2;
/** Of a stock sprite's picture, in world units and in pixels. */
const card = 48;

interface Crowd {
  studio: Studio;
  setTick(tick: number): void;
}

/** A hundred abreast, and all in view. */
const placeOf = (i: number, count: number): [number, number, number] => [
  24 * (i % 100) - 1188,
  0,
  (2200 * Math.floor(i / 100) * 100) / count - 1050,
];

function kitCrowd(count: number, arts: SpriteArt[]): Crowd {
  const studio = new Studio(shot);
  for (let i = 0; i < count; i++) {
    const unit = studio.spawn(arts[i % arts.length]);
    unit.position.set(...placeOf(i, count));
    unit.rotation.y = (i * Math.PI) / 4;
    unit.play('walk');
    unit.tick = i;
  }
  return { studio, setTick: (tick) => (studio.layer.time = tick / 60) };
}

/** Each tick of the walk in each view is put together beforehand, so that a unit only has to change its material. */
function stockCrowd(count: number, art: SpriteArt): Crowd {
  const easel = new Studio({ width: card, height: card });
  const sitter = easel.spawn(art);
  sitter.position.y = -card / 3;
  sitter.play('walk');
  const { ticks } = art.data.sequences![art.data.animations!.walk.views[0]];
  const byView = Array.from({ length: 8 }, (_, view) =>
    ticks.flatMap((length, frame) => {
      sitter.rotation.y = (view * Math.PI) / 4;
      sitter.tick = ticks.slice(0, frame).reduce((a, b) => a + b, 0);
      const canvas = new OffscreenCanvas(card, card);
      drawSprites(canvas.getContext('2d')!, easel.scene, easel.camera);
      const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, magFilter: NearestFilter });
      return Array<SpriteMaterial>(length).fill(new SpriteMaterial({ map, alphaTest: 0.5, transparent: false }));
    }),
  );
  const studio = new Studio(shot);
  const sprites = Array.from({ length: count }, (_, i) => {
    const sprite = new Sprite();
    sprite.position.set(...placeOf(i, count));
    sprite.scale.setScalar(card);
    studio.scene.add(sprite);
    return sprite;
  });
  const setTick = (tick: number) =>
    sprites.forEach((sprite, i) => (sprite.material = byView[i % 8][(tick + i) % byView[0].length]));
  return { studio, setTick };
}

export interface Round {
  calls: number;
  tiles: number;
  /** Of a frame, until `render` returns. */
  script_ms: number;
  /** Until its pixels can be read. */
  whole_ms: number;
}

function timeRound(crowd: Crowd, round: number): Round {
  const gl = renderer.getContext();
  let [script_ms, whole_ms] = [0, 0];
  for (let frame = 0; frame < framesInRound; frame++) {
    const started = performance.now();
    crowd.setTick(round * framesInRound + frame);
    renderer.render(crowd.studio.scene, crowd.studio.camera);
    script_ms += (performance.now() - started) / framesInRound;
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    whole_ms += (performance.now() - started) / framesInRound;
  }
  const { calls, triangles } = renderer.info.render;
  return { calls, tiles: triangles / 2, script_ms, whole_ms };
}

/** For each round: the stock crowd, the kit's with one sheet, and the kit's with four. They take turns. */
export async function timeCrowds(count: number, rounds: number): Promise<Round[][]> {
  const arts = await Promise.all([0, 1, 2, 3].map(loadExample));
  const crowds = [stockCrowd(count, arts[0]), kitCrowd(count, arts.slice(0, 1)), kitCrowd(count, arts)];
  renderer.setSize(shot.width, shot.height);
  for (const { studio } of crowds) studio.orbit(0, elevation_deg);
  return Array.from({ length: rounds }, (_, round) => crowds.map((crowd) => timeRound(crowd, round)));
}
