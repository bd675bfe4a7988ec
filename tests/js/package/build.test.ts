import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import type { Document } from '@gltf-transform/core';
import { Euler, MathUtils, Matrix4, type Object3D, Quaternion, type Triangle, Vector3 } from 'three';

import type { Point } from '../../../examples/make/shapes.ts';
import { failuresOf, rulesOf, verifyReport } from '../fleet.ts';
import { examplesFolder } from '../locations.ts';
import { distanceBetween, toProbe } from '../oracle/distance.ts';
import { joinGlb, splitGlb } from '../oracle/glb.ts';
import { loadRig, parseGlb } from '../oracle/load.ts';
import { applyPose, clipPoses, type Pose, type Rig, toRig } from '../oracle/rig.ts';
import { isMesh, meshTriangles, surfaceOf } from '../oracle/surface.ts';
import { validatorErrors } from '../oracle/validator.ts';
import { assertStatus, shipshape } from '../program.ts';
import { assertMatchesItsSchema } from '../schemas.ts';
import { bytesOf, cottage, cottageDocument, rebuiltCottage } from './draft.ts';
import { packageKeyOf, Site } from './site.ts';

interface Edit {
  move?: Point;
  turn?: Point;
  scale?: Point;
  hide?: true;
}

/** By the node's name. */
type Edits = Record<string, Edit | undefined>;

const tolerance_m = 0.003;

/** three.js names the order of turns about fixed axes backward. */
const turnOf = ([x, y, z]: Point) => new Euler(...([x, y, z].map(MathUtils.degToRad) as Point), 'ZYX');
const quaternionOf = (turn: Point) => new Quaternion().setFromEuler(turnOf(turn)).toArray();

/** Where the docs put each triangle of the source. */
function editedSurface(source: Rig, edits: Edits, pose: Pose): Triangle[] {
  applyPose(source, pose);
  const visit = (node: Object3D, carried: Matrix4): Triangle[] => {
    const { move = [0, 0, 0], turn = [0, 0, 0], scale = [1, 1, 1], hide } = edits[node.name] ?? {};
    if (hide) return [];
    const unedited = node.matrixWorld.clone();
    const origin = new Vector3().setFromMatrixPosition(unedited).add(new Vector3(...move));
    const own = new Matrix4().makeRotationFromEuler(turnOf(turn)).multiply(unedited);
    node.matrixWorld.multiplyMatrices(carried, own.scale(new Vector3(...scale)).setPosition(origin));
    const passedOn = node.matrixWorld.clone().multiply(unedited.invert());
    return [...(isMesh(node) ? meshTriangles(node) : []), ...node.children.flatMap((child) => visit(child, passedOn))];
  };
  return visit(source.scene, new Matrix4());
}

function nodeOf(document: Document, name: string) {
  const nodes = document.getRoot().listNodes();
  return nodes.find((node) => node.getName() === name)!;
}

const askew = (scale: Point) => (document: Document) => {
  nodeOf(document, 'yard')
    .setRotation(quaternionOf([20, 50, -10]))
    .setScale(scale);
  nodeOf(document, 'lamp').setRotation(quaternionOf([0, 30, 15]));
};

const withClip =
  (path: 'translation' | 'rotation' | 'scale', ...keys: number[][]) =>
  (document: Document) => {
    askew([2, 2, 2])(document);
    const accessor = (values: number[]) => document.createAccessor().setArray(new Float32Array(values));
    const sampler = document
      .createAnimationSampler()
      .setInput(accessor([0, 1]))
      .setOutput(accessor(keys.flat()).setType(path === 'rotation' ? 'VEC4' : 'VEC3'));
    const channel = document.createAnimationChannel().setSampler(sampler);
    channel.setTargetNode(nodeOf(document, 'lamp')).setTargetPath(path);
    document.createAnimation('Sway').addSampler(sampler).addChannel(channel);
  };

const everyWay: Edit = { move: [1, 2, -0.5], turn: [30, 45, 60], scale: [2, 0.5, 1.5] };
const { move, turn, scale } = everyWay;

const sliding = withClip('translation', [0, 0, 1], [1, 1, 0]);
const swinging = withClip('rotation', quaternionOf([0, 0, 0]), quaternionOf([70, 0, 20]));
const swelling = withClip('scale', [1, 1, 1], [1, 1.5, 2]);

const cases: Record<string, { edits: Edits; prepare?: (document: Document) => void }> = {
  'a move': { edits: { door: { move: [0.5, 1, 2] } } },
  'a turn': { edits: { door: { turn: [30, 45, 60] } } },
  'a scale': { edits: { door: { scale: [2, 1.5, 3] } } },
  'a hidden part and all under it': { edits: { door: { hide: true } } },
  'a hidden group': { edits: { yard: { hide: true } } },
  'an edited part under an edited part': { edits: { yard: { move: [1, 0, 0], turn: [0, 90, 0] }, lamp: everyWay } },
  'edits under a turned and scaled parent': { edits: { lamp: everyWay }, prepare: askew([2, 2, 2]) },
  'edits under a mirrored parent': { edits: { lamp: everyWay }, prepare: askew([-1, 1, 1]) },
  'a move and a scale under a stretched parent': { edits: { lamp: { move, scale } }, prepare: askew([1, 2, 3]) },
  'edits to a node that a clip moves': { edits: { lamp: { move, scale: [2, 2, 2] } }, prepare: sliding },
  'edits to a node that a clip turns': { edits: { lamp: { move, turn, scale: [2, 2, 2] } }, prepare: swinging },
  'edits to a node that a clip scales': { edits: { lamp: { move, turn, scale: [2, 2, 2] } }, prepare: swelling },
  'an uneven scale of a node that a clip moves': { edits: { lamp: { scale } }, prepare: sliding },
  'an uneven scale of a node that a clip turns': { edits: { lamp: { scale } }, prepare: swinging },
};

describe('the LODs show', () => {
  for (const [title, { edits, prepare }] of Object.entries(cases)) {
    it(title, async () => {
      const document = cottageDocument();
      prepare?.(document);
      const model = await bytesOf(document);
      const site = new Site();
      const home = site.imported('home', 'building', model);
      for (const [node, edit = {}] of Object.entries(edits)) {
        const flags = Object.entries(edit).map(([key, value]) => (value === true ? '--hide' : `--${key}=${value}`));
        home.do('part', node, ...flags);
      }

      const source = await toRig(await parseGlb(model));
      for (const lod of site.built().home.lods) {
        assert.deepEqual(await validatorErrors(lod.model), []);
        const built = await loadRig(lod);
        const namesIn = ({ nodes }: Rig) => nodes.slice(0, source.nodes.length).map(({ name }) => name);
        assert.deepEqual(namesIn(built), namesIn(source));
        for (const pose of [{}, ...clipPoses(source, [0, 0.5, 1])]) {
          const distance = distanceBetween(
            toProbe(editedSurface(source, edits, pose)),
            toProbe(surfaceOf(built, pose)),
          );
          assert.ok(distance < tolerance_m, `tier ${lod.tier} is ${distance} m off in ${JSON.stringify(pose)}`);
        }
      }
      await verifyReport(0, site.town, site.outFolder, '--deep');
    });
  }
});

it('a turn under a stretched parent, which no node can hold, is refused', async () => {
  const document = cottageDocument();
  askew([1, 2, 3])(document);
  const home = new Site().imported('home', 'building', await bytesOf(document));
  assert.match(home.refusal('part', 'lamp', '--turn=30,45,60'), /lamp cannot be turned.*shear/);
});

describe('a built package', () => {
  it('goes stale after another edit, until it is built again', async () => {
    const site = new Site();
    const home = site.imported('home');
    site.built();
    for (const flags of [['--move', '0,1,0'], ['--field', 'watts=40'], ['--hide']]) {
      home.do('part', 'lamp', ...flags);
      const report = await verifyReport(1, site.town, site.outFolder, '--deep');
      assert.ok(rulesOf([...failuresOf(report), ...report.errors]).includes('stale'), JSON.stringify(report));
      site.built();
      await verifyReport(0, site.town, site.outFolder, '--deep');
    }
    assert.equal(site.assets.home.lods[0].triangles, 48);
  });

  it('has ids, labels, fields and components under the package key of its sidecar', () => {
    const site = new Site();
    const home = site.imported('home');
    home.do('part', '--name', 'Home', '--field', 'owner=miller', '--component', 'tax={"rate":2}');
    home.do('part', 'door', '--name', 'Front door', '--hide', '--field', 'locked=true', '--component', 'script');
    const asset = site.built().home;
    assertMatchesItsSchema(asset.sidecarPath);

    const entry = (node: string, parent: string | null, keys: object = {}) => ({
      ...{ id: home.part(node).id, name: node, node: home.part(node).index, parent: parent && home.part(parent).id },
      ...{ hidden: false, fields: {}, components: {}, ...keys },
    });
    const { kind, uid, fields, components, parts, placements } = packageKeyOf(asset);
    assert.deepEqual([kind, uid, placements], ['building', home.document.model.uid, []]);
    assert.deepEqual([fields, components], [{ owner: 'miller' }, { tax: { rate: 2 } }]);
    const expected = [
      entry('walls', null),
      entry('door', 'walls', {
        name: 'Front door',
        hidden: true,
        fields: { locked: true },
        components: { script: {} },
      }),
      entry('knob', 'door', { hidden: true }),
      entry('roof', 'walls'),
      entry('yard', null),
      entry('lamp', 'yard'),
    ];
    assert.deepEqual(new Set(parts), new Set(expected));
  });

  it('is the only asset in its folder, and may be the whole source', () => {
    const site = new Site();
    const home = site.imported('north/home');
    site.write('north/home/drafts/old.glb', rebuiltCottage);
    site.write('north/plain.glb', cottage);
    assert.deepEqual(Object.keys(site.built()).sort(), ['north/home', 'north/plain']);
    assertStatus(shipshape('build', home.path, '-o', join(site.folder, 'alone'), '--no-cache'), 0);
    assertStatus(shipshape('verify', home.path, join(site.folder, 'alone'), '--deep'), 0);
  });

  it('is an error, with the way out, if its model was replaced by hand', () => {
    const site = new Site();
    const home = site.imported('home');
    home.do('part', 'door', '--hide');
    writeFileSync(home.modelPath, rebuiltCottage);
    const outcome = site.build();
    assertStatus(outcome, 2);
    assert.match(outcome.stdout + outcome.stderr, /model\.glb.*package import/s);
    home.do('import', home.modelPath, '--yes');
    assert.equal(site.built().home.lods[0].triangles, 36);
  });
});

it("somebody else's object.json or scene.json makes no difference to a build", () => {
  const site = new Site();
  for (const folder of ['a', 'b', 'c']) site.write(`${folder}/model.glb`, cottage);
  const manifest = () => readFileSync(join(site.outFolder, 'manifest.json'), 'utf8');
  site.built();
  const before = manifest();
  for (const [folder, text] of Object.entries({ a: '{"format":"acme","parts":[]}', b: '[1]', c: 'not JSON' })) {
    site.write(`${folder}/object.json`, text);
    site.write(`${folder}/scene.json`, text);
  }
  site.built();
  assert.equal(manifest(), before);
  site.at('a').refusal('import', site.exported(cottage), '--yes');
  site.at('a/scene.json').refusal('place', site.imported('barrel', 'object').path);
});

describe('a character', () => {
  const character = readFileSync(join(examplesFolder, 'knight/character.glb'));
  const clips = readFileSync(join(examplesFolder, 'knight/animations.glb'));

  it('is built with the clips that are linked to it, until they are unlinked', async () => {
    const site = new Site();
    const knight = site.imported('knight', 'character', character);
    const animations = site.write('../clips/moves.glb', clips);
    knight.do('link', animations);
    assert.deepEqual(knight.document.animations, { path: '../../clips/moves.glb' });
    assertMatchesItsSchema(knight.documentPath);

    const { sidecar, lods } = site.built().knight;
    assert.deepEqual(Object.keys(sidecar.clips).sort(), ['attack', 'death', 'idle', 'walk']);
    const pose = { clip: { name: 'Attack', time_s: 0.5 } };
    const [source, built] = await Promise.all([{ model: knight.modelPath, animations }, lods[0]].map(loadRig));
    assert.ok(distanceBetween(toProbe(surfaceOf(source, pose)), toProbe(surfaceOf(built, pose))) < tolerance_m);
    await verifyReport(0, site.town, site.outFolder, '--deep');

    knight.do('link', '--unlink');
    assert.deepEqual(site.built().knight.sidecar.clips, {});
  });

  it("cannot be linked to another skeleton's clips", () => {
    const site = new Site();
    const { json, binary } = splitGlb(clips);
    json.nodes!.forEach((node, i) => (node.name = `tentacle_${i}`));
    const foreign = site.exported(joinGlb({ json, binary }));
    assert.match(site.imported('knight', 'character', character).refusal('link', foreign), /bones/);
  });

  it('is the only kind that can be linked', () => {
    const site = new Site();
    assert.match(site.imported('statue', 'object', character).refusal('link', site.exported(clips)), /character/);
  });

  it('cannot have its skinned mesh moved', () => {
    const knight = new Site().imported('knight', 'character', character);
    assert.match(knight.refusal('part', 'knight', '--move', '1,0,0'), /skin/);
  });
});
