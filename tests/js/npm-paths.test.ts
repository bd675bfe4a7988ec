import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { windowsPaths } from '../../npm/src/host/paths.ts';

const { toGuest, toGuestWord, toHost, toHostText } = windowsPaths;

describe('paths on Windows, in the npm package', () => {
  for (const [typed, guest, host] of [
    ['c:\\my models\\é.glb', '/C:/my models/é.glb', 'C:/my models/é.glb'],
    ['D:\\', '/D:/', 'D:/'],
    ['\\\\?\\C:\\long', '/C:/long', 'C:/long'],
    ['\\\\nas\\art\\units', '/nas:art:/units', '//nas/art/units'],
    ['\\\\?\\UNC\\nas\\art\\units', '/nas:art:/units', '//nas/art/units'],
    ['..\\models', '../models', '../models'],
  ]) {
    it(`take ${typed} there and back`, () => {
      assert.equal(toGuestWord(`--output=${typed}`), `--output=${guest}`);
      assert.equal(toHost(guest), host);
      assert.equal(toGuest(host), guest);
      assert.equal(toHostText(`error: ${guest}: it is empty`), `error: ${host}: it is empty`);
    });
  }

  it('leave URLs, axes and JSON alone', () => {
    for (const word of ['https://cdn.example.com:8443/a', 's3://bucket/x', 'x:1,2', 'name="a\\"b"']) {
      assert.equal(toGuestWord(word), word);
      assert.equal(toHostText(word), word);
    }
  });

  it('let no backslash or drive in a name lead out of a folder', () => {
    assert.equal(toHost('/C:/out/..\\secret'), 'C:/out/..|secret');
    assert.equal(toHost('C:/secret'), 'C|/secret');
  });
});
