// A model as glTF-Transform holds it.
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { MeshoptDecoder } from 'meshoptimizer/decoder';

import { selfContainedGlb } from '../tests/js/oracle/load.ts';

const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({ 'meshopt.decoder': MeshoptDecoder });

export const readDocument = async (model: string) => io.readBinary(await selfContainedGlb(model));
export const writeDocument = io.write.bind(io);
