// Adds to the shaders of stock materials.
import type { Material, WebGLProgramParametersWithUniforms } from 'three';

export const afterChunk = (source: string, chunk: string, code: string) =>
  source.replace(`#include <${chunk}>`, (include) => `${include}\n${code}\n`);

/** What is added later is declared later, and runs sooner. */
export const atMain = (source: string, declarations: string, start: string) =>
  source.replace(/void\s+main\s*\(\s*\)\s*\{/, (main) => `${declarations}\n${main}\n${start}\n`);

/** `change` runs after any hook that the material has. `key` tells its code from all other. */
export function extendShader<T extends Material>(
  material: T,
  key: string,
  change: (shader: WebGLProgramParametersWithUniforms, user: Material) => void,
): T {
  const ownHook = material.onBeforeCompile.bind(material);
  const cacheKey = `${material.customProgramCacheKey()} ${key}`;
  material.customProgramCacheKey = () => cacheKey;
  material.onBeforeCompile = function (shader, renderer) {
    ownHook(shader, renderer);
    change(shader, this);
  };
  return material;
}

/** It shares its textures. A plain `clone` would leave the hooks behind. */
export function cloneMaterial<T extends Material>(material: T): T {
  const { onBeforeCompile, customProgramCacheKey }: Record<string, unknown> = material as never;
  return Object.assign(material.clone(), { onBeforeCompile, customProgramCacheKey });
}
