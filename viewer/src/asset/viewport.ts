import {
  type Camera,
  type Color,
  Group,
  HemisphereLight,
  type Intersection,
  Light,
  type Mesh,
  Raycaster,
  Vector2,
  Vector4,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

import { el } from '../dom.ts';
import { rounded } from '../quantities.ts';
import { backdrop, Stage } from '../stage.ts';
import type { Side, SyncedPlayback } from './synced-playback.ts';
import { CameraRig } from './camera-rig.ts';
import { Ground } from './ground.ts';
import { HeatMap } from './heat-map.ts';
import type { Marks } from './overlay.ts';
import { Pane } from './pane.ts';
import { steerByPointer, type Steered } from './steering.ts';
import { surroundings } from './surroundings.ts';
import { Wireframe } from './wireframe.ts';

const grass = 0x3d5537;

/** The surroundings light it too. */
const lampShare = 0.55;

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
  readonly shows = { difference: false, wireframe: false };
  isEditing = false;
  holdsCamera = false;
  /** After each frame. */
  onDrawn?: () => void;
  /** A click in the source's pane, with all that its ray meets, the nearest first. */
  onPick?: (hits: Intersection[]) => void;
  readonly #playback: SyncedPlayback;
  readonly #ktx2: KTX2Loader;
  readonly #heatMap = new HeatMap();
  readonly #wireframe = new Wireframe();
  readonly #ground = new Ground();
  readonly #scale = el('p', { class: 'scale' });
  /** The LOD may come first, and be an older shape than the source. */
  #framed?: 'source' | 'lod';
  #grab?: PromiseWithResolvers<void>;

  constructor(playback: SyncedPlayback) {
    this.#playback = playback;
    this.element.append(el('div', { class: 'panes' }, this.panes[0].element, this.panes[1].element), this.#scale);
    const { canvas, scene, renderer } = (this.stage = new Stage(this.element, (seconds) => this.#draw(seconds)));
    Object.assign(canvas, { tabIndex: 0, ariaLabel: 'The source and the LOD in 3D. Arrow keys orbit.' });
    scene.add(this.#ground, this.tools);
    this.#ktx2 = new KTX2Loader().detectSupport(renderer);
    this.loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setKTX2Loader(this.#ktx2);
    scene.environment = surroundings();
    for (const lamp of scene.children.filter((child) => child instanceof Light))
      lamp.intensity *= lamp instanceof HemisphereLight ? 0 : lampShare;
    steerByPointer(canvas, this);
  }

  /** A handle is being dragged. */
  get isGrabbed(): boolean {
    return this.#grab !== undefined;
  }

  set isGrabbed(isGrabbed: boolean) {
    this.#grab?.resolve();
    this.#grab = isGrabbed ? Promise.withResolvers() : undefined;
  }

  /** Resolves once no handle is being dragged. */
  async released(): Promise<void> {
    while (this.#grab) await this.#grab.promise;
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
    this.onPick?.(caster.intersectObjects(meshes, false));
  }

  dispose(): void {
    this.#ktx2.dispose();
    this.stage.dispose();
  }

  #draw(seconds: number): boolean {
    const { cameraRig, panes } = this;
    const { renderer, scene } = this.stage;
    if (!this.#framed || (this.#framed === 'lod' && this.#playback.figures[0])) this.frame();
    const bounds = this.#playback.lead?.bounds;
    if (bounds && cameraRig.follow(bounds, this.holdsCamera)) this.#ground.fit(bounds);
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
      renderer.setViewport(areas[side]);
      renderer.setScissor(areas[side]);
      const compares = side === 1 && this.shows.difference && this.#playback.present.length === 2;
      this.tools.visible = side === 0 && !cameraRig.isGame;
      if (compares) this.#heatMap.draw(renderer, areas[side], (each) => this.#drawSide(each, camera, false));
      else this.#drawSide(side as Side, camera, this.shows.wireframe);
      pane.legend.hidden = !compares;
      pane.overlay.draw(figure, marks, camera, width, height);
      pane.showClip(figure?.unit.clip);
    });
    const grid = `Grid ${rounded(this.#ground.step_m, 6)} m`;
    const scale = cameraRig.isGame ? `${Math.round(cameraRig.gameHeight_px)} px tall` : this.#framed ? grid : '';
    if (scale !== this.#scale.textContent) this.#scale.textContent = scale;
    this.onDrawn?.();
    return this.#playback.isMoving;
  }

  #drawSide(side: Side, camera: Camera, hasWires: boolean): void {
    const { renderer, scene } = this.stage;
    const holder = this.#playback.figures[side]?.holder;
    this.#ground.visible = holder !== undefined;
    if (holder) scene.add(holder);
    renderer.render(scene, camera);
    holder?.removeFromParent();
    if (holder && hasWires) this.#wireframe.draw(renderer, holder, camera);
  }
}
