import { join } from 'node:path';

import type { Document } from '@gltf-transform/core';

import { gyrocopter } from './gyrocopter.ts';
import { knight } from './knight.ts';
import { knightClips } from './knight-clips.ts';
import { type Drawing, skirmisher } from './skirmisher.ts';

export const modelsFolder = join(import.meta.dirname, '../models');

/** What makes each file, by its path in `modelsFolder`. */
export const catalogue: Record<string, () => Document | Promise<Document>> = {
  'gyrocopter.glb': gyrocopter,
  'knight/character.glb': knight,
  'knight/animations.glb': knightClips,
};

/** What makes each drawn sprite, by its path in `modelsFolder`. */
export const drawings: Record<string, () => Promise<Drawing>> = {
  'skirmisher.sprite.json': skirmisher,
};
