import assert from 'node:assert/strict';
import { join } from 'node:path';
import { it } from 'node:test';

import { cottageAfter } from '../package/draft.ts';
import { Site } from '../package/site.ts';
import { play } from './engine.ts';

it('an exported game spawns a scene with all that it places, which collides', () => {
  const site = new Site();
  // Node 0 is the only root, as when Godot exports a scene.
  const singleRoot = cottageAfter((draft) => {
    draft.reparent(draft.named('yard'), draft.named('walls'));
    draft.nodes.sort((a, b) => Number(Boolean(a.parent)) - Number(Boolean(b.parent)));
    draft.glb.json.extensionsUsed = ['GODOT_single_root'];
  });
  const shed = site.imported('shed', 'object', singleRoot);
  const mill = site.imported('mill');
  mill.do('place', shed.path, '--name', 'store', '--move', '10,0,0');
  mill.do('place', shed.path, '--name', 'ruin', '--hide');
  site.at('scene.json').do('place', mill.path, '--move', '0,0,20');
  site.built('--target', 'godot');

  const seen = play(
    'assets.scene',
    { manifest: join(site.outFolder, 'manifest.json'), id: 'scene' },
    { exported: true },
  );
  const store = { error: '', name: 'store', at: [10, 0, 20], meshes: 5, placements: [] };
  const placements = [{ error: '', name: 'mill', at: [0, 0, 20], meshes: 5, placements: [store] }];
  assert.deepEqual(seen, { unit: { error: '', name: null, at: [0, 0, 0], meshes: 0, placements }, roof: 4 });
});
