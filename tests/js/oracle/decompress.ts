// Undoes EXT_meshopt_compression and changes nothing else, so that the validator can see the accessors' data.
import assert from 'node:assert/strict';

import { MeshoptDecoder } from 'meshoptimizer/decoder';

import { type Glb, padded, viewBytes } from './glb.ts';

const extension = 'EXT_meshopt_compression';

interface Compressed {
  byteOffset?: number;
  byteLength: number;
  byteStride: number;
  count: number;
  mode: 'ATTRIBUTES' | 'TRIANGLES' | 'INDICES';
  filter?: string;
}

/** Current decoders also read later codecs and filters, which the extension does not allow and older engines refuse. */
const firstByte = { ATTRIBUTES: 0xa0, TRIANGLES: 0xe1, INDICES: 0xd1 };
const filters = ['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL'];

await MeshoptDecoder.ready;

function decode(
  binary: Buffer,
  { byteOffset = 0, byteLength, byteStride, count, mode, filter = 'NONE' }: Compressed,
): Uint8Array {
  assert.equal(binary[byteOffset], firstByte[mode], `the version of the ${mode} codec`);
  assert.ok(filters.includes(filter), `${extension} has no filter ${filter}`);
  const decoded = new Uint8Array(count * byteStride);
  MeshoptDecoder.decodeGltfBuffer(
    decoded,
    count,
    byteStride,
    binary.subarray(byteOffset, byteOffset + byteLength),
    mode,
    filter,
  );
  return decoded;
}

export function decompress(glb: Glb): Glb {
  if (!glb.json.extensionsUsed?.includes(extension)) return glb;
  const json = structuredClone(glb.json);
  let end = 0;
  const pieces = (json.bufferViews ?? []).map((view, i) => {
    const compressed = view.extensions?.[extension] as Compressed | undefined;
    const bytes = compressed ? decode(glb.binary, compressed) : viewBytes(glb, i);
    assert.equal(bytes.length, view.byteLength, `the length of buffer view ${i}`);
    if (compressed && view.byteStride)
      assert.equal(compressed.byteStride, view.byteStride, `the stride of buffer view ${i}`);
    delete view.extensions;
    Object.assign(view, { buffer: 0, byteOffset: end });
    const piece = padded(bytes);
    end += piece.length;
    return piece;
  });
  json.buffers = [{ byteLength: end }];
  for (const list of ['extensionsUsed', 'extensionsRequired'] as const) {
    json[list] = json[list]?.filter((name) => name !== extension);
    if (!json[list]?.length) delete json[list];
  }
  return { json, binary: Buffer.concat(pieces) };
}
