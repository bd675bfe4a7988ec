import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, before, describe, it } from 'node:test';

import sharp from 'sharp';
import type { Mesh, Object3D, Triangle } from 'three';

import { openStudio, type Studio } from './browser/studio.ts';
import { corpusFolder } from './locations.ts';
import { deviationFrom, percent, somePoses } from './oracle/deviation.ts';
import { splitGlb } from './oracle/glb.ts';
import { loadRig } from './oracle/load.ts';
import { applyPose, clipPoses, type Pose, type Rig } from './oracle/rig.ts';
import { diagonalOf, isMesh, meshTriangles, surfaceOf } from './oracle/surface.ts';
import { validatorErrors } from './oracle/validator.ts';
import { assertStatus, shipshape } from './program.ts';
import { type Asset, readJson, readRelease } from './release.ts';
import { scratchFolder } from './run-folder.ts';
import { times } from './scenes/dice.ts';
import { randomScene } from './scenes/random-scene.ts';
import { cornerGap } from './scenes/sameness.ts';
import { writeModel } from './scenes/wagon.ts';
import { yard, yardAnchors, type YardChanges, yardCrates, yardFlags } from './scenes/yard.ts';

/** Shares of the diagonal: what rounding and the compression of clips may move a vertex. */
const vertexLimit = 0.0005;
const motionLimit = 0.001;

interface Manifest {
  assets: Record<string, { source: unknown; flatten?: { keep: string[] } }>;
}

function build(sources: string, ...flags: string[]): { out: string; assets: Asset[] } {
  const out = scratchFolder('flat');
  const usual = ['--tiers', '1024,256', '--textures', 'core', '--no-cache'];
  assertStatus(shipshape('build', sources, '-o', out, ...usual, ...flags), 0);
  return { out, assets: readRelease(sources, out) };
}

async function yardFolder(changes?: YardChanges): Promise<string> {
  const folder = scratchFolder('yard');
  await writeModel(folder, 'yard', await yard(changes));
  return folder;
}

const jsonOf = (path: string) => splitGlb(readFileSync(path)).json;
/** three.js draws each of these with one call. */
const meshesUnder = (top: Object3D): Mesh[] => top.getObjectsByProperty('isMesh', true).filter(isMesh);
const indexOf = (rig: Rig, name: string) => rig.nodes.findIndex((node) => node.userData.name === name);

const partsTurned = ({ sidecar }: Asset): Pose => ({
  turns: sidecar.parts.map(({ node, axis }) => ({ node, axis, angle_rad: 1 })),
});

function assertSameNodes(source: Rig, copy: Rig): void {
  const outline = (rig: Rig) => {
    applyPose(rig, {});
    return rig.nodes.slice(0, source.nodes.length).map((node) => ({
      name: node.userData.name as unknown,
      parent: rig.nodes.indexOf(node.parent!),
    }));
  };
  assert.deepEqual(outline(copy), outline(source));
  source.nodes.forEach(({ matrix }, i) => {
    const near = (value: number, k: number) =>
      Math.abs(value - copy.nodes[i].matrix.elements[k]) <= 1e-5 * Math.max(1, Math.abs(value));
    assert.ok(matrix.elements.every(near), `the rest transform of node ${i} changed`);
  });
}

/** The scene, and each of `nodes` with all under it, has the same triangles in the same places, facing the same way. */
function assertSameFaces(source: Rig, copy: Rig, nodes: number[], pose: Pose): void {
  const limit = (vertexLimit + (pose.clip ? motionLimit : 0)) * diagonalOf(surfaceOf(source));
  const [expected, actual] = [source, copy].map((rig): Triangle[][] => {
    applyPose(rig, pose);
    return [rig.scene, ...nodes.map((i) => rig.nodes[i])].map((top) => meshesUnder(top).flatMap(meshTriangles));
  });
  expected.forEach((triangles, i) => {
    const where = `${i === 0 ? 'the scene' : `node ${nodes[i - 1]}`}, in pose ${JSON.stringify(pose)}`;
    assert.equal(actual[i].length, triangles.length, `the number of triangles under ${where}`);
    const isKept = (triangle: Triangle) => actual[i].some((other) => cornerGap(triangle, other) <= limit);
    assert.ok(triangles.every(isKept), `a triangle moved or turned over under ${where}`);
  });
}

async function assertValid({ lods }: Asset): Promise<void> {
  for (const { model } of lods) assert.deepEqual(await validatorErrors(model), []);
}

await describe('a flattened yard', async () => {
  const sources = await yardFolder();
  const { out, assets } = build(sources, '--flatten', '--keep', 'flag_*');
  const [asset] = assets;
  const [source, flat] = [await loadRig(asset.source), await loadRig(asset.lods[0])];
  const json = jsonOf(asset.lods[0].model);
  const callsUnder = (rig: Rig, name: string) => meshesUnder(rig.nodes[indexOf(rig, name)]).length;

  it('is valid glTF, with every node where it was', async () => {
    await assertValid(asset);
    assertSameNodes(source, flat);
    for (const name of ['block', 'mirrored', 'sheared', ...yardCrates]) {
      assert.equal(json.nodes![indexOf(source, name)].mesh, undefined, name);
    }
  });

  it('takes one draw call for each material under each node that moves, in every LOD', async () => {
    assert.equal(meshesUnder(source.scene).length, 23);
    // The iron, the crates, two tiling and two large textures; then three anchors; then each flag and its children.
    const expected = 1 + 1 + 2 + 2 + 3 + 2 * 2;
    for (const lod of asset.lods) assert.equal(meshesUnder((await loadRig(lod)).scene).length, expected);
    for (const name of yardAnchors) assert.equal(callsUnder(flat, name), 1, name);
  });

  it('leaves each kept node its own mesh', () => {
    for (const name of yardFlags) {
      const { primitives } = json.meshes![json.nodes![indexOf(source, name)].mesh!];
      assert.deepEqual(
        primitives.map(({ indices }) => json.accessors![indices!].count / 3),
        [12],
      );
    }
  });

  it('has one atlas for each slot of the crates, and none for tiling or large textures', () => {
    assert.equal(jsonOf(asset.source.model).images!.length, 2 * 4 + 2 + 2);
    assert.equal(json.images!.length, 2 + 2 + 2);
  });

  it('moves exactly the same faces with its part, its socket, its clip and its kept nodes', () => {
    const nodes = [...yardAnchors, ...yardFlags].map((name) => indexOf(source, name));
    const allTurned = { turns: nodes.map((node) => ({ node, axis: [0, 0, 1], angle_rad: 0.7 })) };
    assert.equal(asset.sidecar.parts.length, 1);
    for (const pose of [{}, partsTurned(asset), allTurned, ...clipPoses(source, [0.4, 1])]) {
      assertSameFaces(source, flat, nodes, pose);
    }
  });

  it('is the same when shipshape.json asks for it', async () => {
    const configured = await yardFolder();
    writeFileSync(join(configured, 'shipshape.json'), JSON.stringify({ flatten: { keep: ['flag_*'] } }));
    const pathsOf = ({ lods }: Asset) => lods.map(({ path }) => path);
    assert.deepEqual(pathsOf(build(configured).assets[0]), pathsOf(asset));
  });

  it('merges the flags too when nothing is kept', async () => {
    const configured = await yardFolder();
    writeFileSync(join(configured, 'shipshape.json'), JSON.stringify({ flatten: true }));
    const rig = await loadRig(build(configured).assets[0].lods[0]);
    assert.equal(meshesUnder(rig.scene).length, 1 + 1 + 2 + 2 + 3);
    for (const name of yardFlags) assert.equal(callsUnder(rig, name), 0, name);
  });

  it('passes verify, which is told nothing', () => {
    assertStatus(shipshape('verify', sources, out), 0);
    assertStatus(shipshape('verify', sources, out, '--deep'), 0);
  });

  /** A build of another yard, whose files are sound and whose manifest claims that they are this one's. */
  async function verifyForgery(moved: string, keep: string): Promise<number | null> {
    const reshape: YardChanges['reshape'] = (name, shape) => name === moved && shape.translate(0, 0, 0.2);
    const forged = build(await yardFolder({ reshape }), '--flatten', '--keep', keep).out;
    const manifest = readJson<Manifest>(join(forged, 'manifest.json'));
    const { source, flatten } = readJson<Manifest>(join(out, 'manifest.json')).assets.yard;
    Object.assign(manifest.assets.yard, { source, flatten });
    writeFileSync(join(forged, 'manifest.json'), JSON.stringify(manifest));
    return shipshape('verify', sources, forged, '--deep').status;
  }

  it('fails verify when a merged mesh has moved, or a kept one was merged', async () => {
    assert.equal(await verifyForgery('nothing', 'flag_*'), 0);
    assert.equal(await verifyForgery('crate_2', 'flag_*'), 1);
    assert.equal(await verifyForgery('0_upper', 'flag_*'), 1);
    assert.equal(await verifyForgery('nothing', 'flag_red'), 1);
  });
});

describe('a flattened yard, drawn by three.js', () => {
  const size = 384;
  const mostChanged = 0.0002;
  let studio: Studio;
  before(async () => (studio = await openStudio()));
  after(() => studio.close());

  /** The share of 2 × 2 blocks that differ all over. Rounded positions change single pixels of the outlines. */
  async function changedShare(model: string, copy: string): Promise<number> {
    const first = await studio.shoot({ model, poses: [{}], size });
    const second = await studio.shoot({ model: copy, poses: [{}], size, framing: first.framing });
    const [expected, actual] = await Promise.all(
      [first, second].map(({ pngs }) => sharp(Buffer.from(pngs[0], 'base64')).removeAlpha().raw().toBuffer()),
    );
    const block = [0, 1, size, size + 1].map((pixels) => 3 * pixels);
    const differs = (i: number) => Math.abs(expected[i] - actual[i]) > 12;
    return expected.filter((_, i) => block.every((offset) => differs(i + offset))).length / expected.length;
  }

  it('would fail the comparison with one crate upside down', async () => {
    const wrong = await yardFolder({ reshape: (name, shape) => name === 'crate_3' && shape.rotateZ(Math.PI) });
    assert.ok((await changedShare(join(await yardFolder(), 'yard.glb'), join(wrong, 'yard.glb'))) > 4 * mostChanged);
  });

  const variants: Record<string, YardChanges> = {
    'square textures': {},
    'oblong textures': { isOblong: true },
    tangents: { isOblong: true, hasTangents: true },
  };
  for (const [name, changes] of Object.entries(variants)) {
    it(`looks like its source, with ${name}`, async () => {
      const [{ source, lods }] = build(await yardFolder(changes), '--flatten').assets;
      const share = await changedShare(source.model, lods[0].model);
      assert.ok(share <= mostChanged, `${percent(share)} of the picture changed`);
    });
  }
});

await describe('flattened random scenes', async () => {
  const sources = scratchFolder('scenes');
  for (const seed of times(24, (i) => i + 1)) writeFileSync(join(sources, `seed${seed}.glb`), await randomScene(seed));
  const { out, assets } = build(sources, '--flatten');

  it('pass verify --deep', () => assertStatus(shipshape('verify', sources, out, '--deep'), 0));

  it('move the same faces with their parts, bones, sockets and clips, in fewer draw calls', async () => {
    let saved = 0;
    for (const asset of assets) {
      await assertValid(asset);
      const [source, flat] = [await loadRig(asset.source), await loadRig(asset.lods[0])];
      const { skins = [], animations = [] } = jsonOf(asset.source.model);
      const anchors = [
        ...[...asset.sidecar.parts, ...Object.values(asset.sidecar.sockets)].flatMap(({ node }) => node ?? []),
        ...skins.flatMap(({ joints }) => joints),
        ...animations.flatMap(({ channels }) => channels.flatMap(({ target }) => target.node ?? [])),
      ];
      assert.doesNotThrow(() => {
        assertSameNodes(source, flat);
        for (const pose of [partsTurned(asset), ...clipPoses(source, [0.382])]) {
          assertSameFaces(source, flat, [...new Set(anchors)], pose);
        }
      }, asset.id);
      const fewer = meshesUnder(source.scene).length - meshesUnder(flat.scene).length;
      assert.ok(fewer >= 0, `${asset.id} takes more draw calls`);
      saved += fewer;
    }
    assert.ok(saved > 0);
  });

  it('keep skinned, morphed and instanced meshes as they are', () => {
    const plain = build(sources).assets;
    const special = ({ lods }: Asset) => {
      const { nodes = [], meshes = [], accessors = [] } = jsonOf(lods[0].model);
      return nodes.flatMap(({ name, mesh, skin, extensions }) => {
        const primitives = mesh === undefined ? [] : meshes[mesh].primitives;
        const kinds = [skin !== undefined, Boolean(primitives[0]?.targets), Boolean(extensions)];
        const counts = primitives.map(({ indices }) => accessors[indices!].count);
        return kinds.includes(true) ? [{ name, kinds, counts }] : [];
      });
    };
    const expected = plain.map(special);
    assert.deepEqual(assets.map(special), expected);
    for (const kind of [0, 1, 2]) assert.ok(expected.flat().some(({ kinds }) => kinds[kind]));
  });
});

describe('flattened models of the corpus', { skip: !existsSync(corpusFolder) }, () => {
  const models = ['format/NegativeScaleTest', 'machines/Kenney_truck', 'machines/Quaternius_turret'];

  it('keep their surfaces as they move, in fewer draw calls, and pass verify --deep', async () => {
    const sources = scratchFolder('corpus');
    for (const id of models) copyFileSync(join(corpusFolder, `${id}.glb`), join(sources, `${basename(id)}.glb`));
    const { out, assets } = build(sources, '--flatten');
    assertStatus(shipshape('verify', sources, out, '--deep'), 0);
    for (const asset of assets) {
      await assertValid(asset);
      const [source, flat] = [await loadRig(asset.source), await loadRig(asset.lods[0])];
      assertSameNodes(source, flat);
      for (const pose of [partsTurned(asset), ...somePoses(source, 1)]) {
        const error = deviationFrom(source, pose)(flat);
        assert.ok(error <= vertexLimit + motionLimit, `${asset.id} is ${percent(error)} off`);
      }
      const [before, after] = [source, flat].map((rig) => meshesUnder(rig.scene).length);
      assert.ok(after < before, `${asset.id} went from ${before} draw calls to ${after}`);
    }
  });
});
