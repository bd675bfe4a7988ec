// Draws any number of one sheet's tiles in one call.
import {
  BufferAttribute,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  LinearFilter,
  Mesh,
  NearestFilter,
  ShaderMaterial,
  SRGBColorSpace,
  Texture,
  UniformsLib,
  UniformsUtils,
  Vector2,
} from 'three';

import { inTeamColorChunk, unpackTeamChunk } from '../team.ts';
import type { Box, Sheet, SheetImage, Tile } from './drawing.ts';

const vertexShader = /* glsl */ `
#include <fog_pars_vertex>
uniform vec2 viewport;
attribute vec4 box;
attribute vec4 cell;
attribute vec4 turn;
attribute vec4 shiftAndGrid;
attribute float depth;
attribute float team;
flat varying vec4 vTeam;
flat varying vec4 vCell;
flat varying vec4 vTurn;
flat varying vec4 vShiftAndGrid;
flat varying float vDepth;
varying vec2 vPoint;
${unpackTeamChunk}

void main() {
  // A triangle that the GPU has clipped may be a step off in depth, and would fight the tiles that share that depth.
  vec2 pixel = clamp(box.xy + position.xy * box.zw, vec2(0.0), viewport);
  vPoint = (pixel - box.xy) / box.zw * shiftAndGrid.zw;
  vTeam = unpackTeam(team);
  vCell = cell;
  vTurn = turn;
  vShiftAndGrid = shiftAndGrid;
  vec4 mvPosition = vec4(0.0, 0.0, -depth, 1.0);
  gl_Position = projectionMatrix * mvPosition;
  gl_Position.xy = (pixel / viewport - 0.5) * vec2(2.0, -2.0) * gl_Position.w;
  vDepth = depth;
  #include <fog_vertex>
}`;

const fragmentShader = /* glsl */ `
#include <fog_pars_fragment>
uniform float logDepthBufFC;
uniform sampler2D sheet;
uniform sampler2D teamMask;
flat varying vec4 vTeam;
flat varying vec4 vCell;
flat varying vec4 vTurn;
flat varying vec4 vShiftAndGrid;
flat varying float vDepth;
varying vec2 vPoint;
${inTeamColorChunk}

// Premultiplied. It never reads beyond the cell, so a sheet needs no gutters.
vec4 colorAt(vec2 point) {
  vec2 inCell = mat2(vTurn.xy, vTurn.zw) * point + vShiftAndGrid.xy;
  if (any(lessThan(inCell, vec2(0.0))) || any(greaterThanEqual(inCell, vCell.zw))) return vec4(0.0);
  #ifdef NEAREST
    inCell = floor(inCell) + 0.5;
  #endif
  vec2 uv = (vCell.xy + clamp(inCell, vec2(0.5), vCell.zw - 0.5)) / vec2(textureSize(sheet, 0));
  vec4 color = textureLod(sheet, uv, 0.0);
  #ifdef TEAM
    color.rgb = inTeamColor(color.rgb, vTeam.rgb, vTeam.a * textureLod(teamMask, uv, 0.0).g, 0.002);
  #endif
  return vec4(color.rgb * color.a, color.a);
}

void main() {
  #ifdef NEAREST
    vec4 color = colorAt(clamp(floor(vPoint), vec2(0.0), vShiftAndGrid.zw - 1.0) + 0.5);
  #else
    // Mipmaps would mix cells, so a distant tile is smoothed by four samples.
    vec2 a = 0.25 * max(fwidth(vPoint) - 1.0, 0.0);
    vec2 b = vec2(a.x, -a.y);
    vec4 color = 0.25 * (colorAt(vPoint + a) + colorAt(vPoint - a) + colorAt(vPoint + b) + colorAt(vPoint - b));
  #endif
  if (color.a < 0.5) discard;
  gl_FragColor = vec4(color.rgb / color.a, 1.0);
  #ifdef USE_LOGARITHMIC_DEPTH_BUFFER
    // three.js's own chunk interpolates the depth, which would set a unit's tiles a step apart at random.
    gl_FragDepth = isOrthographic ? gl_FragCoord.z : 0.5 * logDepthBufFC * log2(1.0 + vDepth);
  #endif
  #include <colorspace_fragment>
  #include <fog_fragment>
}`;

const attributeSizes = { box: 4, cell: 4, turn: 4, shiftAndGrid: 4, depth: 1, team: 1 };
const stride = 18;

/** Scenes share these. */
const textures = new WeakMap<Sheet, Texture[]>();

/** Of its image, and of its team mask if it has one. */
function texturesOf(sheet: Sheet): Texture[] {
  const textureOf = (image: SheetImage) => {
    const texture = new Texture(image);
    texture.minFilter = texture.magFilter = sheet.isNearest ? NearestFilter : LinearFilter;
    return Object.assign(texture, {
      colorSpace: SRGBColorSpace,
      flipY: false,
      generateMipmaps: false,
      needsUpdate: true,
    });
  };
  if (!textures.has(sheet)) textures.set(sheet, [sheet.image, ...(sheet.team ? [sheet.team.mask] : [])].map(textureOf));
  return textures.get(sheet)!;
}

/** Its batches go with it. */
export function freeSheet(sheet: Sheet): void {
  for (const texture of textures.get(sheet) ?? []) texture.dispose();
  textures.delete(sheet);
}

export class Batch extends Mesh<InstancedBufferGeometry, ShaderMaterial> {
  readonly #texture: Texture;
  readonly #viewport = new Vector2();
  readonly #onFreed: () => void;
  #buffer!: InstancedInterleavedBuffer;
  #numbers = new Float32Array(0);
  #count = 0;

  /** `onFreed` is called when the sheet is. */
  constructor(sheet: Sheet, onFreed: () => void) {
    const defines = { NEAREST: sheet.isNearest, TEAM: sheet.team !== undefined };
    super(
      new InstancedBufferGeometry(),
      new ShaderMaterial({ vertexShader, fragmentShader, defines, fog: true, toneMapped: false, allowOverride: false }),
    );
    const [texture, teamMask] = texturesOf(sheet);
    this.#texture = texture;
    this.#texture.addEventListener('dispose', (this.#onFreed = onFreed));
    this.material.uniforms = {
      ...UniformsUtils.clone(UniformsLib.fog),
      sheet: { value: this.#texture },
      teamMask: { value: teamMask },
      teamBrightness: { value: sheet.team?.brightness },
      viewport: { value: this.#viewport },
    };
    // The units have been culled, and tested against the camera's layers, one by one.
    this.frustumCulled = false;
    this.layers.enableAll();
    this.#grow();
  }

  /** Tiles at one depth are drawn in this order. `box` is in pixels from the top left of the viewport. */
  push({ cell, toCell, columns, rows }: Tile, box: Box, depth: number, team: number): void {
    const at = stride * this.#count++;
    if (at === this.#numbers.length) this.#grow();
    const numbers = this.#numbers;
    numbers[at] = box.x;
    numbers[at + 1] = box.y;
    numbers[at + 2] = box.w;
    numbers[at + 3] = box.h;
    numbers[at + 4] = cell.x;
    numbers[at + 5] = cell.y;
    numbers[at + 6] = cell.w;
    numbers[at + 7] = cell.h;
    for (let i = 0; i < 6; i++) numbers[at + 8 + i] = toCell[i];
    numbers[at + 14] = columns;
    numbers[at + 15] = rows;
    numbers[at + 16] = depth;
    numbers[at + 17] = team;
  }

  /** Hands over what has been pushed since the last time. */
  flush(width_px: number, height_px: number): void {
    this.visible = this.#count > 0;
    this.geometry.instanceCount = this.#count;
    this.#viewport.set(width_px, height_px);
    this.#buffer.clearUpdateRanges();
    this.#buffer.addUpdateRange(0, stride * this.#count);
    this.#buffer.needsUpdate = true;
    this.#count = 0;
  }

  /** Its geometry is not where its tiles are. */
  override raycast(): void {}

  override dispose(): void {
    this.removeFromParent();
    this.#texture.removeEventListener('dispose', this.#onFreed);
    this.geometry.dispose();
    this.material.dispose();
  }

  /** three.js cannot resize a buffer, and frees one only with its geometry. */
  #grow(): void {
    const numbers = new Float32Array(Math.max(2 * this.#numbers.length, 64 * stride));
    numbers.set(this.#numbers);
    this.#numbers = numbers;
    this.#buffer = new InstancedInterleavedBuffer(numbers, stride).setUsage(DynamicDrawUsage);
    this.geometry.dispose();
    this.geometry = new InstancedBufferGeometry().setIndex([0, 2, 1, 1, 2, 3]);
    this.geometry.setAttribute(
      'position',
      new BufferAttribute(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]), 3),
    );
    let offset = 0;
    for (const [name, size] of Object.entries(attributeSizes)) {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.#buffer, size, offset));
      offset += size;
    }
  }
}
