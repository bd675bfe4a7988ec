// What the kit draws in Chromium when a model is lost and the build has sprites.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { examplesFolder } from '../locations.ts';
import { assertStatus, shipshape } from '../program.ts';
import { runFolder } from '../run-folder.ts';
import { assertBetween, openTab } from './tab.ts';

const [sourceFolder, outFolder] = ['models', 'out'].map((name) => join(runFolder(), 'kit-sprites', name));
cpSync(examplesFolder, sourceFolder, { recursive: true });
assertStatus(shipshape('build', sourceFolder, '-o', outFolder, '--tiers', '1024', '--sprites', '--no-cache'), 0);

const { page, server } = await openTab(outFolder);
const game = await page.evaluateHandle<typeof import('./sprite-page.ts')>('import("/tests/js/kit/sprite-page.ts")');

describe('after a 404, the baked sprite', () => {
  // A model goes on moving while a frame shows, so they are compared at the moment when one begins, or at the end.
  const cases = [
    ['knight', 'idle', 2, 0],
    ['knight', 'walk', 3, 0],
    ['knight', 'attack', 6, Math.PI / 2],
    ['knight', 'death', Infinity, 0],
  ] as const;
  for (const [modelId, state, frame, baseRotationY] of cases) {
    it(`is where the model would be, in ${state}, and is most like it in its own direction`, async () => {
      const { overlaps, fromIdle, gaps, warnings } = await game.evaluate(
        async ({ Studio, three }, { definition, state, frame }) => {
          const [real, lost] = [0, 1].map(() => new Studio({ width: 200, height: 200, zoom: [2, 2] }));
          const kits = [await real.open([definition]), await lost.open([definition], /\.glb$/)];
          real.scene.add(new three.AmbientLight(0xffffff, 3));
          const [model, fallback] = [await real.enlist('unit'), await lost.enlist('unit')];
          const { baked, sequences, animations } = fallback.sprite!.art.data;
          const { elevation } = baked!;
          const { ticks } = sequences![animations![state].views[0]];
          const seconds = ticks.slice(0, frame).reduce((a, b) => a + b) / 60;
          const idle = (lost.orbit(1, elevation), lost.draw3d());
          for (const unit of [model, fallback]) unit.setState(state);
          for (const kit of kits) kit.update(seconds, real.camera);
          const fromIdle = idle.overlap(lost.draw3d());
          const gaps: number[] = [];
          const pictures = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => {
            for (const studio of [real, lost]) studio.orbit(3 * i, elevation);
            for (const unit of [model, fallback]) unit.rotation.y = (2 * i * Math.PI) / 4;
            gaps.push(model.socketPosition('hand_r').distanceTo(fallback.socketPosition('hand_r')));
            return [real.draw3d(), lost.draw3d()];
          });
          for (const kit of kits) kit.dispose();
          const overlaps = pictures.map(([, sprite]) => pictures.map(([mesh]) => sprite.overlap(mesh)));
          return { overlaps, fromIdle, gaps, warnings: [...real.warnings, ...lost.warnings] };
        },
        { definition: { id: 'unit', modelId, renderScale: 1.5, baseRotationY }, state, frame },
      );
      assert.match(warnings.join('\n'), /^.*knight.*404.*$/);
      overlaps.forEach((row, i) => {
        assertBetween(row[i], 0.95, 1, `its overlap with the model in picture ${i}`);
        assert.equal(row.indexOf(Math.max(...row)), i);
      });
      if (state !== 'idle') assertBetween(fromIdle, 0, 0.85, 'its overlap with its idle frame');
      for (const gap of gaps) assertBetween(gap, 0, 2, "the distance of its hand from the model's");
    });
  }

  it('keels over for want of a death, sinks out of sight, comes back, and leaves nothing behind', async () => {
    const result = await game.evaluate(async ({ Studio, renderer }) => {
      const before = { ...renderer.info.memory };
      const studio = new Studio({ width: 300, height: 300 });
      const kit = await studio.open([{ id: 'unit', modelId: 'gyrocopter' }], /\.glb$/);
      const unit = await studio.enlist('unit');
      studio.orbit(2, 40);
      const after = (seconds: number) => (kit.update(seconds, studio.camera), studio.draw3d());
      const alive = after(0);
      unit.setState('death');
      const dead = after(1);
      unit.sink(2);
      const shares = [dead, after(1), after(1)].map(({ area }) => area / alive.area);
      unit.setState('idle');
      const overlaps = [dead, after(0)].map((picture) => picture.overlap(alive));
      kit.dispose();
      await new Promise((resolve) => setTimeout(resolve));
      return { shares, overlaps, before, later: { ...renderer.info.memory }, children: studio.scene.children.length };
    });
    const { shares, overlaps, before, later, children } = result;
    assertBetween(shares[0], 0.85, 1.15, 'the share of it that lies there');
    assertBetween(shares[1], 0.1, 0.9, 'the share of it that is left half of the way');
    assertBetween(overlaps[0], 0, 0.5, 'the overlap of its corpse with it');
    assert.deepEqual([shares[2], overlaps[1], later, children], [0, 1, before, 0]);
  });

  it('gives way to a plain card, with a second warning, if its sheet is lost too', async () => {
    server.answers.set(/sheet-0/, (response) => response.writeHead(404).end());
    const { area, warnings } = await game.evaluate(async ({ Studio }) => {
      const studio = new Studio({ width: 64, height: 64 });
      const kit = await studio.open([{ id: 'unit', modelId: 'knight', spriteKey: 'knight' }], /\.glb$/);
      await studio.enlist('unit');
      const { area } = studio.draw3d();
      kit.dispose();
      return { area, warnings: studio.warnings };
    });
    assert.equal(area, 14 * 28);
    assert.match(warnings.join('\n'), /^.*knight.*404.*\n.*knight\.sheet-0.*404.*$/);
  });
});

it('a health bar is just over a baked or a drawn sprite, from any height', async () => {
  const gaps = await game.evaluate(async ({ Studio, shipshape }) => {
    const studio = new Studio({ width: 200, height: 200, zoom: [2, 2] });
    const kit = await studio.open(['knight', 'skirmisher'].map((id) => ({ id, spriteKey: id })));
    const gaps = [];
    for (const id of kit.definitions.keys()) {
      const unit = await studio.enlist(id);
      const bar = new shipshape.HealthBar(0xff00ff);
      unit.socket('torso').add(bar);
      for (const elevation of [0, 45, 90]) {
        studio.orbit(1, elevation);
        kit.update(0, studio.camera);
        const middle = studio.draw3d().find('M').y;
        bar.visible = false;
        gaps.push(studio.draw3d().rows.findIndex((row) => /[^.]/.test(row)) - middle);
      }
      unit.dispose();
    }
    kit.dispose();
    return gaps;
  });
  assert.equal(gaps.length, 6);
  // Half of the bar's height is 3.1 pixels.
  for (const gap of gaps) assertBetween(gap, 4, 24, 'the pixels from its middle to the top of the sprite');
});

it("the kit lists the build's sprites, portraits and icons, and they can be had", async () => {
  const { ids, modes, sizes } = await game.evaluate(async ({ Studio }) => {
    const kit = await new Studio({ width: 1, height: 1 }).open([{ id: 'unit', modelId: 'knight' }]);
    const modes = [...(await kit.loadSprite('knight')).modes.keys()].sort();
    const urls = [kit.portraitUrl('unit')!, kit.iconUrl('unit')!];
    const sizes = await Promise.all(
      urls.map(async (url) => (await createImageBitmap(await (await fetch(url)).blob())).width),
    );
    kit.dispose();
    return { ids: kit.sprites.sort(), modes, sizes };
  });
  assert.deepEqual(ids, ['gyrocopter', 'knight', 'skirmisher']);
  assert.deepEqual(modes, ['attack', 'death', 'idle', 'walk']);
  assert.ok(sizes[0] > sizes[1], `the portrait and the icon are ${sizes.join(' and ')} pixels wide`);
});
