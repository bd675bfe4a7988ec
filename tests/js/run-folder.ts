// One scratch folder for a run of the tests. The runner calls the two hooks, and test processes inherit the variable.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

let temporary: string | undefined;

export function runFolder(): string {
  if (!process.env.SHIPSHAPE_TEST_FOLDER) {
    temporary = mkdtempSync(join(tmpdir(), 'shipshape-test-'));
    process.env.SHIPSHAPE_TEST_FOLDER = temporary;
  }
  mkdirSync(process.env.SHIPSHAPE_TEST_FOLDER, { recursive: true });
  return resolve(process.env.SHIPSHAPE_TEST_FOLDER);
}

export const scratchFolder = (name: string) => mkdtempSync(join(runFolder(), `${name}-`));

export const globalSetup = runFolder;

export function globalTeardown(): void {
  if (temporary) rmSync(temporary, { recursive: true });
}
