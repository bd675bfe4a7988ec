// Team colours. Where the mask is white, a colour becomes the team's, times its brightest channel over `brightness`.
import { Color, type Material, type Texture } from 'three';
import type { GLTFParser } from 'three/addons/loaders/GLTFLoader.js';

import { afterChunk, atMain, cloneMaterial, extendShader } from './shaders.ts';

/** A team's colour is passed about as its sRGB hex, which a float holds exactly. */
export const noTeam = -1;

export interface TeamAreas {
  brightness: number;
  /** Without one, all of the material. */
  mask?: Texture;
}

interface TeamJson {
  brightness?: number;
  maskTexture?: { index: number };
}

export async function readTeamAreas(material: Material, parser: GLTFParser): Promise<TeamAreas | undefined> {
  const json = (material.userData.gltfExtensions as Record<string, TeamJson> | undefined)?.SHIPSHAPE_team;
  if (!json) return undefined;
  const maps: { mask?: Texture } = {};
  if (json.maskTexture) await parser.assignTexture(maps, 'mask', json.maskTexture);
  if (json.maskTexture && !maps.mask) throw new Error('its team mask cannot be decoded');
  maps.mask?.updateMatrix();
  return { brightness: json.brightness ?? 1, mask: maps.mask };
}

/** The colour in linear light, and then 1; or all 0 for no team. */
export const unpackTeamChunk = /* glsl */ `
vec4 unpackTeam(float hex) {
  if (hex < 0.0) return vec4(0.0);
  vec3 srgb = vec3((ivec3(hex) >> ivec3(16, 8, 0)) & 255) / 255.0;
  return vec4(mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, step(srgb, vec3(0.04045))), 1.0);
}`;

/** `lift` lets black take a colour. */
export const inTeamColorChunk = /* glsl */ `
uniform float teamBrightness;
vec3 inTeamColor(vec3 color, vec3 team, float share, float lift) {
  return mix(color, team * (max(color.r, max(color.g, color.b)) + lift) / (teamBrightness + 0.002), share);
}`;

const teamUniforms = new WeakMap<Material, { value: number }>();

export function withTeamAreas(material: Material, { brightness, mask }: TeamAreas): Material {
  const uv = `uv${mask?.channel || ''}`;
  const varyings = 'flat varying vec4 vTeam;\nvarying vec2 vTeamUv;';
  // three.js declares a later set of UVs only if a stock map reads it.
  const attribute = uv === 'uv' ? '' : `#ifndef USE_${uv.toUpperCase()}\nattribute vec2 ${uv};\n#endif`;
  const vertexStart = /* glsl */ `
    #ifdef SHIPSHAPE_CROWD
      vTeam = unpackTeam(instanceMatrix[2].w);
    #else
      vTeam = unpackTeam(teamHex);
    #endif
    ${mask ? `vTeamUv = (teamMaskTransform * vec3(${uv}, 1.0)).xy;` : ''}`;
  return extendShader(material, `team ${mask ? uv : 'whole'}`, (shader, user) => {
    Object.assign(shader.uniforms, {
      teamHex: teamUniforms.get(user) ?? { value: noTeam },
      teamBrightness: { value: brightness },
      ...(mask && { teamMask: { value: mask }, teamMaskTransform: { value: mask.matrix } }),
    });
    const uniforms = 'uniform float teamHex;\nuniform mat3 teamMaskTransform;';
    shader.vertexShader = atMain(
      shader.vertexShader,
      [uniforms, attribute, varyings, unpackTeamChunk].join('\n'),
      vertexStart,
    );
    const base = 'diffuseColor.rgb = min(inTeamColor(diffuseColor.rgb, vTeam.rgb, teamShare, 0.002), 1.0);';
    const emission = 'totalEmissiveRadiance = inTeamColor(totalEmissiveRadiance, vTeam.rgb, teamShare, 0.0);';
    shader.fragmentShader = atMain(
      afterChunk(afterChunk(shader.fragmentShader, 'color_fragment', base), 'emissivemap_fragment', emission),
      `uniform sampler2D teamMask;\n${varyings}\n${inTeamColorChunk}`,
      `float teamShare = vTeam.a${mask ? ' * texture2D(teamMask, vTeamUv).g' : ''};`,
    );
  });
}

/** Of a material with team areas, for a unit that is drawn by itself. It shares the textures and the program. */
export function copyForTeam(material: Material, team: { value: number }): Material {
  const copy = cloneMaterial(material);
  teamUniforms.set(copy, team);
  return copy;
}

type Image = ImageBitmap | HTMLCanvasElement | OffscreenCanvas;

/** The same on the CPU, for a sprite's sheet or a portrait. Their masks are in sRGB. */
export function imageInTeamColor(image: Image, mask: Image, brightness: number, hex: number): OffscreenCanvas {
  const { width, height } = image;
  const [context, maskContext] = [image, mask].map((source) => {
    const own = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
    own.drawImage(source, 0, 0);
    return own;
  });
  const [pixels, shares] = [context, maskContext].map((own) => own.getImageData(0, 0, width, height));
  const linear = Array.from({ length: 256 }, (_, byte) => new Color(byte).b);
  const [team, color, shaded] = [new Color(hex), new Color(), new Color()];
  const { data } = pixels;
  for (let i = 0; i < data.length; i += 4) {
    if (shares.data[i + 1] === 0 || data[i + 3] === 0) continue;
    color.setRGB(linear[data[i]], linear[data[i + 1]], linear[data[i + 2]]);
    shaded.copy(team).multiplyScalar((Math.max(color.r, color.g, color.b) + 0.002) / (brightness + 0.002));
    color
      .lerp(shaded, linear[shares.data[i + 1]])
      .convertLinearToSRGB()
      .multiplyScalar(255)
      .toArray(data, i);
  }
  context.putImageData(pixels, 0, 0);
  return context.canvas;
}
