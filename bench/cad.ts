// What an import costs beside one export of the whole model, from nothing and after a change to one joint.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import type { CadManifest } from '../tests/js/cad/project.ts';
import { cadExamplesFolder, program } from '../tests/js/locations.ts';
import { readJson } from '../tests/js/release.ts';
import { times } from '../tests/js/scenes/dice.ts';
import { ratio, table } from './markdown.ts';
import { measured, typical, type Usage } from './usage.ts';

/** The parts whose ranges are changed. A gun's range changes its limits too. */
const examples = {
  truck: { gun: 'gun', other: 'steer_left' },
  barge: { gun: 'gun_left', other: 'ramp' },
};

/** The new range is an expression that no cache has seen. */
function widened(manifest: CadManifest, part: string, by_deg: number): CadManifest {
  const changed = structuredClone(manifest);
  const joint = changed.parts.find(({ name }) => name === part)!.joint!;
  const range = typeof joint.range === 'string' ? joint.range : `[${joint.range!.join(', ')}]`;
  joint.range = `${range} + [0, ${by_deg}]`;
  return changed;
}

function column(name: string, parts: { gun: string; other: string }, repeats: number, scratch: string): string[] {
  const folder = join(scratch, name);
  cpSync(cadExamplesFolder, folder, { recursive: true });
  const path = join(folder, `${name}.json`);
  const manifest = readJson<CadManifest>(path);
  const seconds = (run: (repeat: number) => Usage) => typical(times(repeats, run)).wall_s;
  const importWith = (cache: number) =>
    measured([program, 'cad', path, '-o', join(folder, 'out'), '--cache', join(folder, `cache-${cache}`)]);
  const afterChangeTo = (part: string) =>
    seconds((repeat) => {
      writeFileSync(path, JSON.stringify(widened(manifest, part, repeat + 1)));
      return importWith(repeat);
    });

  const whole_s = seconds(() => measured(['openscad', '-o', join(folder, 'whole.stl'), join(folder, `${name}.scad`)]));
  const all_s = [whole_s, seconds(importWith), afterChangeTo(parts.gun), afterChangeTo(parts.other)];
  return all_s.map((wall_s) => `${wall_s.toFixed(2)} s (${ratio(wall_s / whole_s)})`);
}

export function cadTable(repeats: number, scratch: string): string {
  const columns = Object.entries(examples).map(([name, parts]) => column(name, parts, repeats, scratch));
  const rows = [
    'One export of the whole by `openscad`',
    '`cad`, with an empty cache',
    "`cad`, after a change to a gun's range",
    "`cad`, after a change to another joint's range",
  ].map((title, i) => [title, ...columns.map((cells) => cells[i])]);
  return table(['Wall time, and its ratio to the export', ...Object.keys(examples)], rows);
}
