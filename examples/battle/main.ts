// Two armies of whatever is built in public/units. Add ?units=5000 to the address for more.
import { Kit } from 'shipshape-three';
import {
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshStandardMaterial,
  PerspectiveCamera,
  PlaneGeometry,
  Scene,
  WebGLRenderer,
} from 'three';
import { MapControls } from 'three/addons/controls/MapControls.js';

import { Battle } from './battle.ts';
import { Selection } from './selection.ts';

const count = Number(new URLSearchParams(location.search).get('units') ?? 2000);
const reach = 20 + 2.6 * Math.sqrt(count);

const canvas = document.querySelector('canvas')!;
const renderer = new WebGLRenderer({ canvas, antialias: true });
renderer.shadowMap.enabled = true;

const sky = new Color(0xb8cde0);
const sun = Object.assign(new DirectionalLight(0xfff2dd, 2.2), { castShadow: true });
sun.position.set(-reach, 2 * reach, reach);
sun.shadow.mapSize.setScalar(2048);
sun.shadow.normalBias = 0.1;
Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 4 * reach });
const ground = new Mesh(
  new PlaneGeometry(20 * reach, 20 * reach).rotateX(-Math.PI / 2),
  new MeshStandardMaterial({ color: 0x6f8a4a }),
);
ground.receiveShadow = true;
const scene = Object.assign(new Scene(), { background: sky, fog: new Fog(sky, reach, 4 * reach) });
scene.add(ground, sun, new HemisphereLight(sky, 0x4a4030, 1.4));

const camera = new PerspectiveCamera(40, 1, 0.5, 10 * reach);
camera.position.set(0, 0.5 * reach, 0.8 * reach);
const controls = new MapControls(camera, canvas);
// The left button selects, and the right one gives orders.
controls.mouseButtons = { MIDDLE: controls.mouseButtons.LEFT };
controls.listenToKeyEvents(window);

const kit = await Kit.load({ manifest: '/units/manifest.json', renderer, instancing: true, standardHeight: 1.8 });
kit.define(kit.assets.map((id) => ({ id, modelId: id })));
const battle = new Battle(kit, scene, count);
const selection = new Selection(kit, battle, camera, canvas);

let then_ms = performance.now();
renderer.setAnimationLoop((now_ms: number) => {
  const seconds = Math.min(Math.max(now_ms - then_ms, 0) / 1000, 0.1);
  then_ms = now_ms;
  if (canvas.width !== innerWidth || canvas.height !== innerHeight) {
    renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  }
  battle.step(seconds);
  kit.update(seconds, camera);
  renderer.render(scene, camera);
  document.querySelector('#status')!.textContent =
    `${battle.soldiers.size} units, ${selection.units.length} selected, ${renderer.info.render.calls} draw calls\n` +
    'Click or drag to select blue units, and right-click to send them. The wheel zooms, and the arrows pan.';
});
