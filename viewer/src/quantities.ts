// Numbers as people read them.
import type { Vector3 } from 'three';

import type { Triple } from '../../runtime/three/src/formats.ts';

export function bytesText(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_500 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** What a player fetches to see one LOD. */
export const downloadText = (bytes: number, clipBytes?: number) =>
  bytesText(bytes) + (clipBytes ? ` + ${bytesText(clipBytes)} of clips` : '');

export const countText = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const rounded = (value: number, decimals: number) => Number(value.toFixed(decimals)) + 0;

export const tidy = (vector: Vector3, decimals: number) =>
  vector.toArray().map((value) => rounded(value, decimals)) as Triple;
