import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { type BareMachine, bareMachine } from './bare-machine.ts';

/** Stands in for a conda client: notes its arguments, and records each package as installed. */
const client = `#!/usr/bin/env bash
prefix=$5
mkdir -p "$prefix/conda-meta"
echo "$1 \${*:9}" >>"$prefix/calls"
for pin in "\${@:9}"; do touch "$prefix/conda-meta/\${pin/==/-}-0.json"; done
`;
const release = {
  'micromamba-linux-64': client,
  'micromamba-linux-64.sha256': `${createHash('sha256').update(client).digest('hex')}\n`,
};

const calls = ({ root }: BareMachine) => readFileSync(join(root, '.deps/env/calls'), 'utf8').trim().split('\n');

async function setUp(machine: BareMachine, list: string) {
  writeFileSync(join(machine.root, 'scripts/packages/build.txt'), list);
  return machine.run('environment.sh', 'build');
}

describe('setting up the environment', () => {
  it('takes micromamba from its makers when there is no client, and does nothing the second time', async (test) => {
    const machine = await bareMachine(test, release);
    assert.equal((await setUp(machine, '# tools\nfmt=12.2.0\n\nninja=1.13.2')).status, 0);
    assert.equal(machine.requests[0], '/micromamba/2.9.0-0/micromamba-linux-64');
    machine.requests.length = 0;
    assert.deepEqual(await machine.run('environment.sh', 'build'), { status: 0, stderr: '' });
    assert.deepEqual(calls(machine), ['create fmt==12.2.0 ninja==1.13.2']);
    assert.deepEqual(machine.requests, []);
  });

  it('updates the environment in place when a pin changes', async (test) => {
    const machine = await bareMachine(test, release);
    await setUp(machine, 'fmt=12.2.0\n');
    await setUp(machine, 'fmt=12.3.0\n');
    assert.deepEqual(calls(machine), ['create fmt==12.2.0', 'install fmt==12.3.0']);
  });

  for (const name of ['micromamba', 'mamba', 'conda']) {
    it(`uses ${name} from the PATH, and downloads nothing`, async (test) => {
      const machine = await bareMachine(test, release);
      writeFileSync(join(machine.bin, name), client, { mode: 0o755 });
      await setUp(machine, 'fmt=12.2.0\n');
      assert.deepEqual(calls(machine), ['create fmt==12.2.0']);
      assert.deepEqual(machine.requests, []);
    });
  }

  for (const [what, files, cause] of [
    ['a damaged download', { ...release, 'micromamba-linux-64': client.slice(0, 40) }, /does not match/],
    ['a missing release', {}, /could not download/],
  ] as const) {
    it(`refuses ${what}, and keeps none of it as the client`, async (test) => {
      const machine = await bareMachine(test, files);
      const { status, stderr } = await setUp(machine, 'fmt=12.2.0\n');
      assert.equal(status, 2);
      assert.match(stderr, cause);
      assert.ok(!existsSync(join(machine.root, '.deps/micromamba/micromamba')));
    });
  }
});
