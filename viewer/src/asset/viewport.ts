import {
  type Color,
  Group,
  type Intersection,
  type Mesh,
  MeshStandardMaterial,
  Raycaster,
  Vector2,
  Vector4,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

import { el } from '../dom.ts';
import { rounded } from '../quantities.ts';
import { backdrop, Stage } from '../stage.ts';
import type { SyncedPlayback } from './synced-playback.ts';
import { CameraRig } from './camera-rig.ts';
import { Ground } from './ground.ts';
import type { Marks } from './overlay.ts';
import { Pane } from './pane.ts';
import { steerByPointer, type Steered } from './steering.ts';

const grass = 0x3d5537;

/** With nothing around it to reflect, a pure metal would be black. */
function dullMetals({ scene }: Partial<GLTF>): null {
  scene?.traverse((object) => {
    const { material } = object as Mesh;
    if (material instanceof MeshStandardMaterial) material.metalness = Math.min(material.metalness, 0.6);
  });
  return null;
}

/** The two panes, drawn in turn on one canvas with one camera. */
export class Viewport implements Steered {
  readonly panes = [new Pane('Source'), new Pane('LOD')] as const;
  readonly element = el('div', { class: 'viewport' });
  readonly cameraRig = new CameraRig();
  readonly marks: Marks = { axes: true, sockets: true, fits: [] };
  /** What is in this is seen only in the source's pane. */
  readonly tools = new Group();
  readonly stage: Stage;
  readonly loader: GLTFLoader;
  isEditing = false;
  isGrabbed = false;
  /** After each frame. */
  onDrawn?: () => void;
  /** A click in the source's pane, on a mesh or on nothing. */
  onPick?: (hit?: Intersection) => void;
  readonly #playback: SyncedPlayback;
  readonly #ktx2: KTX2Loader;
  readonly #ground = new Ground();
  readonly #scale = el('p', { class: 'scale' });
  /** The LOD may come first, and be an older shape than the source. */
  #framed?: 'source' | 'lod';

  constructor(playback: SyncedPlayback) {
    this.#playback = playback;
    this.element.append(el('div', { class: 'panes' }, this.panes[0].element, this.panes[1].element), this.#scale);
    const { canvas, scene, renderer } = (this.stage = new Stage(this.element, (seconds) => this.#draw(seconds)));
    Object.assign(canvas, { tabIndex: 0, ariaLabel: 'The source and the LOD in 3D. Arrow keys orbit.' });
    scene.add(this.#ground, this.tools);
    this.#ktx2 = new KTX2Loader().detectSupport(renderer);
    this.loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setKTX2Loader(this.#ktx2);
    this.loader.register(() => ({ name: 'dull_metals', afterRoot: dullMetals }));
    steerByPointer(canvas, this);
  }

  invalidate(): void {
    this.stage.invalidate();
  }

  /** Resolves once what has changed so far is on the canvas. */
  nextFrame(): Promise<unknown> {
    this.invalidate();
    return new Promise(requestAnimationFrame);
  }

  frame(): void {
    const bounds = this.#playback.lead?.bounds;
    if (!bounds) return;
    this.#framed = this.#playback.figures[0] ? 'source' : 'lod';
    this.cameraRig.frame(bounds);
    this.#ground.fit(bounds);
    this.invalidate();
  }

  /** Its left, bottom, width and height on the canvas, as WebGL counts them. */
  areaOf({ element }: Pane): Vector4 {
    const [whole, { left, bottom, width, height }] = [this.element, element].map((each) =>
      each.getBoundingClientRect(),
    );
    return new Vector4(left - whole.left, whole.bottom - bottom, Math.max(width, 1), Math.max(height, 1));
  }

  clicked({ clientX, clientY }: PointerEvent): void {
    const { left, top, width, height } = this.panes[0].element.getBoundingClientRect();
    this.pickAt((clientX - left) / width, (clientY - top) / height);
  }

  /** In shares of the source's pane, from its top left. */
  pickAt(x: number, y: number): void {
    const figure = this.#playback.figures[0];
    if (!figure || Math.min(x, y) < 0 || Math.max(x, y) > 1) return;
    const { z: width, w: height } = this.areaOf(this.panes[0]);
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2(2 * x - 1, 1 - 2 * y), this.cameraRig.place(width, height));
    const meshes: Mesh[] = [];
    // Lines and points would be hit from a metre away.
    figure.holder.traverse((object) => (object as Mesh).isMesh && meshes.push(object as Mesh));
    this.onPick?.(caster.intersectObjects(meshes, false).at(0));
  }

  dispose(): void {
    this.#ktx2.dispose();
    this.stage.dispose();
  }

  #draw(seconds: number): boolean {
    const { cameraRig, panes } = this;
    const { renderer, scene } = this.stage;
    if (!this.#framed || (this.#framed === 'lod' && this.#playback.figures[0])) this.frame();
    const areas = panes.map((pane) => this.areaOf(pane));
    const { z: width, w: height } = areas[0];
    const camera = cameraRig.place(width, height);
    this.#playback.advance(seconds, camera);
    (scene.background as Color).set(cameraRig.isGame ? grass : backdrop);
    this.#ground.scale.setScalar(cameraRig.isGame ? 5 : 1);
    // At game size, the names would hide the unit.
    const marks = cameraRig.isGame ? undefined : { ...this.marks, sockets: this.marks.sockets && !this.isEditing };
    renderer.setScissorTest(true);
    panes.forEach((pane, side) => {
      const figure = this.#playback.figures[side];
      this.tools.visible = side === 0 && !cameraRig.isGame;
      this.#ground.visible = figure !== undefined;
      if (figure) scene.add(figure.holder);
      renderer.setViewport(areas[side]);
      renderer.setScissor(areas[side]);
      renderer.render(scene, camera);
      figure?.holder.removeFromParent();
      pane.overlay.draw(figure, marks, camera, width, height);
      pane.showClip(figure?.unit.clip);
    });
    const grid = `Grid ${rounded(this.#ground.step_m, 6)} m`;
    const scale = cameraRig.isGame ? `${Math.round(cameraRig.gameHeight_px)} px tall` : this.#framed ? grid : '';
    if (scale !== this.#scale.textContent) this.#scale.textContent = scale;
    this.onDrawn?.();
    return this.#playback.isMoving;
  }
}
