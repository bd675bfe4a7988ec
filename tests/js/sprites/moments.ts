// What each frame of a baked sprite is said to show.
import { assertStatus, shipshape } from '../program.ts';
import { readRelease, type Sidecar } from '../release.ts';
import { scratchFolder } from '../run-folder.ts';
import { times } from '../scenes/dice.ts';
import type { Moment } from './page.ts';
import { sequenceOf, type SpriteData } from './sprite.ts';

/** What the contract finds in a model, or in a folder that holds one. */
export function sidecarOf(source: string, out = scratchFolder('sidecar')): Sidecar {
  assertStatus(shipshape('build', source, '-o', out, '--tiers', '1024', '--textures', 'keep', '--no-cache'), 0);
  return readRelease(source, out)[0].sidecar;
}

/** Every frame of every state that has a clip, or the idle frames if none has. A pose's eight views come together. */
export function momentsOf(sprite: SpriteData, { clips }: Sidecar): (Moment & { frame: string })[] {
  const moments = Object.entries(clips).flatMap(([state, pool]) => {
    const { name, duration } = pool![0];
    const { ticks, loop } = sequenceOf(sprite, state);
    return ticks.flatMap((_, i) => {
      const start_s = ticks.slice(0, i).reduce((a, b) => a + b, 0) / 60;
      const pose = { clip: { name, time_s: !loop && i === ticks.length - 1 ? duration : start_s } };
      return times(8, (view) => ({ frame: sequenceOf(sprite, state, view).frames[i], view, pose }));
    });
  });
  return moments.length > 0 ? moments : sprite.idle.views.map((frame, view) => ({ frame, view, pose: {} }));
}
