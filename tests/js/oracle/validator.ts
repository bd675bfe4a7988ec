import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

import { validateBytes } from 'gltf-validator';

import { decompress } from './decompress.ts';
import { isGlb, joinGlb, splitGlb } from './glb.ts';

/** The first few errors that the Khronos validator finds in a file, as it is and with meshopt compression undone. */
export async function validatorErrors(path: string): Promise<string[]> {
  const bytes = await readFile(path);
  const versions: Uint8Array[] = [bytes];
  if (isGlb(bytes)) {
    const glb = splitGlb(bytes);
    const plain = decompress(glb);
    if (plain !== glb) versions.push(joinGlb(plain));
  }
  const externalResourceFunction = (uri: string) => readFile(join(dirname(path), decodeURIComponent(uri)));
  const errors: string[] = [];
  for (const version of versions) {
    const { issues } = await validateBytes(new Uint8Array(version), { maxIssues: 0, externalResourceFunction });
    for (const { severity, code, pointer, message } of issues.messages) {
      if (severity === 0) errors.push(`${code} at ${pointer}: ${message}`);
    }
  }
  return errors.slice(0, 5);
}
