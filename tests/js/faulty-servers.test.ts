// `verify SRC URL` against servers that misbehave: the right verdict, or an error that names the cause.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { describe, it, type TestContext } from 'node:test';
import { gzipSync } from 'node:zlib';

import { buildFleet, failuresOf, rulesOf, verify, verifyReport } from './fleet.ts';
import { joinGlb, splitGlb } from './oracle/glb.ts';
import { assertStatus } from './program.ts';
import { startMock } from './servers/mock.ts';

const { sources, out, assets } = await buildFleet({ cart: 'cart', dray: 'dray', wain: 'wain' });

interface Asked {
  path: string;
  file: Buffer;
  /** The range that was asked for; absent when the whole file was. */
  part?: Buffer;
  /** For this path, this one included. */
  tries: number;
}

type Answer = (response: ServerResponse, asked: Asked) => unknown;

const rangeHeader = (part: Buffer, total: number | '*') => ({ 'content-range': `bytes 0-${part.length - 1}/${total}` });

const soundly: Answer = (response, { file, part }) =>
  part ? response.writeHead(206, rangeHeader(part, file.length)).end(part) : response.end(file);

/** Serves the manifest soundly, and each model, after `change`, by `answer`. */
async function serve(test: TestContext, answer: Answer, change = (file: Buffer) => file) {
  const tries = new Map<string, number>();
  const url = await startMock(test, (request, response) => {
    const path = new URL(request.url!, 'http://127.0.0.1').pathname;
    response.setHeader('access-control-allow-origin', '*');
    if (!path.endsWith('.glb')) return response.end(readFileSync(join(out, path)));
    const file = change(readFileSync(join(out, path)));
    const last = request.headers.range?.split('-')[1];
    tries.set(path, (tries.get(path) ?? 0) + 1);
    return answer(response, {
      path,
      file,
      part: last ? file.subarray(0, Number(last) + 1) : undefined,
      tries: tries.get(path)!,
    });
  });
  return { url, tries };
}

const gzip = { 'content-encoding': 'gzip' };

/** Answers whole files soundly, and ranges by `answer`. */
const forRanges =
  (answer: (response: ServerResponse, part: Buffer, file: Buffer) => unknown): Answer =>
  (response, { file, part }) =>
    part ? answer(response, part, file) : response.end(file);

const quirks: Record<string, Answer> = {
  'ignores Range': (response, { file }) => response.end(file),
  'ignores Range and omits the length': (response, { file }) => response.writeHead(200).end(file),
  'compresses the range': forRanges((response, part, file) =>
    response.writeHead(206, { ...rangeHeader(part, file.length), ...gzip }).end(gzipSync(part)),
  ),
  'takes the range from a compressed file': (response, { file, part }) => {
    const packed = gzipSync(file);
    const start = packed.subarray(0, part?.length);
    response.writeHead(part ? 206 : 200, { ...gzip, ...(part && rangeHeader(start, packed.length)) }).end(start);
  },
  "omits the file's length from the range": forRanges((response, part) =>
    response.writeHead(206, rangeHeader(part, '*')).end(part),
  ),
  'omits Content-Range': forRanges((response, part) => response.writeHead(206).end(part)),
  'sends another range': forRanges((response, _, file) =>
    response.writeHead(206, { 'content-range': `bytes 100-199/${file.length}` }).end(file.subarray(100, 200)),
  ),
  'sends less than was asked': forRanges((response, part, file) =>
    response.writeHead(206, rangeHeader(part.subarray(0, 64), file.length)).end(part.subarray(0, 64)),
  ),
  'sends the range as if it were the file': forRanges((response, part) => response.end(part)),
  'refuses ranges': forRanges((response) => response.writeHead(416).end()),
};

function withoutRotor(file: Buffer): Buffer {
  return Buffer.from(file.toString('latin1').replaceAll('rotor_top', 'ROTOR_OFF'), 'latin1');
}

describe('a server', { concurrency: true }, () => {
  for (const [quirk, answer] of Object.entries(quirks)) {
    it(`that ${quirk} changes no verdict`, async (test) => {
      const sound = await verifyReport(0, sources, (await serve(test, answer)).url);
      assert.deepEqual(rulesOf(sound.warnings), ['no-ranges']);
      const broken = await verifyReport(1, sources, (await serve(test, answer, withoutRotor)).url);
      assert.ok(failuresOf(broken).some(({ message }) => message.includes('rotor_top')));
      const cut = await verifyReport(1, sources, (await serve(test, answer, (file) => file.subarray(0, -4))).url);
      assert.ok(failuresOf(cut).some(({ message }) => message.includes('truncated')));
    });
  }

  it('is asked for several assets at once', async (test) => {
    const { promise: allWaiting, resolve } = Promise.withResolvers<void>();
    let waiting = 0;
    const { url } = await serve(test, async (response, asked) => {
      if (++waiting === assets.length) resolve();
      await allWaiting;
      soundly(response, asked);
    });
    await verifyReport(0, sources, url);
  });

  it('is asked a second time for a JSON chunk longer than the first range', async (test) => {
    const { url, tries } = await serve(test, soundly, (file) => {
      const glb = splitGlb(file);
      glb.json.asset.generator = 'long'.repeat(20_000);
      return joinGlb(glb);
    });
    const [{ source, lods }] = assets;
    assert.deepEqual((await verifyReport(0, source.model, `${url}/${lods[0].path}`)).warnings, []);
    assert.deepEqual([...tries.values()], [2]);
  });

  it('that redirects to another keeps the range', async (test) => {
    const edge = await serve(test, (response, asked) => (asked.part ? soundly(response, asked) : response.destroy()));
    const { url } = await serve(test, (response, { path }) =>
      response.writeHead(307, { location: edge.url + path }).end(),
    );
    await verifyReport(0, sources, url);
  });

  const passingFaults: Record<string, Answer> = {
    'answers 429': (response) => response.writeHead(429, { 'retry-after': '0' }).end(),
    'answers 503': (response) => response.writeHead(503).end('<html>busy</html>'),
    'drops the connection halfway': (response, { file }) =>
      response.writeHead(200, { 'content-length': file.length }).write(file.subarray(0, 100), () => response.destroy()),
  };
  for (const [fault, answer] of Object.entries(passingFaults)) {
    it(`that ${fault} twice is tried again`, async (test) => {
      const { url } = await serve(test, (response, asked) => (asked.tries > 2 ? soundly : answer)(response, asked));
      assert.deepEqual((await verifyReport(0, sources, url)).warnings, []);
    });

    it(`that always ${fault} is given up after five tries`, async (test) => {
      const { url, tries } = await serve(test, answer);
      assert.deepEqual(rulesOf((await verifyReport(2, sources, url)).errors), ['unreachable']);
      assert.equal(Math.max(...tries.values()), 5);
    });
  }

  const lastingFaults: [string, Answer, RegExp][] = [
    ['redirects in a circle', (response, { path }) => response.writeHead(302, { location: path }).end(), /redirects/],
    ['answers with an HTML page', (response) => response.end('<!DOCTYPE html><h1>Sign in</h1>'), /HTML/],
    ['answers with no content', (response) => response.writeHead(204).end(), /204/],
    ['forbids the models', (response) => response.writeHead(403).end(), /403/],
  ];
  for (const [fault, answer, cause] of lastingFaults) {
    it(`that ${fault} never passes, and the cause is named`, async (test) => {
      const outcome = await verify(sources, (await serve(test, answer)).url);
      assertStatus(outcome, fault.includes('HTML') ? 1 : 2);
      assert.match(outcome.stdout + outcome.stderr, cause);
    });
  }
});
