import type { Material } from 'three';

import { afterChunk, atMain, extendShader } from '../shaders.ts';
import { type Palettes, textureWidth } from './palettes.ts';

const declarations = /* glsl */ `
#ifdef USE_INSTANCING
  #define SHIPSHAPE_CROWD
  uniform highp sampler2D bakedPalettes;
  uniform highp sampler2D livePalettes;
  uniform int paletteTexels;
  attribute vec4 slots;
  attribute vec4 slotWeights;

  vec4 paletteRow(highp sampler2D palettes, int texel) {
    return texelFetch(palettes, ivec2(texel % ${textureWidth}, texel / ${textureWidth}), 0);
  }

  mat3x4 slotRows(highp sampler2D palettes, int texel) {
    return mat3x4(paletteRow(palettes, texel), paletteRow(palettes, texel + 1), paletteRow(palettes, texel + 2));
  }

  mat4x3 vertexPose(int first, float share) {
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
      float weight = min(slotWeights[i], 1.0);
      int slot = 3 * int(slots[i]);
      if (weight == 0.0) continue;
      if (first < 0) {
        rows += weight * slotRows(livePalettes, slot - 1 - first);
      } else {
        rows += weight * (1.0 - share) * slotRows(bakedPalettes, first + slot);
        rows += weight * share * slotRows(bakedPalettes, first + paletteTexels + slot);
      }
    }
    return transpose(rows);
  }

  mat3 normalPose(mat3 m) {
    if (slotWeights.x < 1.5) return m;
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) / determinant(m);
  }
#endif`;

// The bottom row of an instance's matrix holds its palette, the share of the next frame, and its team's colour. The
// stock chunks then see a matrix without those.
const start = /* glsl */ `
#ifdef SHIPSHAPE_CROWD
  mat4x3 crowdPose = vertexPose(int(instanceMatrix[0].w), instanceMatrix[1].w);
  mat4x3 crowdPlace = mat4x3(instanceMatrix);
  mat4 instanceMatrix = mat4(crowdPlace);
#endif`;

const posePosition = /* glsl */ `
#ifdef SHIPSHAPE_CROWD
  transformed = crowdPose * vec4(transformed, 1.0);
#endif`;

const poseNormal = /* glsl */ `
#ifdef SHIPSHAPE_CROWD
  objectNormal = normalPose(mat3(crowdPose)) * objectNormal;
  #ifdef USE_TANGENT
    objectTangent = mat3(crowdPose) * objectTangent;
  #endif
#endif`;

/** Has a stock material pose the instances of a merged mesh. It draws any other mesh as before. */
export function withPalettes<T extends Material>(material: T, { baked, live, rig }: Palettes): T {
  return extendShader(material, 'crowd', (shader) => {
    const paletteTexels = { value: rig.floats / 4 };
    Object.assign(shader.uniforms, { bakedPalettes: baked.uniform, livePalettes: live.uniform, paletteTexels });
    const posed = afterChunk(
      afterChunk(shader.vertexShader, 'skinning_vertex', posePosition),
      'skinnormal_vertex',
      poseNormal,
    );
    shader.vertexShader = atMain(posed, declarations, start);
  });
}
