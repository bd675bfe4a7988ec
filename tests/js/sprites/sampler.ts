// A wall of panels, each of which shows one way in which glTF colours or places a surface. None depends on light.
import { Document, type Material, type Node, type Primitive, TextureInfo } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsUnlit,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import sharp from 'sharp';
import { PlaneGeometry } from 'three';

import { toPrimitive } from '../../../examples/make/shapes.ts';
import { accessor } from '../scenes/accessor.ts';
import { times } from '../scenes/dice.ts';

interface Panel {
  document: Document;
  node: Node;
  primitive: Primitive;
  material: Material;
  /** Puts the picture on it as its base colour. */
  textured: () => TextureInfo;
}

const { CLAMP_TO_EDGE, MIRRORED_REPEAT, REPEAT } = TextureInfo.WrapMode;
const columns = 5;

/** No turn or mirroring leaves it the same, and it fades towards one corner. */
function picture(): Promise<Buffer> {
  const side = 32;
  const pixels = times(side * side, (i) => {
    const [u, v] = [(i % side) / side, Math.floor(i / side) / side];
    return [40 + 200 * u, 40 + 200 * v, u < 0.5 && v < 0.25 ? 240 : 30, 255 - 125 * (u + v)];
  });
  return sharp(Uint8Array.from(pixels.flat()), { raw: { width: side, height: side, channels: 4 } })
    .png()
    .toBuffer();
}

function transformed({ document, textured }: Panel) {
  const transform = document.createExtension(KHRTextureTransform).createTransform();
  textured().setExtension('KHR_texture_transform', transform);
  return transform;
}

function wrapped(panel: Panel, across: typeof REPEAT, down: typeof REPEAT): void {
  transformed(panel).setScale([2, 2]).setOffset([-0.5, -0.5]);
  panel.textured().setWrapS(across).setWrapT(down);
}

/** Lit, but black and wholly metal, so that it reflects next to nothing. */
const glowing = ({ material }: Panel) =>
  material.setExtension('KHR_materials_unlit', null).setBaseColorFactor([0, 0, 0, 1]);

const features: Record<string, (panel: Panel) => unknown> = {
  'a colour factor': ({ material }) => material.setBaseColorFactor([0.8, 0.2, 0.05, 1]),
  'a texture, whose alpha an opaque material ignores': ({ textured }) => textured(),
  'a texture times a factor': ({ material, textured }) => [textured(), material.setBaseColorFactor([0.3, 1, 0.5, 1])],
  'a turned texture': (panel) => transformed(panel).setRotation(0.5).setScale([0.6, 0.6]).setOffset([0.05, 0.35]),
  'a repeated texture': (panel) => wrapped(panel, REPEAT, REPEAT),
  'a texture that is clamped across and mirrored down': (panel) => wrapped(panel, CLAMP_TO_EDGE, MIRRORED_REPEAT),
  'a texture on the second set of coordinates': ({ document, primitive, textured }) => {
    primitive.setAttribute('TEXCOORD_1', accessor(document, 'VEC2', [1, 1, 1, 0, 0, 1, 0, 0]));
    textured().setTexCoord(1);
  },
  'vertex colours': ({ document, primitive }) =>
    primitive.setAttribute('COLOR_0', accessor(document, 'VEC3', [1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0])),
  'emission with a strength': (panel) => {
    const strength = panel.document.createExtension(KHRMaterialsEmissiveStrength).createEmissiveStrength();
    glowing(panel).setEmissiveFactor([0.05, 0.1, 0.2]);
    panel.material.setExtension('KHR_materials_emissive_strength', strength.setEmissiveStrength(3));
  },
  'an emissive texture': (panel) =>
    glowing(panel).setEmissiveFactor([0.6, 0.6, 0.6]).setEmissiveTexture(panel.document.getRoot().listTextures()[0]),
  'an alpha mask': ({ material, textured }) => [textured(), material.setAlphaMode('MASK').setAlphaCutoff(0.4)],
  'blending over nothing': ({ material }) => material.setAlphaMode('BLEND').setBaseColorFactor([0.1, 0.6, 0.9, 0.6]),
  'a double-sided surface': ({ material, textured }) => [textured(), material.setDoubleSided(true)],
  'a mirrored node': ({ node, textured }) => [textured(), node.setScale([-1, 1, 1])],
  'instances, one of them turned': ({ document, node, textured }) => {
    textured();
    const instances = document
      .createExtension(EXTMeshGPUInstancing)
      .createInstancedMesh()
      .setAttribute('TRANSLATION', accessor(document, 'VEC3', [-0.25, -0.2, 0, 0.25, 0.2, 0]))
      .setAttribute('ROTATION', accessor(document, 'VEC4', [0, 0, 0, 1, 0, 0, 1, 0]))
      .setAttribute('SCALE', accessor(document, 'VEC3', [0.5, 0.6, 1, 0.5, 0.6, 1]));
    node.setExtension('EXT_mesh_gpu_instancing', instances);
  },
  "a morph target's default weight": ({ document, node, primitive }) => {
    const shift = accessor(document, 'VEC3', [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]);
    primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', shift));
    node.getMesh()!.setWeights([0.5]);
  },
};

/** Each is a metre square, and faces +Z. */
export const panels = Object.keys(features).map((name, i) => ({
  name,
  centre: [1.25 * ((i % columns) - 2), 1.25 * Math.floor(i / columns) + 0.5, 0] as [number, number, number],
}));

export async function sampler(): Promise<Document> {
  const document = new Document();
  document.createBuffer();
  const scene = document.createScene();
  const texture = document.createTexture().setMimeType('image/png');
  texture.setImage(await picture());
  const unlit = document.createExtension(KHRMaterialsUnlit).createUnlit();
  for (const { name, centre } of panels) {
    const material = document.createMaterial(name).setExtension('KHR_materials_unlit', unlit);
    const primitive = toPrimitive(document, [new PlaneGeometry()], material);
    const node = document.createNode().setTranslation(centre).setMesh(document.createMesh().addPrimitive(primitive));
    scene.addChild(node);
    const textured = () => material.setBaseColorTexture(texture).getBaseColorTextureInfo()!;
    features[name]({ document, node, primitive, material, textured });
  }
  document.getRoot().setDefaultScene(scene);
  return document;
}
