// Runs in Chromium: one army, as the kit's crowd and as stock meshes with mixers.
import { AnimationMixer, type Object3D, Raycaster, Vector2 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';

import type { Manifest, Sidecar } from '../runtime/three/src/formats.ts';
import type { Unit } from '../runtime/three/src/index.ts';
import { compare, type Comparison, Field, renderer } from '../tests/js/kit/crowd-page.ts';

const frame_s = 1 / 60;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
const json = async <T>(path: string) => (await (await fetch(`/units/${path}`)).json()) as T;
const dealt = (kinds: string[], count: number) => Array.from({ length: count }, (_, i) => kinds[i % kinds.length]);

function timed(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** Every other call still reaches WebGL. */
function withoutDrawing<T>(work: () => T): T {
  const gl = renderer.getContext();
  const names = ['drawElements', 'drawElementsInstanced', 'drawArrays'];
  for (const name of names) Reflect.set(gl, name, () => {});
  const result = work();
  for (const name of names) Reflect.deleteProperty(gl, name);
  return result;
}

/** Puts a clone of the lightest LOD, walking, in place of each unit of a field. */
async function makeStock(field: Field): Promise<{ models: Object3D[]; mixers: AnimationMixer[] }> {
  const ktx2 = new KTX2Loader().detectSupport(renderer);
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setKTX2Loader(ktx2);
  const { assets } = await json<Manifest>('manifest.json');
  const [models, mixers]: [Object3D[], AnimationMixer[]] = [[], []];
  for (const [id, units] of Map.groupBy(field.units, ({ name }) => name)) {
    const { sidecar, models: lods, animations } = assets[id];
    const { bounds, clips } = await json<Sidecar>(sidecar);
    const lod = await loader.loadAsync(`/units/${lods.at(-1)!.path}`);
    const walk = clips.walk?.[0];
    const file = walk?.file === 'animations' ? await loader.loadAsync(`/units/${animations}`) : lod;
    lod.scene.traverse((object) => (object.castShadow = object.receiveShadow = true));
    for (const unit of units) {
      const model = clone(lod.scene);
      model.position.copy(unit.position);
      model.quaternion.copy(unit.quaternion);
      model.scale.setScalar(unit.height / (bounds.max[1] - bounds.min[1]));
      if (walk) mixers.push(new AnimationMixer(model).clipAction(file.animations[walk.index]).play().getMixer());
      field.scene.add(model);
      models.push(model);
      unit.dispose();
    }
  }
  ktx2.dispose();
  return { models, mixers };
}

export interface Times {
  calls: number;
  frame_ms: number;
  pick_ms: number;
}

/** The two take turns. Of the kit's units, one in a hundred changes its state in each frame. */
export async function timeArmies(
  kinds: string[],
  count: number,
  rounds: number,
): Promise<{ stock: Times; ours: Times; rect_ms: number }> {
  const fields = [await Field.open({ instancing: true }, 1024), await Field.open({ instancing: true }, 1024)];
  for (const field of fields) await field.muster(dealt(kinds, count));
  const [plain, crowd] = fields;
  const { models, mixers } = await makeStock(plain);
  let frame = 0;
  const steps = [
    () => {
      for (const model of models) model.translateZ(0.01);
      for (const mixer of mixers) mixer.update(frame_s);
    },
    () => {
      frame++;
      crowd.units.forEach((unit: Unit, i) =>
        unit.translateZ(0.01).setState((frame + i) % 200 < 160 ? 'walk' : 'attack'),
      );
      crowd.kit.update(frame_s, crowd.camera);
    },
  ];
  crowd.units.forEach((unit, i) => (unit.teamColor = i % 2 ? 'red' : 'blue'));
  for (let i = 0; i < 60; i++) steps[1]();
  const raycaster = new Raycaster();
  const picks = [() => raycaster.intersectObjects(models), () => crowd.kit.pick(raycaster)];
  const all = withoutDrawing(() =>
    Array.from({ length: rounds + 2 }, () =>
      fields.map((field, side): Times => {
        const frames = Array.from({ length: side === 0 ? 1 : 9 }, () =>
          timed(() => (steps[side](), renderer.render(field.scene, field.camera))),
        );
        const { calls } = field;
        const pick_ms = timed(() => {
          for (let i = 0; i < 10; i++) {
            raycaster.setFromCamera(new Vector2(0.13 * i - 0.6, 0.4 - 0.09 * i), field.camera);
            picks[side]();
          }
        });
        renderer.getContext().finish();
        return { calls, frame_ms: median(frames), pick_ms: pick_ms / 10 };
      }),
    ),
  ).slice(2);
  const [stock, ours] = [0, 1].map((side) => ({
    calls: all.at(-1)![side].calls,
    frame_ms: median(all.map((round) => round[side].frame_ms)),
    pick_ms: median(all.map((round) => round[side].pick_ms)),
  }));
  const rects = () => Array.from({ length: 20 }, () => crowd.kit.pickRect({ x: -0.5, y: -0.5 }, { x: 0.5, y: 0.5 }));
  const rect_ms = median([0, 1, 2].map(() => timed(rects) / 20));
  for (const field of fields) field.close();
  return { stock, ours, rect_ms };
}

/** Near enough to see each unit's limbs. */
export function comparePictures(kinds: string[]): Promise<Record<string, Comparison>> {
  const script: Parameters<typeof compare>[1] = async (field, shoot) => {
    const units = await field.muster(dealt(kinds, 36));
    units.forEach((unit, i) => (unit.teamColor = i % 4 < 2 ? 'red' : 'blue'));
    field.run(0.46, (unit) => unit.translateZ(0.01).setState('walk'));
    shoot('mid-clip');
    field.run(0.08, (unit) => unit.setState('attack'));
    shoot('mid-fade');
  };
  return compare({ detail: 0.1 }, script, 1024);
}

let lasting: Field | undefined;

/** Spawns, draws and disposes an army in a kit that stays. Returns the geometries, textures and programs that are left. */
export async function comeAndGo(kinds: string[], count: number): Promise<number> {
  const field = (lasting ??= await Field.open({ instancing: true }, 64));
  await field.muster(dealt(kinds, count));
  field.run(0.04, (unit) => unit.setState('walk'));
  withoutDrawing(() => field.draw());
  for (const unit of field.units.splice(0)) unit.dispose();
  field.draw();
  const { memory, programs } = renderer.info;
  return memory.geometries + memory.textures + programs!.length;
}
