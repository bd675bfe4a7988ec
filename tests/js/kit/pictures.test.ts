// What the kit draws in Chromium, from files that come over HTTP. The specs in tests/kit have the rest.
import assert from 'node:assert/strict';
import { relative } from 'node:path';
import { describe, it } from 'node:test';

import sharp from 'sharp';

import { joinGlb, splitGlb, viewBytes } from '../oracle/glb.ts';
import { builtArmy, hasCorpus, withoutCorpus } from './army.ts';
import type { Answer } from './server.ts';
import { assertBetween, openTab } from './tab.ts';

const army = await builtArmy();
const { page, server, errors } = await openTab(army.outFolder);
const game = await page.evaluateHandle<typeof import('./page.ts')>('import("/tests/js/kit/page.ts")');

/** Half as wide as it is tall: red above, and blue below. */
const sprite = await sharp({ create: { width: 16, height: 16, channels: 3, background: 'red' } })
  .extend({ bottom: 16, background: 'blue' })
  .png()
  .toBuffer();
const serveSprite = () => server.answers.set(/(knight|card)\.png$/, (response) => response.end(sprite));

describe('a model', () => {
  const cases = [
    ['human/units/knight', 'death'],
    ['corpus/RobotExpressive', 'death'],
    ['corpus/RiggedSimple', 'idle'],
  ] as const;
  for (const [id, state] of cases) {
    const skip = id.startsWith('corpus') && !hasCorpus && withoutCorpus;
    it(`${id} has the outline that stock three.js draws, before and after a change of LOD`, { skip }, async () => {
      const { lods, sidecar } = army.assets[id];
      const urlOf = (file?: string) => file && `/units/${relative(army.outFolder, file)}`;
      const request = {
        id,
        state,
        files: [lods.at(-1)!, lods[0]].map((lod) => ({
          ...lod,
          model: urlOf(lod.model)!,
          animations: urlOf(lod.animations),
        })),
        scale: 28 / (sidecar.bounds.max[1] - sidecar.bounds.min[1]),
      };
      const { moved, differences, warnings } = await game.evaluate(
        async ({ Stage, change }, { id, state, files, scale }) => {
          const stage = await new Stage().open({ definitions: [{ id: 'unit', modelId: id }], detail: 1 });
          const unit = await stage.spawn('unit');
          const atRest = stage.render();
          stage.run(0.9, () => unit.setState(state));
          const moved = change(atRest, stage.render());
          const closeUp = stage.camera.clone();
          Object.assign(closeUp, { zoom: 20 }).updateProjectionMatrix();
          closeUp.position.y = 0;
          const differences = [];
          for (const lod of files) {
            await stage.until(() => unit.tier! >= lod.tier, closeUp);
            differences.push(change(await stage.renderStock(lod, unit.clip!, scale), stage.render()));
          }
          stage.kit.dispose();
          return { moved, differences, warnings: stage.warnings };
        },
        request,
      );
      assert.deepEqual(warnings, []);
      assertBetween(moved, 0.3, Infinity, 'the share of its outline that its clip changes');
      for (const share of differences) assertBetween(share, 0, 0.01, 'the share of its outline that differs');
    });
  }
});

describe('a lost file gives one warning, and the sprite upright in its place', () => {
  const notFound: Answer = (response) => response.writeHead(404).end();
  const faults: [string, RegExp, Answer][] = [
    ['a 404', /\.glb$/, notFound],
    ['a corrupt file', /\.glb$/, (response, bytes) => response.end(bytes.fill(0xff, bytes.length >> 1))],
    [
      'a connection that drops part of the way',
      /\.glb$/,
      (response, bytes) =>
        response
          .writeHead(200, { 'content-length': bytes.length })
          .write(bytes.subarray(0, 999), () => response.destroy()),
    ],
    ['a connection that drops at once', /knight\.\w+\.json$/, (response) => response.destroy()],
    ['a missing manifest', /manifest\.json$/, notFound],
  ];

  const drawGuards = () =>
    game.evaluate(async ({ Stage, shades }) => {
      const stage = await new Stage().open({ definitions: [{ id: 'guard', modelId: 'knight', spriteKey: 'knight' }] });
      // Turned edge on, it must still face the camera.
      for (const unit of await Promise.all([stage.spawn('guard'), stage.spawn('guard')])) unit.rotation.y = Math.PI / 2;
      stage.run(0.2);
      const [red, blue, all] = [shades.red, shades.blue, shades.any].map((shade) => stage.find(shade));
      stage.kit.dispose();
      return { red, blue, all, warnings: stage.warnings };
    });

  for (const [name, pattern, answer] of faults) {
    it(`for ${name}`, async () => {
      serveSprite().set(pattern, answer);
      const { red, blue, all, warnings } = await drawGuards();
      assert.equal(warnings.length, 1, warnings.join('\n'));
      assert.deepEqual(all, { area_px: 28 * 56, x: 0, y: 14 });
      assertBetween(red.y, 20, 22, 'the height of the red half');
      assertBetween(blue.y, 6, 8, 'the height of the blue half');
    });
  }

  it('or a plain card, with a second warning, if the sprite is lost too', async () => {
    server.answers.set(/\.glb$/, notFound);
    const { all, warnings } = await drawGuards();
    assert.deepEqual(all, { area_px: 28 * 56, x: 0, y: 14 });
    assert.match(warnings.join('\n'), /^.*knight.*404.*\n.*knight\.png.*404.*$/);
  });

  it('or the next LOD, if only a texture of the lightest is corrupt', async () => {
    server.answers.set(/gyrocopter\.128\./, (response, bytes) => {
      const glb = splitGlb(bytes);
      for (const { bufferView } of glb.json.images!) viewBytes(glb, bufferView!).fill(0xff);
      response.end(joinGlb(glb));
    });
    const { tier, warnings } = await game.evaluate(async ({ Stage }) => {
      const stage = await new Stage().open({ definitions: [{ id: 'unit', modelId: 'gyrocopter' }] });
      const { tier } = await stage.spawn('unit');
      stage.kit.dispose();
      return { tier, warnings: stage.warnings };
    });
    // three.js logs this one itself.
    for (const error of errors.splice(0)) assert.match(error, /Couldn't load texture/);
    assert.deepEqual([tier, warnings.length], [512, 1]);
  });
});

describe('an effect is drawn in its colour, at its socket, and only in its state', () => {
  const effects = [
    ['MuzzleFlash', 'muzzle', 'attack', 0.05],
    ['CastingGlow', 'hand_r', 'gather', 0.5],
  ] as const;
  for (const effect of effects) {
    it(effect[0], async () => {
      const { before, during, later, gap } = await game.evaluate(
        async ({ Stage, shades, shipshape, gapTo }, [name, socket, state, time_s]) => {
          const stage = await new Stage().open({ definitions: [{ id: 'unit', modelId: 'champion' }], random: () => 0 });
          const unit = await stage.spawn('unit');
          unit.position.x = -8;
          unit.rotation.y = Math.PI / 2;
          unit.socket(socket).add(new shipshape[name](0xff00ff));
          stage.run(0.2);
          const before = stage.find(shades.magenta);
          stage.run(time_s, () => unit.setState(state));
          const during = stage.find(shades.magenta);
          const gap = gapTo(during, unit.socketPosition(socket));
          stage.run(1, () => unit.setState('idle'));
          const later = stage.find(shades.magenta);
          stage.kit.dispose();
          return { before, during, later, gap };
        },
        effect,
      );
      assert.deepEqual([before.area_px, later.area_px], [0, 0]);
      assertBetween(during.area_px, 40, 1500, 'its area');
      assertBetween(gap, 0, 3, 'its distance from its socket');
    });
  }

  it('SwingRibbon, which lies along the path of the tip', async () => {
    const { during, onPath, later } = await game.evaluate(async ({ Stage, shades, shipshape }) => {
      const stage = await new Stage().open({ definitions: [{ id: 'unit', modelId: 'knight' }] });
      const unit = await stage.spawn('unit');
      unit.rotation.y = Math.PI / 2;
      unit.socket('weapon_tip').add(new shipshape.SwingRibbon(0xff00ff));
      stage.run(0.45, () => unit.setState('attack'));
      const path = [0, 1, 2].map(() => (stage.run(1 / 30), unit.socketPosition('weapon_tip')));
      const during = stage.find(shades.magenta);
      const onPath = path.map((point) => stage.find(shades.magenta, point).area_px);
      stage.run(0.5, () => unit.setState('idle'));
      const later = stage.find(shades.magenta);
      stage.kit.dispose();
      return { during, onPath, later };
    });
    assertBetween(during.area_px, 40, 1500, 'its area');
    for (const area_px of onPath) assertBetween(area_px, 1, Infinity, 'its area where the tip was');
    assert.equal(later.area_px, 0);
  });

  it('HealthBar, which is over the head, and empties toward the left whichever way the unit faces', async () => {
    const [full, quarter, dead] = await game.evaluate(async ({ Stage, shades, shipshape }) => {
      const stage = await new Stage().open({ definitions: [{ id: 'unit', modelId: 'knight' }] });
      const unit = await stage.spawn('unit');
      const bar = new shipshape.HealthBar(0xff00ff);
      unit.socket('torso').add(bar);
      unit.rotation.y = Math.PI;
      const patches = [1, 0.25].map((value) => ((bar.value = value), stage.find(shades.magenta)));
      unit.setState('death');
      patches.push(stage.find(shades.magenta));
      stage.kit.dispose();
      return patches;
    });
    assertBetween(full.y, 28, 36, 'its height');
    assertBetween(full.x, -1, 1, 'its middle');
    assertBetween(quarter.area_px / full.area_px, 0.2, 0.3, 'the share that is left');
    assertBetween(quarter.x, -10, -5, 'the middle of what is left');
    assert.equal(dead.area_px, 0);
  });
});

it('a rider is drawn on its mount, a wake behind its ship, and chunks on the ground', async () => {
  serveSprite();
  const { rider, saddle, wake, standing, shattered } = await game.evaluate(async ({ Stage, shades }) => {
    const stage = await new Stage().open({
      definitions: [
        { id: 'mount', modelId: 'knight', deathStyle: 'shatter' },
        { id: 'rider', spriteKey: 'card', renderScale: 0.5 },
        { id: 'ship', modelId: 'orc/units/catapult', isNaval: true, renderScale: 0.25 },
      ],
      random: () => 0.4,
    });
    const mount = await stage.spawn('mount');
    const standing = stage.find(shades.any);
    const passenger = await stage.spawn('rider');
    mount.socket('torso').add(passenger);
    passenger.position.z = 20;
    stage.run(0.5, () => (mount.position.x += 0.3));
    const [rider, saddle] = [stage.find(shades.red), mount.socketPosition('torso')];
    passenger.dispose();
    stage.run(3, () => mount.setState('death'));
    const shattered = stage.find(shades.any);
    mount.dispose();

    const ship = await stage.spawn('ship');
    ship.rotation.y = Math.PI / 2;
    ship.position.x = -30;
    stage.camera.position.y = 0;
    stage.camera.rotation.x = -Math.PI / 2;
    stage.run(1, () => (ship.position.x += 0.5));
    const wake = stage.find((r, g, b) => r > 20 && r === g && g === b);
    stage.kit.dispose();
    return { rider, saddle, wake, standing, shattered };
  });
  assertBetween(rider.x - saddle.x, -2, 2, 'how far the rider is to the side');
  assertBetween(rider.y - saddle.y, 7, 14, "the height of the rider's upper half");
  assertBetween(shattered.y, -2, 0.3 * standing.y, 'the height of the chunks');
  assertBetween(shattered.area_px, 0.3 * standing.area_px, 2 * standing.area_px, 'their area');
  assertBetween(wake.area_px, 300, 3000, 'the area of the wake');
  assertBetween(wake.x, -30, -8, 'its middle');
});

it("spawning, drawing and disposing 1,000 units returns the renderer's memory to where it began", async () => {
  serveSprite();
  const models = [
    'knight',
    'gyrocopter',
    'orc/units/catapult',
    hasCorpus ? 'AnimatedMorphCube' : 'champion',
    undefined,
  ];
  const { before, during, later, calls } = await game.evaluate(
    async ({ Stage, shipshape, renderer, nextTask }, models) => {
      const kinds = models.map((modelId, i) => ({
        id: `${i}`,
        modelId,
        spriteKey: 'card',
        isNaval: i === 2,
        deathStyle: 'shatter',
      }));
      const stage = await new Stage().open({ definitions: kinds });
      const memory = () => ({ ...renderer.info.memory, programs: renderer.info.programs!.length });
      // three.js keeps a texture of its own from the first time that it draws a standard material.
      const first = await stage.spawn('2');
      stage.draw();
      first.dispose();
      await nextTask();
      const before = memory();

      const units = await Promise.all(Array.from({ length: 1000 }, (_, i) => stage.spawn(`${i % kinds.length}`)));
      const { MuzzleFlash, SwingRibbon, CastingGlow, HealthBar } = shipshape;
      units.forEach((unit, i) => {
        unit.position.set((i % 32) * 2 - 31, Math.floor(i / 32) * 2 - 17, 0);
        if (i >= 10) unit.scale.setScalar(0.05);
        if (i % 7 === 0)
          unit.socket('muzzle').add(new MuzzleFlash(), new SwingRibbon(), new CastingGlow(), new HealthBar());
        unit.setState(i % 49 === 10 ? 'death' : (['attack', 'gather', 'walk'] as const)[i % 3]);
      });
      stage.run(0.1, () => units.forEach((unit) => unit.position.z++));
      stage.draw();
      const { calls } = renderer.info.render;
      await stage.until(() => units[0].tier! > 128 && units[1].tier! > 128);
      for (const unit of units.slice(10)) unit.visible = false;
      stage.draw();
      const during = memory();
      for (const unit of units) unit.dispose();
      await nextTask();
      const later = memory();
      stage.kit.dispose();
      return { before, during, later, calls };
    },
    models,
  );
  assertBetween(calls, 1000, Infinity, 'the number of draws');
  assert.ok(during.geometries > before.geometries && during.textures > before.textures);
  assert.deepEqual(later, before);
});
