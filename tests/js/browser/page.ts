// Runs in Chromium: stock three.js with its stock decoders, and nothing of ours between it and the files.
import {
  Box3,
  Color,
  DirectionalLight,
  type Material,
  type Mesh,
  NeutralToneMapping,
  PerspectiveCamera,
  PMREMGenerator,
  Scene,
  Sphere,
  Texture,
  Vector3,
  WebGLRenderer,
} from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

import { applyPose, type Pose, type Rig, toRig } from '../oracle/rig.ts';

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

const decoders = '/node_modules/three/examples/jsm/libs';
const loader = new GLTFLoader()
  .setMeshoptDecoder(MeshoptDecoder)
  .setDRACOLoader(new DRACOLoader().setDecoderPath(`${decoders}/draco/gltf/`))
  .setKTX2Loader(new KTX2Loader().setTranscoderPath(`${decoders}/basis/`).detectSupport(renderer));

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
  const meshes = rig.scene.getObjectsByProperty('isMesh', true) as Mesh[];
  for (const mesh of meshes) {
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
    stage.remove(rig.scene);
    // Materials are kept: their shaders take longer to compile than a picture takes to draw.
    for (const mesh of meshes) {
      mesh.geometry.dispose();
      for (const value of Object.values(mesh.material as Material)) if (value instanceof Texture) value.dispose();
    }
  }
}
