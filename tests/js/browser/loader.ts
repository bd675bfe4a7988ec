// Runs in Chromium: the stock loader, with its stock decoders.
import { type Material, type Mesh, type Object3D, Texture, type WebGLRenderer } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

const decoders = '/node_modules/three/examples/jsm/libs';

export const stockLoader = (renderer: WebGLRenderer): GLTFLoader =>
  new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(new DRACOLoader().setDecoderPath(`${decoders}/draco/gltf/`))
    .setKTX2Loader(new KTX2Loader().setTranscoderPath(`${decoders}/basis/`).detectSupport(renderer));

export const meshesOf = (root: Object3D): Mesh[] => root.getObjectsByProperty('isMesh', true) as Mesh[];

/** Materials are kept: their shaders take longer to compile than a picture takes to draw. */
export function unload(root: Object3D): void {
  root.removeFromParent();
  for (const mesh of meshesOf(root)) {
    mesh.geometry.dispose();
    for (const value of Object.values(mesh.material as Material)) if (value instanceof Texture) value.dispose();
  }
}
