import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, it } from 'node:test';

import { checkout } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { bareMachine } from './bare-machine.ts';

const header = 'encoder/basisu_comp.h';
const installed = join(checkout, '.deps/basisu-source');
const isPinnedRelease =
  existsSync(installed) && readFileSync(join(checkout, '.deps/basisu-source', header), 'utf8').includes('"2.00"');

const archiveOf = (folder: string) =>
  execFileSync('tar', ['-cz', '-C', folder, '--transform=s,^\\.,basis_universal-2_0_2,', '.'], { maxBuffer: 1 << 28 });

function otherRelease(): Buffer {
  const folder = scratchFolder('other-release');
  for (const path of [header, 'transcoder/basisu.h', 'zstd/zstd.h', 'LICENSE']) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), 'something else');
  }
  return archiveOf(folder);
}

describe('fetching Basis Universal off Debian', () => {
  const skip = !isPinnedRelease && 'skipped, as .deps/basisu-source is not the pinned release';

  it('takes its makers’ release, once', { skip }, async (test) => {
    const machine = await bareMachine(test, { 'v2_0_2.tar.gz': archiveOf(installed) });
    for (let run = 0; run < 2; run++) {
      const { status, stderr } = await machine.run('basisu-source.sh');
      assert.equal(status, 0, stderr);
    }
    assert.deepEqual(machine.requests, ['/basisu/v2_0_2.tar.gz', '/store/v2_0_2.tar.gz']);
    assert.ok(existsSync(join(machine.root, '.deps/basisu-source', header)));
  });

  for (const [what, files, cause] of [
    ['other files than the pinned ones', { 'v2_0_2.tar.gz': otherRelease() }, /does not hold the files/],
    ['an HTML page', { 'v2_0_2.tar.gz': '<html>Sign in</html>' }, /not an archive/],
    ['a missing release', {}, /could not download/],
  ] as const) {
    it(`refuses ${what}, names the way out, and leaves nothing behind`, async (test) => {
      const machine = await bareMachine(test, files);
      const { status, stderr } = await machine.run('basisu-source.sh');
      assert.equal(status, 2);
      assert.match(stderr, cause);
      assert.match(stderr, /BASISU_SOURCE_DIR/);
      assert.deepEqual(readdirSync(join(machine.root, '.deps')), []);
    });
  }
});
