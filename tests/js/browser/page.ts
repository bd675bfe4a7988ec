// Runs in Chromium: stock three.js with its stock decoders, and nothing of ours between it and the files.
import {
  Box3,
  Color,
  DirectionalLight,
  NeutralToneMapping,
  PerspectiveCamera,
  PMREMGenerator,
  Scene,
  Sphere,
  Vector3,
  WebGLRenderer,
} from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

import { applyPose, type Pose, type Rig, toRig } from '../oracle/rig.ts';
import { meshesOf, stockLoader, unload } from './loader.ts';

export interface Framing {
  centre: number[];
  radius: number;
}

export interface Shot {
  model: string;
  animations?: string;
  poses: Pose[];
  size: number;
  yaw_deg?: number;
  wireframe?: boolean;
  /** Left out, the camera frames the model in its first pose. */
  framing?: Framing;
}

export interface Pictures {
  /** A PNG in base 64 for each pose. */
  pngs: string[];
  framing: Framing;
  triangles: number;
}

const renderer = new WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
renderer.toneMapping = NeutralToneMapping;

const stage = new Scene();
stage.background = new Color(0x30343c);
stage.environment = new PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0.04, 0.1, 100, { size: 64 }).texture;
stage.environmentIntensity = 0.6;
const sun = new DirectionalLight(0xffffff, 1.5);
sun.position.set(1, 3, 2);
stage.add(sun);

const loader = stockLoader(renderer);

function frame(rig: Rig): Framing {
  const { center, radius } = new Box3().setFromObject(rig.scene, true).getBoundingSphere(new Sphere());
  return { centre: center.toArray(), radius: radius > 0 ? radius : 1 };
}

function cameraFor({ centre, radius }: Framing, yaw_deg: number): PerspectiveCamera {
  const target = new Vector3().fromArray(centre);
  const camera = new PerspectiveCamera(30, 1, radius, radius * 8);
  camera.position.setFromSphericalCoords(radius * 3.7, 1.2, (yaw_deg * Math.PI) / 180).add(target);
  camera.lookAt(target);
  return camera;
}

export async function shoot(shot: Shot): Promise<Pictures> {
  const rig = await toRig(
    await loader.loadAsync(shot.model),
    shot.animations ? await loader.loadAsync(shot.animations) : undefined,
  );
  for (const mesh of meshesOf(rig.scene)) {
    // A skinned mesh's bounds are those of one pose.
    mesh.frustumCulled = false;
    Object.assign(mesh.material, { wireframe: shot.wireframe ?? false });
  }
  applyPose(rig, shot.poses[0]);
  const framing = shot.framing ?? frame(rig);
  const camera = cameraFor(framing, shot.yaw_deg ?? 40);

  renderer.setSize(shot.size, shot.size);
  stage.add(rig.scene);
  try {
    const pngs = shot.poses.map((pose) => {
      applyPose(rig, pose);
      renderer.render(stage, camera);
      return renderer.domElement.toDataURL('image/png').split(',')[1];
    });
    return { pngs, framing, triangles: renderer.info.render.triangles };
  } finally {
    unload(rig.scene);
  }
}
