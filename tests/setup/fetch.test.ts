import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it, type TestContext } from 'node:test';

import { output, run, toolsFolder } from '../install/command.ts';
import { checkout } from '../js/locations.ts';
import { scratchFolder } from '../js/run-folder.ts';
import { startMock } from '../js/servers/mock.ts';

/** A list with the one library `oak`, and a server that sends `sent` in place of its archive, if that is given. */
async function fetching(test: TestContext, sent?: string) {
  const home = scratchFolder('my sources');
  mkdirSync(join(home, 'oak-1.0'));
  for (const name of ['oak.h', 'manual.pdf']) writeFileSync(join(home, 'oak-1.0', name), name);
  await output(['tar', '-czf', 'archive', 'oak-1.0'], { cwd: home });
  const archive = readFileSync(join(home, 'archive'));
  const [sha1, sha256] = ['sha1', 'sha256'].map((kind) => createHash(kind).update(archive).digest('hex'));
  const entry = {
    name: 'oak',
    suite: 'forky',
    package: 'oak',
    file: 'oak_1.0.orig.tar.gz',
    sha1,
    sha256,
    take: ['*/oak.h'],
  };
  writeFileSync(join(home, 'list.json'), JSON.stringify([entry]));

  const requests: string[] = [];
  const url = await startMock(
    test,
    (request, response) => requests.push(request.url!) && response.end(sent ?? archive),
  );
  const folder = join(home, 'sources');
  const command = [
    join(toolsFolder, 'cmake'),
    `-DFOLDER=${folder}`,
    `-DLIST=${home}/list.json`,
    '-P',
    join(checkout, 'cmake/libraries/fetch.cmake'),
  ];
  return { folder, sha1, requests, fetch: () => run(command, { env: { SHIPSHAPE_SOURCES_URL: url } }) };
}

describe("fetching the libraries' sources from an archive", () => {
  it('takes what the list names, once', async (test) => {
    const { folder, sha1, requests, fetch } = await fetching(test);
    for (const { status, transcript } of [await fetch(), await fetch()]) assert.equal(status, 0, transcript);
    assert.deepEqual(requests, [`/${sha1}`]);
    assert.equal(readFileSync(join(folder, 'oak/oak.h'), 'utf8'), 'oak.h');
    assert.ok(!existsSync(join(folder, 'oak/manual.pdf')));
  });

  it('refuses another file than the pinned one, names the way out, and leaves nothing behind', async (test) => {
    const { folder, fetch } = await fetching(test, '<html>Sign in</html>');
    const { status, stderr } = await fetch();
    assert.notEqual(status, 0);
    assert.match(stderr.replace(/\s+/g, ' '), /it is another file .*SHIPSHAPE_SOURCES_URL/);
    assert.deepEqual(readdirSync(folder), ['.lock']);
  });
});
