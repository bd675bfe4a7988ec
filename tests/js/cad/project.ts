// A scratch folder with a small OpenSCAD model and its manifest, to run `cad` on.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { assertStatus, type Outcome, shipshape } from '../program.ts';
import { runFolder, scratchFolder } from '../run-folder.ts';
import { Vehicle } from './vehicle.ts';

type Numbers = string | (number | string)[];

export interface CadPart {
  name: string;
  joint?: { kind: string; range?: Numbers; [key: string]: unknown };
  [key: string]: unknown;
}

export interface CadManifest {
  parts: CadPart[];
  [key: string]: unknown;
}

/** One for the whole run, so that nothing is exported twice. */
export const sharedCache = () => join(runFolder(), 'cad-cache');

export class CadProject {
  readonly folder = scratchFolder('cad');
  readonly manifestPath = join(this.folder, 'model.json');
  readonly outFolder = join(this.folder, 'out');
  readonly modelPath = join(this.outFolder, 'model.glb');
  readonly sidecarPath = join(this.outFolder, 'model.unit.json');

  constructor(source: string, manifest: CadManifest) {
    this.write('model.scad', source);
    this.writeManifest(manifest);
  }

  write(name: string, text: string): void {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  writeManifest(manifest: CadManifest): void {
    this.write('model.json', JSON.stringify({ source: 'model.scad', units: 'm', ...manifest }));
  }

  args(...flags: string[]): string[] {
    const cache = flags.includes('--cache') || flags.includes('--no-cache') ? [] : ['--cache', sharedCache()];
    return ['cad', this.manifestPath, '-o', this.outFolder, ...cache, ...flags];
  }

  run(...flags: string[]): Outcome {
    return shipshape(...this.args(...flags));
  }

  imported(...flags: string[]): Promise<Vehicle> {
    assertStatus(this.run(...flags), 0);
    return Vehicle.load(this.modelPath, this.sidecarPath);
  }

  /** Asserts that a run ended with `status` and wrote nothing. Returns what it said, less this folder's random name. */
  refusal(status: number, outcome = this.run()): string {
    assertStatus(outcome, status);
    assert.deepEqual(existsSync(this.outFolder) ? readdirSync(this.outFolder) : [], []);
    return (outcome.stdout + outcome.stderr).replaceAll(this.folder, '');
  }
}

/** Imports a model that is one part, `solid`. */
export function importSolid(call: string, keys: object = {}): Promise<Vehicle> {
  const source = `module solid() { ${call}; }\nsolid();\n`;
  return new CadProject(source, { parts: [{ name: 'solid', call: 'solid()' }], ...keys }).imported();
}
