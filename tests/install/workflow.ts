// Runs the commands of a GitHub Actions workflow on this machine. Steps that use an action are passed over, except that
// each job starts in a fresh copy of the repository.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import type { Outcome } from '../js/program.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { output, run, systemPath, toolsFolder } from './command.ts';

type Variables = Record<string, string>;

interface Workflow {
  env: Variables;
  jobs: Record<string, Job>;
}

interface Job {
  strategy?: { matrix: { shard: number[] } };
  steps: { name?: string; run?: string; if?: string; env?: Variables }[];
}

export interface Trigger {
  repository: string;
  /** By expression, such as `vars.MODELS_URL`. */
  context: Variables;
}

export interface JobResult {
  /** Each step that ran, by name, up to the first that failed. */
  steps: Map<string, Outcome>;
  failed?: string;
  transcript: string;
}

export const readWorkflow = async (file: string) =>
  JSON.parse(await output([join(toolsFolder, 'yq'), '--output-format=json', file])) as Workflow;

/** As on GitHub, what is not set is empty. */
function expanded(variables: Variables, context: Variables): Variables {
  const expand = (text: string) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, name: string) => context[name] ?? '');
  return Object.fromEntries(Object.entries(variables).map(([name, text]) => [name, expand(text)]));
}

function holds(condition: string, context: Variables): boolean {
  const match = /^(\S+) == '(.*)'$/.exec(condition);
  assert.ok(match, `this runner cannot read the condition ${condition}`);
  return context[match[1]] === match[2];
}

export async function runJob(workflow: Workflow, name: string, { repository, context }: Trigger): Promise<JobResult> {
  const home = scratchFolder('runner');
  const [cwd, temporary, pathFile] = ['work', 'temp', 'path'].map((name) => join(home, name));
  cpSync(repository, cwd, { recursive: true });
  mkdirSync(temporary);
  writeFileSync(pathFile, '');

  const result: JobResult = { steps: new Map(), transcript: '' };
  for (const step of workflow.jobs[name].steps) {
    if (!step.run || (step.if && !holds(step.if, context))) continue;
    assert.ok(!step.run.includes('${{'), 'an expression in a command would be read as code');
    const env = {
      HOME: home,
      PATH: readFileSync(pathFile, 'utf8').replaceAll('\n', ':') + systemPath,
      RUNNER_TEMP: temporary,
      GITHUB_PATH: pathFile,
      ...expanded({ ...workflow.env, ...step.env }, context),
    };
    const outcome = await run(['bash', '-e', '-c', step.run], { cwd, env });
    result.steps.set(step.name!, outcome);
    result.transcript += outcome.transcript;
    if (outcome.status !== 0) return { ...result, failed: step.name };
  }
  return result;
}
