import type { Accessor, Document, GLTF, TypedArray } from '@gltf-transform/core';

/** A plain list becomes floats. */
export function accessor(document: Document, type: GLTF.AccessorType, values: number[] | TypedArray): Accessor {
  const array = Array.isArray(values) ? Float32Array.from(values) : values;
  return document.createAccessor('', document.getRoot().listBuffers()[0]).setType(type).setArray(array);
}
