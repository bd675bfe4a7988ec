// What a frame of animation costs with the three.js kit, and with a stock AnimationMixer for each unit.
import { join } from 'node:path';

import { AnimationMixer, type Object3D, PerspectiveCamera, Scene, Vector3 } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';

import { Kit } from '../runtime/three/src/index.ts';
import { headlessOptions } from '../tests/js/kit/headless.ts';
import { examplesFolder } from '../tests/js/locations.ts';
import { loadRig } from '../tests/js/oracle/load.ts';
import { assertStatus, shipshape } from '../tests/js/program.ts';
import { type Asset, readRelease } from '../tests/js/release.ts';
import { times } from '../tests/js/scenes/dice.ts';
import { ratio, table } from './markdown.ts';

const count = 500;
const frame_s = 1 / 60;
const framesInRound = 12;

const camera = new PerspectiveCamera(50, 16 / 9, 1, 10_000);

/** In a picture 1,000 pixels tall, a near unit is about 40 of them tall, and a distant one 8. */
const near = (i: number) => new Vector3(40 * (i % 25) - 480, 30 * Math.floor(i / 25) - 300, -750);
const distant = (i: number) => near(i).multiplyScalar(5);
const offScreen = (i: number) => near(i).add(new Vector3(3000, 0, 0));

const layouts: Record<string, (i: number) => Vector3> = {
  'All near and in view': near,
  'Half off screen, a quarter distant': (i) => [offScreen, near, offScreen, distant][i % 4](i),
};

interface Crowd {
  scene: Scene;
  units: Object3D[];
  update(): void;
}

/** A third of each crowd idles, and the rest walk. */
const walks = (i: number) => i % 3 > 0;
const headStart_s = 0.002;

async function kitCrowd(outFolder: string, modelId: string): Promise<Crowd & { kit: Kit }> {
  const kit = await Kit.load({ ...headlessOptions(outFolder), definitions: [{ id: 'unit', modelId }] });
  const units = times(count, () => kit.spawn('unit'));
  const scene = new Scene().add(...units);
  await Promise.all(units.map(({ ready }) => ready));
  if (units.some((unit) => !unit.clip)) throw new Error(`${modelId} did not load`);
  const tell = (i: number) => units[i].setState(walks(i) ? 'walk' : 'idle');
  for (let i = 0; i < count; i++) {
    tell(i);
    kit.update(headStart_s, camera);
  }
  function update(): void {
    for (let i = 0; i < count; i++) tell(i);
    kit.update(frame_s, camera);
  }
  return { kit, scene, units, update };
}

async function mixerCrowd({ lods }: Asset): Promise<Crowd> {
  const { scene: model, clips } = await loadRig(lods[0]);
  const units = times(count, () => clone(model));
  const mixers = units.map((unit, i) => {
    const { file, index } = clips.find(({ name }) => name === (walks(i) ? 'Walk' : 'Idle'))!;
    const mixer = new AnimationMixer(unit);
    mixer.clipAction(file.gltf.animations[index]).play();
    return mixer.update((count - i) * headStart_s);
  });
  return { scene: new Scene().add(...units), units, update: () => mixers.forEach((mixer) => mixer.update(frame_s)) };
}

/** Milliseconds a frame: of the update, and of that with the matrices that a renderer then works out. */
function timeRound(crowd: Crowd): number[] {
  let update_ms = 0;
  const started = performance.now();
  for (let frame = 0; frame < framesInRound; frame++) {
    const frameStarted = performance.now();
    crowd.update();
    update_ms += performance.now() - frameStarted;
    crowd.scene.updateMatrixWorld();
  }
  return [update_ms / framesInRound, (performance.now() - started) / framesInRound];
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function kitTable(repeats: number, scratch: string): Promise<string> {
  const outFolder = join(scratch, 'kit');
  assertStatus(shipshape('build', examplesFolder, '-o', outFolder, '--tiers', '128', '--no-cache'), 0);
  const knight = readRelease(examplesFolder, outFolder).find(({ id }) => id === 'knight')!;
  const [ours, stock] = [await kitCrowd(outFolder, knight.id), await mixerCrowd(knight)];
  const rows = Object.entries(layouts).flatMap(([layout, placeOf]) => {
    for (const { units } of [ours, stock]) units.forEach((unit, i) => unit.position.copy(placeOf(i)));
    // The two take turns, so that a busy machine slows both. The first rounds warm the compiler.
    const rounds = times(5 + 7 * repeats, () => [stock, ours].map(timeRound)).slice(5);
    return [layout, `${layout}, with world matrices`].map((label, measure) => {
      const [stock_ms, ours_ms] = [0, 1].map((crowd) => median(rounds.map((round) => round[crowd][measure])));
      return [label, `${stock_ms.toFixed(2)} ms`, `${ours_ms.toFixed(2)} ms`, ratio(stock_ms / ours_ms)];
    });
  });
  ours.kit.dispose();
  return table([`One update of ${count} knights`, '`AnimationMixer`', 'Kit', 'Speed-up'], rows);
}
