// Team colours, weapons, materials of the game's, and renderers other than WebGL's.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import type { Mesh, MeshStandardMaterial } from 'three';

import { assertBetween, openTab } from './tab.ts';
import { builtTeams, flags } from './teams.ts';

const { page, server } = await openTab(await builtTeams());
const game = await page.evaluateHandle<typeof import('./crowd-page.ts')>('import("/tests/js/kit/crowd-page.ts")');

describe('teamColor', () => {
  for (const instancing of [false, true]) {
    for (const paint of flags) {
      it(`recolours only the red of a flag's ${paint}, and keeps its shading${instancing ? ', in a crowd' : ''}`, async () => {
        const { plain, blue, again, textures } = await game.evaluate(
          async ({ Field, renderer }, { paint, instancing }) => {
            const field = await Field.open({ instancing }, 64);
            const [flag] = await field.muster([`flags/${paint}`]);
            field.camera.position.set(0, 1, 4);
            field.camera.lookAt(0, 1, 0);
            const textures: number[] = [];
            const [plain, blue, again] = [null, 'blue', null].map((color) => {
              flag.teamColor = color;
              const pixels = field.draw();
              textures.push(renderer.info.memory.textures);
              const at = (x: number, y: number) => [...pixels.subarray(4 * (64 * y + x)).slice(0, 3)];
              return { bright: at(16, 40), dark: at(16, 8), yellow: at(48, 32) };
            });
            field.close();
            return { plain, blue, again, textures };
          },
          { paint, instancing },
        );
        assert.deepEqual([blue.yellow, again, new Set(textures).size], [plain.yellow, plain, 1]);
        for (const [red, green, own] of [blue.bright, blue.dark])
          assert.ok(own > 100 && red + green < 70, JSON.stringify(blue));
        assertBetween(blue.dark[2] / blue.bright[2] / (plain.dark[0] / plain.bright[0]), 0.9, 1.2, 'the shading');
      });
    }
  }

  it('recolours a baked sprite, in WebGL and on a canvas, and its portrait', async () => {
    const counts = await game.evaluate(async ({ Field, countOf }) => {
      const { drawSprites } = (await import(String('/runtime/three/src/index.ts'))) as typeof import('shipshape-three');
      const field = await Field.open({ instancing: true, definitions: [{ id: 'flag', spriteKey: 'flags/map' }] }, 128);
      const [flag] = await field.muster(['flag']);
      const counts = [];
      for (const color of [undefined, 'blue']) {
        flag.teamColor = color;
        const [sprite, portrait] = [0, 1].map(() => new OffscreenCanvas(256, 256).getContext('2d')!);
        drawSprites(sprite, field.scene, field.camera);
        const url = color ? await field.kit.teamImageUrl('flag', 'portrait', color) : field.kit.portraitUrl('flag');
        portrait.drawImage(await createImageBitmap(await (await fetch(url!)).blob()), 0, 0);
        const pictures = [
          field.draw(),
          ...[sprite, portrait].map((canvas) => canvas.getImageData(0, 0, 256, 256).data),
        ];
        counts.push(pictures.map((pixels) => ({ red: countOf(pixels, 0), blue: countOf(pixels, 2) })));
      }
      field.close();
      return counts;
    });
    counts[0].forEach((plain, i) => {
      assert.ok(plain.red > 1000 && plain.blue === 0, JSON.stringify(counts));
      assertBetween(counts[1][i].blue / plain.red, 0.9, 1.1, `the blue of picture ${i}`);
      assertBetween(counts[1][i].red / plain.red, 0, 0.05, `the red of picture ${i}`);
    });
  });
});

describe('equip', () => {
  for (const instancing of [false, true]) {
    it(`holds a sword just as attach does${instancing ? ', in a crowd' : ''}`, async () => {
      const { psnr_db, bare_db, gap, reach, afterwards } = await game.evaluate(async ({ Field, psnr }, instancing) => {
        const shots = [];
        for (const id of ['armed', 'knight']) {
          const field = await Field.open({ instancing, detail: 0.1, trueSize: true });
          const [unit] = await field.muster([id], 4);
          unit.playClip(null);
          field.run(0.3);
          const own = unit.socketPosition('weapon_tip');
          if (id === 'knight')
            await unit.equip('hand_l', 'sword', { offset: [0, 0.1, 0], turn: [20, 0, 10], scale: 1.5 }).ready;
          field.run(0.4, () => unit.setState('attack'));
          const [tip, hand, pixels] = [unit.socketPosition('weapon_tip'), unit.socketPosition('hand_l'), field.draw()];
          unit.equip('hand_l', null);
          const bare = field.draw();
          unit.playClip(null);
          field.run(0.3);
          const afterwards = unit.socketPosition('weapon_tip').distanceTo(own);
          unit.visible = false;
          shots.push({ tip, hand, pixels, bare, afterwards, empty: field.draw() });
          field.close();
        }
        const [built, held] = shots;
        return {
          psnr_db: psnr(built.pixels, held.pixels, held.empty),
          bare_db: psnr(built.pixels, held.bare, held.empty),
          gap: built.tip.distanceTo(held.tip),
          reach: held.tip.distanceTo(held.hand),
          afterwards: held.afterwards,
        };
      }, instancing);
      assertBetween(gap, 0, 0.01, 'the gap between the two tips');
      assertBetween(reach, 1.2, 1.6, 'the tip’s distance from the hand');
      assertBetween(afterwards, 0, 0.05, 'how far the tip is from its own place, once the sword is gone');
      assertBetween(psnr_db - bare_db, 2, 99, 'how much nearer it looks with the sword than without');
    });
  }
});

it('a changed material gets the maps of a better LOD, by setMaterial or as a clone', async () => {
  const looks = await game.evaluate(async ({ Field }) => {
    const field = await Field.open({ detail: 1 });
    const units = await field.muster(['flags/map', 'flags/map', 'flags/map']);
    const meshOf = (i: number) =>
      units[i].model!.getObjectsByProperty('isMesh', true)[0] as Mesh<never, MeshStandardMaterial>;
    units[1].setMaterial((material) => void Object.assign(material, { opacity: 0.5 }));
    meshOf(2).material = Object.assign(meshOf(2).material.clone(), { opacity: 0.5 });
    const maps = [meshOf(0).material.map];
    for (const unit of units) unit.scale.setScalar(4);
    await field.until(() => units.every(({ tier }) => tier === 512));
    maps.push(meshOf(0).material.map);
    const looks = units.map((_, i) => [meshOf(i).material.opacity, maps.indexOf(meshOf(i).material.map)]);
    field.close();
    return looks;
  });
  assert.deepEqual(looks, [
    [1, 1],
    [0.5, 1],
    [0.5, 1],
  ]);
});

describe('a transcoder that cannot run', () => {
  for (const ending of ['js', 'wasm']) {
    it(`gives a warning and a fallback when its .${ending} is a page of HTML`, { timeout: 60_000 }, async () => {
      server.answers.set(new RegExp(`basis_transcoder\\.${ending}$`), (response) => response.end('<!doctype html>'));
      // Its workers report errors, at any time.
      const noisy = await page.context().browser()!.newPage();
      await noisy.goto(server.url);
      const own = await noisy.evaluateHandle<typeof import('./crowd-page.ts')>('import("/tests/js/kit/crowd-page.ts")');
      const { isFallback, warnings } = await own.evaluate(async ({ Field }) => {
        const field = await Field.open({});
        const [{ isFallback }] = await field.muster(['flags/emission']);
        field.close();
        return { isFallback, warnings: field.warnings };
      });
      assert.ok(isFallback);
      assert.match(warnings[0], /KTX2 textures cannot be decoded: .* transcoderPath/);
      await noisy.close();
    });
  }

  it('is not missed when transcoderPath names another', async () => {
    server.answers.set(/libs\/basis\//, (response) => response.writeHead(404).end());
    await page.route('**/mine/*', async (route) => {
      const name = route.request().url().split('/').at(-1)!;
      await route.fulfill({ path: new URL(import.meta.resolve(`three/addons/libs/basis/${name}`)).pathname });
    });
    const warnings = await game.evaluate(async ({ Field }) => {
      const field = await Field.open({ transcoderPath: '/mine' });
      await field.muster(['flags/emission']);
      field.close();
      return field.warnings;
    });
    assert.deepEqual(warnings, []);
  });
});

it('under WebGPURenderer units are drawn, and each thing that cannot be is named once', async () => {
  const { red, warnings } = await game.evaluate(async ({ Field, countOf }) => {
    const { WebGPURenderer } = await import('three/webgpu');
    const renderer = new WebGPURenderer({ forceWebGL: true });
    renderer.setSize(64, 64);
    const definitions = [
      { id: 'model', modelId: 'flags/map' },
      { id: 'knight', modelId: 'knight' },
      { id: 'sprite', spriteKey: 'flags/map' },
    ];
    const field = await Field.open({ renderer, definitions, instancing: true });
    for (const unit of await field.muster(['model', 'knight', 'sprite', 'sprite'])) unit.teamColor = 'blue';
    field.run(0.1);
    renderer.render(field.scene, field.camera);
    const context = new OffscreenCanvas(64, 64).getContext('2d')!;
    context.drawImage(renderer.domElement, 0, 0);
    field.close();
    return { red: countOf(context.getImageData(0, 0, 64, 64).data, 0), warnings: field.warnings };
  });
  assertBetween(red, 50, 500, 'the red of the flag');
  assert.deepEqual(
    warnings.map((text) => /: (.*) needs WebGLRenderer/.exec(text)?.[1]),
    ['instancing', 'a sprite', 'teamColor'],
  );
});
