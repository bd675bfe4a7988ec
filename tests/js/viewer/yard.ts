// The library that the tests of the gallery, the asset's page and editing share.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { corpusFolder, examplesFolder } from '../locations.ts';
import { bytesOf, cottage, Draft } from '../package/draft.ts';
import { assertStatus, shipshape } from '../program.ts';
import { type Asset, readRelease } from '../release.ts';
import { wagon } from '../scenes/wagon.ts';
import { type Folders, quickFlags, sharedBuild } from './site.ts';

export const corpusOnly = { skip: !existsSync(corpusFolder) && '../shared/corpus is absent' };

export const markup = '<img src=x onerror=alert(1)>';
export const oddIds = [markup, 'a#b?c%', '__proto__'];

export function put(folder: string, path: string, content: string | Uint8Array): string {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
  return join(folder, path);
}

export const build = ({ src, out }: Folders) =>
  assertStatus(shipshape('build', src, '-o', out, '--no-cache', ...quickFlags), 0);

export const assetOf = ({ src, out }: Folders, id: string): Asset =>
  readRelease(src, out).find((each) => each.id === id)!;

export function json<T>(...args: string[]): T {
  return JSON.parse(shipshape(...args, '--json').stdout) as T;
}

/** The example, with a rotor that nothing says is one. */
export function unriggedGyrocopter(): Buffer {
  const draft = new Draft(readFileSync(join(examplesFolder, 'gyrocopter.glb')));
  draft.named('rotor_main').name = 'blades';
  return draft.export();
}

/** The examples, a wagon under each odd id, and from the corpus, `corpus/robot` and `corpus/truck`. */
export async function builtYard(): Promise<Folders> {
  const draft = new Draft(await bytesOf(await wagon('yard')));
  draft.named('arm_turret').name = markup;
  const parts = { [markup]: { kind: 'hinge', axis: 'Y', range: [-30, 70], states: { ['__proto__']: 45 } } };
  return sharedBuild(
    'yard',
    (src) => {
      cpSync(examplesFolder, src, { recursive: true });
      for (const id of oddIds) put(src, `${id}.glb`, draft.export());
      put(
        src,
        'shipshape.json',
        JSON.stringify({ textures: 'webp', assets: { '<*': { parts }, gyrocopter: { textures: 'etc1s' } } }),
      );
      if (corpusOnly.skip) return;
      put(src, 'corpus/robot.glb', readFileSync(join(corpusFolder, 'characters/RobotExpressive.glb')));
      put(src, 'corpus/truck.glb', readFileSync(join(corpusFolder, 'machines/Kenney_truck.glb')));
    },
    ['--tiers', '256,128'],
  );
}

/** The package `town/cottage`, and the scene `town/scene`, which places it. */
export const builtTown = () =>
  sharedBuild('town', (src) => {
    const [folder, model] = [join(src, 'town/cottage'), put(dirname(src), 'cottage.glb', cottage)];
    assertStatus(shipshape('package', 'import', folder, model, '--kind', 'building'), 0);
    assertStatus(shipshape('package', 'place', join(src, 'town/scene.json'), folder), 0);
  });
