// Loads models with three.js in Node.js, for their nodes, geometry and clips. Materials need a browser.
import { readFileSync } from 'node:fs';

import { Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshBasicMaterial } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import type { Files } from '../release.ts';
import { isGlb, splitGlb } from './glb.ts';
import { type Rig, toRig } from './rig.ts';

const dracoExtension = 'KHR_draco_mesh_compression';

const loader = new GLTFLoader()
  .setMeshoptDecoder(MeshoptDecoder)
  .register(() => ({ name: 'no_materials', loadMaterial: () => Promise.resolve(new MeshBasicMaterial()) }));

/** three.js needs a browser for Draco and for files beside a .gltf, so glTF-Transform repacks those. */
export async function selfContainedGlb(path: string): Promise<Uint8Array> {
  const bytes = readFileSync(path);
  if (isGlb(bytes) && !splitGlb(bytes).json.extensionsUsed?.includes(dracoExtension)) return bytes;
  const io = new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.ERROR))
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ 'draco3d.decoder': await draco.createDecoderModule() });
  const document = await io.read(path);
  document.disposeExtension(dracoExtension);
  const [buffer, ...others] = document.getRoot().listBuffers();
  for (const accessor of document.getRoot().listAccessors()) accessor.setBuffer(buffer);
  for (const other of others) other.dispose();
  return io.writeBinary(document);
}

export const parseGlb = (bytes: Uint8Array): Promise<GLTF> => loader.parseAsync(new Uint8Array(bytes).buffer, '');

export async function loadRig({ model, animations }: Files): Promise<Rig> {
  const load = async (path: string) => parseGlb(await selfContainedGlb(path));
  return toRig(await load(model), animations ? await load(animations) : undefined);
}
