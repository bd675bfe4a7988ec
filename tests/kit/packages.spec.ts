import { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';

import { boundsOf } from '../js/oracle/surface.ts';
import { cottageAfter } from '../js/package/draft.ts';
import { Site } from '../js/package/site.ts';
import { drawn, Game, placeOf } from './game.ts';

const site = new Site();
const shed = site.imported('shed', 'object');
shed.do('part', '--field', 'holds=grain');
const mill = site.imported('mill');
mill.do('part', '--field', 'owner=miller', '--component', 'tax={"rate":2}');
mill.do('part', 'door', '--name', 'Front door', '--field', 'locked=true', '--component', 'script={"path":"door.js"}');
mill.do('part', 'lamp', '--hide');
mill.do('place', shed.path, '--name', 'store', '--move', '10,0,0', '--scale', '0.5', '--field', 'sacks=3');
mill.do('place', shed.path, '--name', 'ruin', '--hide');
site.at('scene.json').do('place', mill.path, '--move', '0,0,20', '--turn', '0,90,0', '--component', 'quest');
site.write(
  'veiled.glb',
  cottageAfter((draft) => (draft.named('yard').extensions = { KHR_node_visibility: { visible: false } })),
);
site.built();

async function spawned(id: string, fault?: Game['fault']) {
  const game = await Game.start({}, site.outFolder, fault);
  return [game, await game.show(game.kit.spawnAsset(id))] as const;
}

describe('a package', () => {
  it('brings its fields and components, and those of its parts', async () => {
    const [, unit] = await spawned('mill');
    expect(unit.package).toMatchObject({
      kind: 'building',
      fields: { owner: 'miller' },
      components: { tax: { rate: 2 } },
    });
    for (const key of ['Front door', mill.part('door').id]) {
      const door = unit.packagePart(key)!;
      expect([door.fields, door.components]).toEqual([{ locked: true }, { script: { path: 'door.js' } }]);
      expect(placeOf(door.object!)).toEqual(new Vector3(1, 0, 5));
    }
    expect(unit.packagePart('cellar')).toBeUndefined();
    expect([unit.packagePart('lamp')!.hidden, drawn(unit.packagePart('lamp')!.object!)]).toEqual([true, []]);
  });

  it('has a unit for each placement that is not hidden, with its own fields beside those of its asset', async () => {
    const [, { placements }] = await spawned('mill');
    expect(placements).toMatchObject([
      { placement: { name: 'store', fields: { sacks: 3 } }, package: { fields: { holds: 'grain' } } },
    ]);
  });
});

it('a node that KHR_node_visibility hides is not drawn, nor is what lies under it', async () => {
  const [[, veiled], [, whole]] = [await spawned('veiled'), await spawned('shed')];
  expect(drawn(whole).length - drawn(veiled).length).toBe(12);
});

describe('a scene', () => {
  it('is ready when all within it is, each thing in its place', async () => {
    const [game, scene] = await spawned('scene');
    const [placedMill] = scene.placements;
    const [store] = placedMill.placements;
    expect([scene.package?.kind, placedMill.placement?.components]).toEqual(['scene', { quest: {} }]);
    expect(placeOf(store).distanceTo(new Vector3(0, 0, 10))).toBeLessThan(1e-4);
    expect(boundsOf(drawn(store)).max.y).toBeCloseTo(2);
    expect(game.warnings).toEqual([]);
    scene.dispose();
    expect([placedMill.model, store.model]).toEqual([undefined, undefined]);
  });

  it('shows a fallback for only the thing that is lost', async () => {
    const lose = (path: string) => (path.startsWith('shed') ? new Response(null, { status: 404 }) : undefined);
    const [game, { placements }] = await spawned('scene', lose);
    expect([placements[0].isFallback, placements[0].placements[0].isFallback]).toEqual([false, true]);
    expect(game.warnings).toEqual([expect.stringContaining('shed')]);
  });
});
