// `repair` on what the real gltf-transform and gltfpack write, judged by three.js and the Khronos validator.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, it } from 'node:test';
import { promisify } from 'node:util';

import { failuresOf, verifyReport } from './fleet.ts';
import { examplesFolder, gltfpackScript, gltfTransformScript } from './locations.ts';
import { joinGlb, splitGlb } from './oracle/glb.ts';
import { loadRig } from './oracle/load.ts';
import { applyPose } from './oracle/rig.ts';
import { isMesh, meshTriangles, surfaceOf } from './oracle/surface.ts';
import { validatorErrors } from './oracle/validator.ts';
import { assertStatus, shipshape } from './program.ts';
import { scratchFolder } from './run-folder.ts';
import { wagon, wagonParts, writeModel } from './scenes/wagon.ts';
import { allowAnyOrigin, startNginx } from './servers/nginx.ts';

const rounding_m = 1e-5;

const newFile = () => join(scratchFolder('repair'), 'wagon.glb');

/** `command` is the tool's name and its arguments. */
async function optimised(command: string, input: string, output = newFile()): Promise<string> {
  const [tool, ...args] = command.split(' ');
  mkdirSync(dirname(output), { recursive: true });
  const line =
    tool === 'gltfpack'
      ? [gltfpackScript, '-i', input, '-o', output, ...args]
      : [gltfTransformScript, args[0], input, output, ...args.slice(1)];
  await promisify(execFile)(process.execPath, line);
  return output;
}

const source = await writeModel(scratchFolder('source'), 'wagon', await wagon('wagon'));
const restructured = newFile();
assertStatus(shipshape('pivot', source, '-o', restructured), 0);

async function atRest(model: string) {
  const rig = await loadRig({ model });
  applyPose(rig, {});
  return rig;
}

/** Triangle by triangle with its winding, in whatever order the nodes come. */
async function assertSamePicture(before: string, after: string): Promise<void> {
  const [was, is] = [surfaceOf(await loadRig({ model: before })), surfaceOf(await loadRig({ model: after }))];
  assert.equal(is.length, was.length);
  for (const { a, b, c } of was) {
    const twin = is.findIndex((t) => t.a.distanceTo(a) + t.b.distanceTo(b) + t.c.distanceTo(c) < 3 * rounding_m);
    assert.ok(twin >= 0, `no triangle is at ${a.toArray().join()}`);
    is.splice(twin, 1);
  }
}

function assertClose(found: number[], expected: number[], what: string): void {
  const isClose = found.length === expected.length && found.every((x, i) => Math.abs(x - expected[i]) < rounding_m);
  assert.ok(isClose, `${what} has ${found.join()}, and should have ${expected.join()}`);
}

async function assertSourcePivots(repaired: string): Promise<void> {
  const [was, is] = [await atRest(source), await atRest(repaired)];
  for (const name of [...wagonParts, 'muzzle']) {
    const [own, twin] = [was, is].map(({ scene }) => scene.getObjectByName(name)!);
    assertClose(twin.matrixWorld.elements, own.matrixWorld.elements, name);
    assert.deepEqual([twin.parent!.name, twin.userData], [own.parent!.name, own.userData]);
    assert.ok(!isMesh(twin), `${name} holds a mesh`);
  }
}

/** For each part, the transforms of the meshes that it carries and the first corner of each, in its own frame. */
async function assertSameCargo(repaired: string, reference: string): Promise<void> {
  const rigs = [await atRest(repaired), await atRest(reference)];
  for (const name of wagonParts) {
    const [found, expected] = rigs.map(({ scene }) => {
      const meshes = scene.getObjectByName(name)!.getObjectsByProperty('isMesh', true).filter(isMesh);
      meshes.sort(
        (a, b) =>
          a.matrixWorld.elements[14] - b.matrixWorld.elements[14] || meshTriangles(a)[0].a.y - meshTriangles(b)[0].a.y,
      );
      return meshes.flatMap((mesh) => mesh.matrixWorld.elements);
    });
    assertClose(found, expected, `what ${name} carries`);
  }
}

const optimize = 'gltf-transform optimize --texture-compress false --simplify false';
const apart = `${optimize} --join false --instance false`;

describe('repair', { concurrency: 2 }, () => {
  for (const command of [
    'gltf-transform meshopt',
    'gltf-transform quantize',
    `${apart} --flatten false --prune false`,
    `${apart} --flatten false`,
    apart,
    'gltfpack -cc -kn -km -ke',
    'gltfpack -kn -km',
  ]) {
    it(`fixes the nodes of ${command}, and nothing else`, async () => {
      const shipped = await optimised(command, source);
      const [repaired, again] = [newFile(), newFile()];
      if (command.startsWith('gltf-transform')) assertStatus(shipshape('verify', source, shipped), 1);
      assertStatus(shipshape('repair', source, shipped, '-o', repaired), 0);

      assert.ok(splitGlb(readFileSync(repaired)).binary.equals(splitGlb(readFileSync(shipped)).binary));
      assert.deepEqual(await validatorErrors(repaired), await validatorErrors(shipped));
      await assertSamePicture(shipped, repaired);
      await assertSourcePivots(repaired);
      // Flattening takes the meshes from under empty pivot nodes too, so it leaves nothing to compare with.
      if (command !== apart) await assertSameCargo(repaired, await optimised(command, restructured));
      assertStatus(shipshape('verify', source, repaired, '--deep', '--tiers', '512'), 0);

      assertStatus(shipshape('repair', source, repaired, '-o', again), 0);
      assert.ok(readFileSync(again).equals(readFileSync(repaired)), 'a second repair changed the file');
    });
  }

  it('fixes a flattened copy of a source that has empty pivot nodes', async () => {
    const [shipped, repaired] = [await optimised(apart, restructured), newFile()];
    assertStatus(shipshape('repair', restructured, shipped, '-o', repaired), 0);
    await assertSamePicture(shipped, repaired);
    await assertSourcePivots(repaired);
  });

  it('tells flattened nodes apart by where they draw, when they share a name or have none', async () => {
    const document = await wagon('namesakes');
    for (const node of document.getRoot().listNodes()) {
      if (node.getName().startsWith('wheel')) node.setName('wheel');
      if (!node.getName().startsWith('arm')) continue;
      node.addChild(document.createNode().setMesh(node.getMesh())).setMesh(null);
    }
    // Nodes then come in another order in the tree than in the file.
    const axle = document
      .getRoot()
      .listNodes()
      .find((node) => node.getName() === 'axle')!;
    axle.getParentNode()!.addChild(axle);
    const own = await writeModel(scratchFolder('namesakes'), 'wagon', document);
    const [shipped, repaired] = [await optimised(apart, own), newFile()];
    assertStatus(shipshape('repair', own, shipped, '-o', repaired), 0);
    await assertSamePicture(shipped, repaired);
    assertStatus(shipshape('verify', own, repaired, '--deep', '--tiers', '512'), 0);
  });

  it('leaves alone a rig whose bones the optimiser only rounded', async () => {
    const glb = splitGlb(readFileSync(join(examplesFolder, 'knight/character.glb')));
    for (const bone of glb.json.skins![0].joints) glb.json.nodes![bone].scale = [1, 1.000009, 1];
    const [own, repaired] = [newFile(), newFile()];
    writeFileSync(own, joinGlb(glb));
    const shipped = await optimised('gltf-transform meshopt', own);
    const outcome = shipshape('repair', own, shipped, '-o', repaired);
    assertStatus(outcome, 0);
    assert.match(outcome.stdout, /needed no repair/);
    assert.ok(readFileSync(repaired).equals(readFileSync(shipped)));
  });

  for (const command of [optimize, `${optimize} --join false --instance-min 2`, 'gltfpack -cc']) {
    it(`refuses the merged geometry of ${command}, and says why`, async () => {
      const output = newFile();
      const outcome = shipshape('repair', source, await optimised(command, source), '-o', output);
      assertStatus(outcome, 2);
      assert.match(outcome.stderr, /geometry was merged: .*(wheel|arm|rotor)_[^]*fix: .*shipshape pivot/);
      assert.ok(!existsSync(output));
    });
  }

  it('fixes the rest of a folder when one file is refused', async () => {
    const [sources, shipped, repaired] = ['sources', 'shipped', 'repaired'].map(scratchFolder);
    for (const id of ['kept', 'merged', 'unshipped']) cpSync(source, join(sources, `${id}.glb`));
    await optimised('gltfpack -kn -km', source, join(shipped, 'kept_lod.glb'));
    await optimised('gltfpack', source, join(shipped, 'merged_lod.glb'));
    const outcome = shipshape('repair', sources, shipped, '-o', repaired, '--pattern', '{id}_lod.glb');
    assertStatus(outcome, 2);
    assert.match(outcome.stderr, /unshipped\.glb[^]*merged_lod\.glb/);
    assert.deepEqual(
      ['kept', 'merged'].map((id) => existsSync(join(repaired, `${id}_lod.glb`))),
      [true, false],
    );
  });

  it("takes a served fleet of another optimiser's from failing verify to passing it", async (test) => {
    const [sources, cdn] = ['sources', 'cdn'].map(scratchFolder);
    cpSync(examplesFolder, sources, { recursive: true });
    cpSync(source, join(sources, 'siege/war wagon.glb'));
    const paths = { gyrocopter: 'gyrocopter', knight: 'knight/character', 'siege/war wagon': 'siege/war wagon' };
    for (const [id, path] of Object.entries(paths)) {
      await optimised('gltf-transform meshopt', join(sources, `${path}.glb`), join(cdn, `${id}.1024.glb`));
      await optimised('gltfpack -cc -kn -km -si 0.5', join(sources, `${path}.glb`), join(cdn, `${id}.256.glb`));
    }
    const nginx = await startNginx(scratchFolder('nginx'), { '/': `root "${cdn}"; ${allowAnyOrigin}` });
    test.after(nginx.stop);
    const served = [sources, nginx.url, '--pattern', '{id}.{tier}.glb', '--tiers', '1024,256'];

    const complaints = failuresOf(await verifyReport(1, ...served)).map(({ message }) => message);
    for (const part of ['arm_hook', 'rotor_top', 'wheel_spare']) assert.match(complaints.join('\n'), new RegExp(part));
    assertStatus(shipshape('repair', sources, cdn, '-o', cdn), 0);
    await verifyReport(0, ...served);
    await verifyReport(0, ...served, '--deep');
  });
});
