// What a skin or loose pieces cost, over what the latest release takes for one static mesh of as many triangles.
import { join } from 'node:path';

import { program } from '../tests/js/locations.ts';
import { times } from '../tests/js/scenes/dice.ts';
import { writeModel } from '../tests/js/scenes/wagon.ts';
import { releasedProgram } from './contenders.ts';
import { ratio, table, whole } from './markdown.ts';
import { looseMesh, skinnedMesh, staticMesh } from './mesh-kinds.ts';
import { measured, typical } from './usage.ts';

const triangles = 200_000;

export async function meshTable(repeats: number, scratch: string): Promise<string> {
  const plain = await writeModel(scratch, 'static', staticMesh(triangles));
  const loose = await writeModel(scratch, 'loose', looseMesh(triangles));
  const skinned = await writeModel(scratch, 'skinned', skinnedMesh(triangles));
  const build = (model: string) => ['build', model, '-o', `${model}.out`, '--no-cache'];
  const split = (model: string) => ['split', model, '--auto', '--preview', join(scratch, 'cut.png')];
  const seconds = (command: string[]) => typical(times(repeats, () => measured(command, [0, 2]))).wall_s;
  const cases = [
    ['`build`, static', build, plain],
    ['`build`, skinned', build, skinned],
    ['`build`, in 2,000 pieces', build, loose],
    ['`split --auto`, in one piece', split, plain],
    ['`split --auto`, in 2,000 pieces', split, loose],
  ] as const;
  let base_s = 0;
  const rows = cases.map(([label, command, model]) => {
    const both = [releasedProgram, program].map((path) => seconds([path, ...command(model)]));
    if (model === plain) [base_s] = both;
    return [label, ...both.map((wall_s) => `${wall_s.toFixed(2)} (${ratio(wall_s / base_s)})`)];
  });
  return table([`${whole(triangles)} triangles: wall s`, 'Release 7cd53f0', 'Now'], rows);
}
