import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, it } from 'node:test';

import { readFolder } from '../../scripts/archive/component.ts';
import { checkout } from '../js/locations.ts';
import { bareMachine } from './bare-machine.ts';

describe('fetching the mesh libraries off Debian', () => {
  const installed = readFolder(join(checkout, '.deps/mesh-libraries'));
  const changed = Object.fromEntries(Object.keys(installed).map((path) => [basename(path), 'something else']));

  for (const [what, files, cause] of [
    ['other files than the pinned ones', changed, /does not hold the files/],
    ['a missing release', {}, /could not download/],
  ] as const) {
    it(`refuses ${what}, names the way out, and leaves nothing behind`, async (test) => {
      const machine = await bareMachine(test, files);
      const { status, stderr } = await machine.run('mesh-libraries.sh');
      assert.equal(status, 2);
      assert.match(stderr, cause);
      assert.match(stderr, /copy the folder thirdparty/);
      assert.deepEqual(readdirSync(join(machine.root, '.deps')), []);
    });
  }
});
