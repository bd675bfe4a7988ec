// The images in a file, decoded by sharp and by the Basis transcoder that three.js ships.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';

import sharp from 'sharp';

import { checkout } from '../tests/js/locations.ts';
import { isGlb, splitGlb, viewBytes } from '../tests/js/oracle/glb.ts';

export interface Texels {
  width: number;
  height: number;
  rgba: Uint8Array;
}

interface Transcoder {
  initializeBasis: () => void;
  KTX2File: new (bytes: Uint8Array) => {
    getWidth: () => number;
    getHeight: () => number;
    startTranscoding: () => number;
    transcodeImage: (into: Uint8Array, ...levelLayerFaceFormatAndFlags: number[]) => number;
    close: () => void;
    delete: () => void;
  };
}

type Start = (require: NodeJS.Require, folder: string) => Promise<Transcoder>;

const rgba32Format = 13;

/** The script is CommonJS in a package of modules, so Node.js will not load it by name. */
async function loadTranscoder(): Promise<Transcoder> {
  const folder = join(checkout, 'node_modules/three/examples/jsm/libs/basis');
  const filename = join(folder, 'basis_transcoder.js');
  const script = `${readFileSync(filename, 'utf8')}\nreturn BASIS();`;
  const start = compileFunction(script, ['require', '__dirname'], { filename }) as Start;
  const transcoder = await start(createRequire(filename), folder);
  transcoder.initializeBasis();
  return transcoder;
}

let transcoder: Promise<Transcoder> | undefined;

export const isKtx2 = (image: Buffer): boolean => image.toString('latin1', 1, 7) === 'KTX 20';

/** Of a KTX2, the largest level. */
export async function decode(image: Buffer): Promise<Texels> {
  if (!isKtx2(image)) {
    const plain = sharp(image, { ignoreIcc: true }).toColourspace('srgb').ensureAlpha();
    const { data, info } = await plain.raw().toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, rgba: data };
  }
  const file = new (await (transcoder ??= loadTranscoder())).KTX2File(new Uint8Array(image));
  const [width, height] = [file.getWidth(), file.getHeight()];
  const rgba = new Uint8Array(width * height * 4);
  const isDecoded = file.startTranscoding() && file.transcodeImage(rgba, 0, 0, 0, rgba32Format, 0, -1, -1);
  file.close();
  file.delete();
  if (!isDecoded) throw new Error('a KTX2 does not transcode');
  return { width, height, rgba };
}

/** `path` is a GLB, or an image itself. */
export function imagesIn(path: string): Buffer[] {
  const bytes = readFileSync(path);
  if (!isGlb(bytes)) return [bytes];
  const glb = splitGlb(bytes);
  return (glb.json.images ?? []).flatMap(({ bufferView }) =>
    bufferView === undefined ? [] : [viewBytes(glb, bufferView)],
  );
}
