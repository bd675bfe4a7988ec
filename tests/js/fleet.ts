// A small library for the tests that serve and upload, and what the program reports about it.
import { cpSync } from 'node:fs';
import { join } from 'node:path';

import { examplesFolder } from './locations.ts';
import { assertStatus, type Outcome, shipshape, startShipshape } from './program.ts';
import { type Asset, readRelease } from './release.ts';
import { scratchFolder } from './run-folder.ts';
import { wagon, writeModel } from './scenes/wagon.ts';

export interface Fleet {
  sources: string;
  out: string;
  assets: Asset[];
}

/** Each needs escaping in a URL, a signature or XML. */
export const awkwardIds = ['siege/war wagon', 'no#1?', '100%25 a+b', 'Ébène/chariot', `a&b <"it's">`];

/** A wagon for each key of `labels`, with that label; and the knight, whose clips have a file of their own. */
export async function buildFleet(labels: Record<string, string>, { hasKnight = false } = {}): Promise<Fleet> {
  const [sources, out] = [scratchFolder('sources'), scratchFolder('out')];
  for (const [id, label] of Object.entries(labels)) await writeModel(sources, id, await wagon(label));
  if (hasKnight) cpSync(join(examplesFolder, 'knight'), join(sources, 'knight'), { recursive: true });
  assertStatus(shipshape('build', sources, '-o', out, '--textures', 'keep', '--tiers', '1024,128', '--no-cache'), 0);
  return { sources, out, assets: readRelease(sources, out) };
}

export interface Problem {
  file: string;
  rule: string;
  message: string;
}

export interface VerifyReport {
  ok: boolean;
  notChecked: string[];
  requests: number;
  bytes: number;
  files: { asset: string; file: string; ok: boolean; failures: Problem[] }[];
  errors: Problem[];
  warnings: Problem[];
}

export const rulesOf = (problems: Problem[]) => [...new Set(problems.map(({ rule }) => rule))].sort();
export const failuresOf = (report: VerifyReport) => report.files.flatMap(({ failures }) => failures);

export const verify = (...args: string[]): Promise<Outcome> => startShipshape(['verify', ...args]).outcome;

/** Asserts the exit status, and returns what `--json` printed. */
export async function verifyReport(status: number, ...args: string[]): Promise<VerifyReport> {
  const outcome = await verify(...args, '--json');
  assertStatus(outcome, status);
  return JSON.parse(outcome.stdout) as VerifyReport;
}
