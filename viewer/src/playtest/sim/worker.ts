// Runs one battle, as far as it is asked to. It has no clock. Each request gets one list of frames.
import { advance, frameOf, muster } from './battle.ts';
import type { Battle, Setup } from './state.ts';

export type Request = Setup | number | 'end';

let battle: Battle;

addEventListener('message', ({ data }: MessageEvent<Request>) => {
  postMessage(typeof data === 'object' ? [frameOf((battle = muster(data)))] : advance(battle, data));
});
