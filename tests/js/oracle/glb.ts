// The GLB container, for looking at a file exactly as it was written: a glTF library would fix it on the way in.
import type { GLTF } from '@gltf-transform/core';

export interface Glb {
  json: GLTF.IGLTF;
  binary: Buffer;
}

export const isGlb = (bytes: Buffer) => bytes.toString('latin1', 0, 4) === 'glTF';

export function splitGlb(bytes: Buffer): Glb {
  const jsonEnd = 20 + bytes.readUInt32LE(12);
  return { json: JSON.parse(bytes.toString('utf8', 20, jsonEnd)) as GLTF.IGLTF, binary: bytes.subarray(jsonEnd + 8) };
}

export const padded = (bytes: Uint8Array, filler = 0) =>
  Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);

function chunk(type: string, body: Buffer): Buffer {
  const header = Buffer.from(`    ${type}`, 'latin1');
  header.writeUInt32LE(body.length);
  return Buffer.concat([header, body]);
}

export function joinGlb({ json, binary }: Glb): Buffer {
  const chunks = [chunk('JSON', padded(Buffer.from(JSON.stringify(json)), 0x20))];
  if (binary.length > 0) chunks.push(chunk('BIN\0', padded(binary)));
  const bytes = Buffer.concat([Buffer.from('glTF\x02\0\0\0\0\0\0\0', 'latin1'), ...chunks]);
  bytes.writeUInt32LE(bytes.length, 8);
  return bytes;
}

export function viewBytes({ json, binary }: Glb, index: number): Buffer {
  const { byteOffset = 0, byteLength } = json.bufferViews![index];
  return binary.subarray(byteOffset, byteOffset + byteLength);
}
