// A kit with instancing must draw what one without it draws, in few calls.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { builtArmy, hasCorpus } from './army.ts';
import type { Comparison } from './crowd-page.ts';
import { assertBetween, openTab } from './tab.ts';

const army = await builtArmy();
const { page } = await openTab(army.outFolder);
const game = await page.evaluateHandle<typeof import('./crowd-page.ts')>('import("/tests/js/kit/crowd-page.ts")');

const knight = 'human/units/knight';
const fromCorpus = ['Fox', 'Kenney_platformer_character', 'Kenney_truck', 'InterpolationTest', 'RobotExpressive'];
const kinds = [
  knight,
  'gyrocopter',
  'human/units/catapult',
  ...(hasCorpus ? fromCorpus.map((name) => `corpus/${name}`) : []),
];

function assertAlike(results: Record<string, Comparison>): void {
  for (const [name, { psnr_db }] of Object.entries(results)) assertBetween(psnr_db, 35, 99, `the PSNR of "${name}"`);
}

describe('a crowd', () => {
  it('looks the same mid-clip, mid-fade, with joints moving, and as it dies and sinks', async () => {
    const results = await game.evaluate(
      ({ compare }, kinds) =>
        compare({ detail: 0.1 }, async (field, shoot) => {
          await field.muster(kinds);
          field.run(0.46, (unit) => (unit.setState('walk'), unit.translateZ(0.01)));
          shoot('mid-clip');
          field.run(0.08, (unit) => unit.setState('attack'));
          shoot('mid-fade');
          field.run(0.04, (unit) => unit.setState('death'));
          shoot('a fade cut short');
          field.run(1.2, (unit) => unit.sink(4));
          shoot('sinking');
        }),
      kinds,
    );
    assertAlike(results);
  });

  it('takes a draw call for each material, LOD and pass, however many units and meshes', async () => {
    const { calls, materials, tiers } = await game.evaluate(
      async ({ Field }, ids) => {
        const field = await Field.open({ instancing: true, detail: 0.1 }, 64);
        const units = await field.muster(Array.from({ length: 200 }, (_, i) => ids[i % 2]));
        field.run(0.1, (unit, i) => unit.setState(i % 3 ? 'walk' : 'attack'));
        field.draw();
        const calls = [field.calls];
        // As games do that predate castShadow.
        const materials = new Set();
        for (const unit of units)
          unit.model!.traverse((object) => 'material' in object && materials.add(object.material));
        field.draw();
        calls.push(field.calls);
        field.camera.rotateY(Math.PI);
        field.camera.rotateX(1.2);
        field.draw();
        calls.push(field.calls);
        const tiers = [...new Set(units.map(({ tier }) => tier))];
        field.close();
        return { calls, materials: materials.size, tiers };
      },
      kinds.slice(0, 2),
    );
    assert.deepEqual(tiers, [128]);
    assert.deepEqual(calls, [2 * materials, 2 * materials, materials]);
  });

  it('follows what the game does to its units', async () => {
    const definitions = [
      { id: 'knight', modelId: knight },
      { id: 'vase', modelId: 'human/units/catapult', deathStyle: 'shatter' },
    ];
    const results = await game.evaluate(
      ({ compare, three }, definitions) =>
        compare({ definitions, detail: 0.1 }, async (field, shoot) => {
          const [a, b, c, vase] = await field.muster(['knight', 'knight', 'knight', 'vase']);
          field.run(0.3, (unit) => unit.setState('walk'));
          const hat = new three.Mesh(new three.BoxGeometry(0.4, 0.4, 0.4), new three.MeshBasicMaterial());
          a.socket('hand_r').add(hat);
          b.model!.getObjectByName('RightArm')!.scale.setScalar(2);
          c.scale.set(-1, 1.2, 1);
          shoot('a socket, a bone and a mirror image');
          const [mesh] = b.model!.getObjectsByProperty('isMesh', true) as (typeof hat)[];
          mesh.material = hat.material;
          a.setMaterial(() => new three.MeshToonMaterial({ color: 'red' }));
          c.scale.x = 1;
          c.castShadow = false;
          shoot('materials and shadows');
          field.run(0.3, () => vase.setState('death'));
          shoot('debris');
          const lamp = Object.assign(new three.PointLight(0xffffff, 40), { castShadow: true });
          lamp.shadow.mapSize.setScalar(128);
          field.scene.add(lamp.translateY(4));
          vase.setState('idle');
          shoot('a point light');
          lamp.removeFromParent().dispose();
          const behind = field.camera.clone();
          field.camera.lookAt(30, 0, 0);
          shoot('another camera', behind);
          field.scene.overrideMaterial = new three.MeshNormalMaterial();
          shoot('a pass for normals', behind);
          hat.geometry.dispose();
        }),
      definitions,
    );
    assertAlike(results);
  });

  it('changes LOD as a unit grows, and says so', async () => {
    const results = await game.evaluate(
      ({ compare }, id) =>
        compare({ detail: 8 }, async (field, shoot) => {
          const [near, far] = await field.muster([id, id]);
          const tiers: number[] = [];
          near.addEventListener('lodchange', ({ tier }) => tiers.push(tier));
          far.position.z = -12;
          far.scale.setScalar(0.2);
          await field.until(() => tiers.at(-1) === 1024 && far.tier === 128);
          shoot('two LODs');
        }),
      knight,
    );
    assertAlike(results);
  });

  it('leaves nothing behind, however often it is spawned and disposed', async () => {
    const counts = await game.evaluate(
      async ({ Field, renderer }, ids) => {
        const field = await Field.open({ instancing: true, detail: 0.1 }, 64);
        const counts = [];
        for (let round = 0; round < 3; round++) {
          await field.muster([...ids, ...ids]);
          field.run(0.1, (unit) => unit.setState('walk'));
          field.units[0].setMaterial(() => {});
          field.draw();
          for (const unit of field.units.splice(0)) unit.dispose();
          field.draw();
          const { memory, programs } = renderer.info;
          counts.push([memory.geometries, memory.textures, programs!.length, field.scene.children.length]);
        }
        field.close();
        return counts;
      },
      kinds.slice(0, 3),
    );
    assert.deepEqual(counts, [counts[0], counts[0], counts[0]]);
    assert.equal(counts[0][3], 3);
  });
});

describe('picking', () => {
  for (const instancing of [false, true]) {
    it(`finds what a stock raycaster finds on the meshes, ${instancing ? 'with' : 'without'} instancing`, async () => {
      const { wrong, hits, inRect, hidden } = await game.evaluate(
        async ({ Field, three }, { kinds, instancing }) => {
          const fields = [await Field.open({ detail: 0.1 }), await Field.open({ detail: 0.1, instancing })];
          for (const field of fields) {
            await field.muster([...kinds, ...kinds, ...kinds], 1.5);
            field.run(0.5, (unit, i) => unit.setState(i % 2 ? 'walk' : 'death'));
            field.draw();
          }
          const [stock, ours] = fields;
          const raycaster = new three.Raycaster();
          const unitHit = (units: typeof stock.units) => {
            const [hit] = raycaster.intersectObjects(units);
            return units.findIndex((unit) => hit && unit.getObjectById(hit.object.id));
          };
          let [wrong, hits] = [0, 0];
          for (let i = 0; i < 144; i++) {
            raycaster.setFromCamera(new three.Vector2((i % 12) / 7 - 0.8, i / 84 - 0.85), stock.camera);
            const expected = unitHit(stock.units);
            hits += expected < 0 ? 0 : 1;
            if (ours.units.indexOf(ours.kit.pick(raycaster.ray)!) !== expected || unitHit(ours.units) !== expected)
              wrong++;
          }
          const leftThird = () =>
            ours.kit.pickRect({ x: -0.25, y: 1 }, { x: -1, y: -1 }).map((unit) => ours.units.indexOf(unit));
          const inRect = leftThird();
          ours.units[3].visible = false;
          const hidden = leftThird();
          for (const field of fields) field.close();
          return { wrong, hits, inRect, hidden };
        },
        { kinds: kinds.slice(0, 3), instancing },
      );
      assertBetween(hits, 15, 130, 'the number of rays that hit');
      assert.deepEqual({ wrong, inRect, hidden }, { wrong: 0, inRect: [0, 3, 6], hidden: [0, 6] });
    });
  }
});
