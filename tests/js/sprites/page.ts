// Runs in Chromium: stock three.js draws the frames that a bake should hold.
import { DirectionalLight, HemisphereLight, Scene, WebGLRenderer } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { applyPose, type Pose, toRig } from '../oracle/rig.ts';
import type { Files } from '../release.ts';
import { cameraFor, type Lens } from './camera.ts';
import type { Box } from './picture.ts';

export interface Moment {
  view: number;
  pose: Pose;
  /** Where the window is for this moment alone. */
  corner?: { x: number; y: number };
}

export interface Sitting extends Files {
  lens: Lens;
  window: Box;
  moments: Moment[];
}

const renderer = new WebGLRenderer({ antialias: true, alpha: true });
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);

/** Returns what draws a moment. */
async function prepare({ model, animations, lens, window }: Sitting): Promise<(moment: Moment) => void> {
  const rig = await toRig(await loader.loadAsync(model), animations ? await loader.loadAsync(animations) : undefined);
  // A skinned mesh's bounds are those of one pose.
  rig.scene.traverse((object) => (object.frustumCulled = false));
  const sun = new DirectionalLight(0xffffff, 2);
  const stage = new Scene().add(rig.scene, sun, new HemisphereLight(0xffffff, 0x808080, 1.5));
  renderer.setSize(window.w, window.h);
  let posed: Pose | undefined;
  return ({ view, pose, corner }) => {
    if (pose !== posed) applyPose(rig, (posed = pose));
    const camera = cameraFor(lens, { ...window, ...corner }, view);
    sun.position.set(-1, 2, 3).applyQuaternion(camera.quaternion);
    renderer.render(stage, camera);
  };
}

/** A PNG in base 64 for each moment. */
export async function photograph(sitting: Sitting): Promise<string[]> {
  const draw = await prepare(sitting);
  return sitting.moments.map((moment) => {
    draw(moment);
    return renderer.domElement.toDataURL('image/png').split(',')[1];
  });
}

/** Seconds to draw every moment and read it back, once shaders are compiled and textures uploaded. */
export async function time(sitting: Sitting): Promise<number> {
  const draw = await prepare(sitting);
  const { w, h } = sitting.window;
  const gl = renderer.getContext();
  const pixels = new Uint8Array(w * h * 4);
  function capture(moment: Moment): void {
    draw(moment);
    gl.readPixels(0, 0, w, h, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  }
  capture(sitting.moments[0]);
  const started = performance.now();
  sitting.moments.forEach(capture);
  const elapsed_s = (performance.now() - started) / 1000;
  if (!pixels.some((value) => value > 0)) throw new Error('three.js drew nothing');
  return elapsed_s;
}
