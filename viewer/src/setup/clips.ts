import { states } from '../asset/motion.ts';
import { button, el } from '../dom.ts';
import { dropdown, hint } from './inputs.ts';
import type { Tool } from './tool.ts';

/** The state that each clip plays in. */
export const clipsTool: Tool = ({ model: { clips }, playback, settings }) => {
  const options = [['', 'no state'], ...states.map((state) => [state])];
  const rows = clips.map(({ key, name, state }, i) => {
    const play = () => {
      playback.hold(undefined);
      playback.perform({ clip: name, nth: clips.slice(0, i).filter((other) => other.name === name).length });
    };
    const set = (value: string) =>
      settings.save(`${key} is ${value || 'in no state'}`, () => [{ path: ['clips', key], value: value || false }]);
    const player = button(key, play, { class: 'quiet clipped', title: `Play ${key}`, 'data-key': `play ${i}` });
    return el('div', { class: 'pair' }, player, dropdown(`State of ${key}`, options, state, set));
  });
  return { controls: rows.length > 0 ? [hint('Click a clip to see it.'), rows] : hint('It has no clips.') };
};
