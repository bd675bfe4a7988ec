// The vehicles in examples/cad, each imported and built once a run, by whichever test process asks first.
import { join } from 'node:path';

import { cadExamplesFolder } from '../locations.ts';
import { onceIn } from '../once.ts';
import { assertStatus, shipshape } from '../program.ts';
import { type Asset, readRelease } from '../release.ts';
import { runFolder } from '../run-folder.ts';
import { Vehicle } from './vehicle.ts';
import { sharedCache } from './project.ts';

export const exampleNames = ['truck', 'barge'] as const;
export type ExampleName = (typeof exampleNames)[number];

export interface ImportedExample {
  /** What `cad` wrote. */
  sourceFolder: string;
  modelPath: string;
  sidecarPath: string;
  /** What `build` made of that, with the default settings. */
  outFolder: string;
  built: Asset;
}

export async function importedExample(name: ExampleName): Promise<ImportedExample> {
  const folder = join(runFolder(), `cad-example-${name}`);
  const [sourceFolder, outFolder] = [join(folder, 'models'), join(folder, 'out')];
  const outcome = await onceIn(folder, () => {
    const manifest = join(cadExamplesFolder, `${name}.json`);
    const imported = shipshape('cad', manifest, '-o', sourceFolder, '--cache', sharedCache());
    return imported.status === 0 ? shipshape('build', sourceFolder, '-o', outFolder, '--no-cache') : imported;
  });
  assertStatus(outcome, 0);
  return {
    sourceFolder,
    modelPath: join(sourceFolder, `${name}.glb`),
    sidecarPath: join(sourceFolder, `${name}.unit.json`),
    outFolder,
    built: readRelease(sourceFolder, outFolder)[0],
  };
}

export async function exampleVehicle(name: ExampleName): Promise<Vehicle> {
  const { modelPath, sidecarPath } = await importedExample(name);
  return Vehicle.load(modelPath, sidecarPath);
}
