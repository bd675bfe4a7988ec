// Runs the scenarios of tests/godot in the real engine, on assets that the real program has built.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  copyFileSync,
  cpSync,
  existsSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

import { importedExample } from '../cad/examples.ts';
import { checkout, examplesFolder, godotProgram } from '../locations.ts';
import { onceIn } from '../once.ts';
import { assertStatus, shipshape } from '../program.ts';
import { runFolder, scratchFolder } from '../run-folder.ts';

export const physicsEngines = ['GodotPhysics3D', 'Jolt Physics'];

export interface Run {
  physics?: string;
  /** Under Xvfb, with a window of this many pixels each way. */
  side?: number;
  /** Lines that Godot is expected to report as errors. Any other fails the test. */
  errors?: RegExp;
  /** From a pack that the editor has exported, with the project gone. */
  exported?: boolean;
}

/** Keeps the engine's own files out of the user's home. */
function godot(args: string[], { side, errors }: Run = {}, variables: object = {}): string {
  const screen = ['--rendering-method', 'gl_compatibility', '--resolution', `${side}x${side}`];
  const [command, ...rest] = side
    ? ['xvfb-run', '-a', godotProgram, ...screen, '--audio-driver', 'Dummy']
    : [godotProgram, '--headless'];
  const { status, stdout, stderr } = spawnSync(command, [...rest, '--fixed-fps', '60', ...args], {
    encoding: 'utf8',
    env: { PATH: process.env.PATH, HOME: scratchFolder('godot-home'), ...variables },
    maxBuffer: 1 << 28,
    timeout: 5 * 60_000,
  });
  const reported = stderr.split('\n').filter((line) => /ERROR:/.test(line) && !errors?.test(line));
  assert.ok(status === 0 && reported.length === 0, `Godot ended with ${status}\n${stderr.slice(0, 4000)}`);
  return stdout;
}

/** Sets the project up as the manual says. Returns the arguments that run the pack. */
function exportPack(project: string): string[] {
  const folder = scratchFolder('godot-pack');
  const built = realpathSync(join(project, 'units'));
  rmSync(join(project, 'units'));
  cpSync(built, join(project, 'units'), { recursive: true });
  writeFileSync(join(project, 'units/.gdignore'), '');
  appendFileSync(
    join(project, 'project.godot'),
    '[editor_plugins]\nenabled=PackedStringArray("res://addons/shipshape/plugin.cfg")\n',
  );
  const preset =
    'name="Web"\nplatform="Web"\nrunnable=true\nexport_filter="all_resources"\ninclude_filter=""\nexclude_filter=""';
  writeFileSync(
    join(project, 'export_presets.cfg'),
    `[preset.0]\n${preset}\n[preset.0.options]\nvariant/thread_support=false\n`,
  );
  rmSync(join(project, 'demo'), { recursive: true });
  godot(['--path', project, '--export-pack', 'Web', join(folder, 'game.pck')]);
  rmSync(project, { recursive: true });
  return ['--path', folder, '--main-pack', join(folder, 'game.pck')];
}

/** `scenario` is a file of tests/godot and one of its methods, as in `vehicles.board`. */
export function play<T>(scenario: string, given: { manifest: string } & Record<string, unknown>, run: Run = {}): T {
  const project = scratchFolder('godot');
  cpSync(join(checkout, 'tests/godot'), project, { recursive: true });
  cpSync(join(checkout, 'runtime/godot'), join(project, 'addons/shipshape'), { recursive: true });
  cpSync(join(checkout, 'examples/godot'), join(project, 'demo'), {
    recursive: true,
    filter: (path) => !path.endsWith('.godot'),
  });
  symlinkSync(dirname(given.manifest), join(project, 'units'));
  writeFileSync(join(project, 'override.cfg'), `[physics]\n3d/physics_engine="${run.physics ?? 'DEFAULT'}"\n`);
  const [script, method] = scenario.split('.');
  const place = run.exported ? exportPack(project) : ['--path', project];
  const printed = godot([...place, '--script', `${script}.gd`, '--quit-after', '30000'], run, {
    SCENARIO: JSON.stringify({ method, ...given, ...(run.exported && { manifest: 'res://units/manifest.json' }) }),
  });
  const result = /^RESULT (.*)$/m.exec(printed);
  assert.ok(result, printed);
  return JSON.parse(result[1]) as T;
}

export function buildForGodot(sourceFolder: string, outFolder: string, tiers = '1024') {
  return shipshape('build', sourceFolder, '-o', outFolder, '--target', 'godot', '--tiers', tiers, '--no-cache');
}

/** The manifest of the truck, the barge, the knight and the gyrocopter, which are built once a run. */
export async function examplesManifest(): Promise<string> {
  const folder = join(runFolder(), 'godot-examples');
  const vehicles = [await importedExample('barge'), await importedExample('truck')];
  const outcome = await onceIn(folder, () => {
    const sources = join(folder, 'models');
    cpSync(examplesFolder, sources, { recursive: true });
    copyFileSync(vehicles[0].modelPath, join(sources, 'barge.glb'));
    copyFileSync(vehicles[1].modelPath, join(sources, 'truck.glb'));
    return buildForGodot(sources, join(folder, 'out'), '1024,256');
  });
  assertStatus(outcome, 0);
  assert.ok(existsSync(godotProgram), 'run ./dev test js, which installs Godot');
  return join(folder, 'out/manifest.json');
}

export function assertNear(actual: number, expected: number, tolerance: number, what = ''): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}, not ${expected} ± ${tolerance}`);
}
