// The controls for states, clips and joints.
import type { ClipEntry, PartEntry } from '../../../runtime/three/src/formats.ts';
import type { Sidecar, State } from '../../../runtime/three/src/index.ts';
import { button, type Child, el, fill, type Props, section } from '../dom.ts';
import type { Shortcut } from '../keys.ts';
import { rounded } from '../quantities.ts';
import type { Act, SyncedPlayback } from './synced-playback.ts';

export const states: State[] = [
  'idle',
  'walk',
  'attack',
  'death',
  'gather',
  'hop',
  'special_1',
  'special_2',
  'special_3',
  'run',
];

const isSame = (a: Act, b: Act) => JSON.stringify(a) === JSON.stringify(b);

/** In the kit's order, with the state that each is for. */
function clipsOf({ clips, otherClips = [] }: Sidecar): (ClipEntry & { state: string; act: Act })[] {
  const all = [...Object.entries(clips), ['', otherClips] as const].flatMap(([state, pool]) =>
    pool.map((clip) => ({ ...clip, state })),
  );
  return all.map((clip, i) => ({
    ...clip,
    act: { clip: clip.name, nth: all.slice(0, i).filter(({ name }) => name === clip.name).length },
  }));
}

export class MotionPanel {
  readonly element = el('div');
  readonly shortcuts: Shortcut[] = [
    {
      keys: states.map((_, i) => String(i + 1)),
      does: 'Play a state',
      run: (i) => this.#perform({ state: states[i] }),
    },
    { keys: [',', '.'], does: 'Previous or next clip', run: (i) => this.#stepClip(i === 0 ? -1 : 1) },
    { keys: ['0'], does: 'Rest pose', run: () => this.#perform({ clip: null, nth: 0 }) },
  ];
  readonly #playback: SyncedPlayback;
  readonly #redraw: () => void;
  readonly #performed: () => void;
  #sidecar?: Sidecar;
  #acts: [Act, HTMLButtonElement][] = [];
  #followers: (() => void)[] = [];

  constructor(playback: SyncedPlayback, redraw: () => void, performed: () => void) {
    this.#playback = playback;
    this.#redraw = redraw;
    this.#performed = performed;
  }

  update(): void {
    const { lead, act } = this.#playback;
    if (lead?.sidecar !== this.#sidecar) {
      this.#sidecar = lead?.sidecar;
      [this.#acts, this.#followers] = [[], []];
      const parts = [...(lead?.parts.values() ?? [])];
      fill(this.element, lead && [this.#states(lead.sidecar), this.#clips(lead.sidecar), this.#joints(parts)]);
    }
    for (const [own, control] of this.#acts) control.ariaPressed = String(isSame(own, act));
  }

  /** The sliders go with the parts that move by themselves. */
  follow(): void {
    for (const follow of this.#followers) follow();
  }

  #perform(act: Act): void {
    this.#performed();
    this.#playback.perform(act);
  }

  #stepClip(step: number): void {
    const acts = this.#sidecar ? clipsOf(this.#sidecar).map(({ act }) => act) : [];
    const now = acts.findIndex((act) => isSame(act, this.#playback.act));
    const next = acts.at(now < 0 ? Math.min(step, 0) : (now + step) % acts.length);
    if (next) this.#perform(next);
  }

  #actButton(act: Act, label: Child, props: Props<HTMLButtonElement> = {}): HTMLButtonElement {
    const control = button(label, () => this.#perform(act), { 'data-key': JSON.stringify(act), ...props });
    this.#acts.push([act, control]);
    return control;
  }

  #states({ clips }: Sidecar): HTMLElement {
    const buttons = states.map((state, i) =>
      this.#actButton({ state }, state.replace('_', ' '), {
        class: clips[state] ? undefined : 'muted',
        title: `${clips[state]?.map(({ name }) => name).join(', ') ?? 'No clip: the kit improvises, or idles'} (${i + 1})`,
      }),
    );
    return section('States', el('div', { class: 'states' }, buttons));
  }

  #clips(sidecar: Sidecar): HTMLElement | false {
    const rows = clipsOf(sidecar).map(({ act, name, state, duration }) =>
      this.#actButton(
        act,
        [
          el('span', { class: 'clipped spacer' }, name || 'Unnamed'),
          el('span', { class: 'muted' }, `${state || 'no state'} · ${duration.toFixed(1)} s`),
        ],
        { title: name },
      ),
    );
    const rest = this.#actButton({ clip: null, nth: 0 }, 'Rest pose');
    return rows.length > 0 && section('Clips', el('div', { class: 'list' }, rows, rest));
  }

  #joints(parts: PartEntry[]): HTMLElement | false {
    const release = button('Let go of all', () => this.#playback.releaseJoints(), { 'data-key': 'release' });
    this.#followers.push(() => (release.hidden = this.#playback.joints.size === 0));
    return parts.length > 0 && section('Joints', ...parts.map((part) => this.#joint(part)), release);
  }

  #joint({ name, kind, range, radius, states: stops = {} }: PartEntry): HTMLElement {
    const isSlide = kind === 'slide';
    const [min, max] = range ?? (isSlide ? [-radius, radius] : [-180, 180]);
    const set = (value: number) => {
      this.#playback.setJoint(name, value);
      this.#redraw();
    };
    const slider = el('input', {
      type: 'range',
      min: String(min),
      max: String(max),
      step: 'any',
      'aria-label': name,
      'data-key': `joint ${name}`,
      oninput: () => set(slider.valueAsNumber),
    });
    const reading = el('span', { class: 'reading' });
    this.#followers.push(() => {
      const value = this.#playback.lead?.unit.getJoint(name) ?? 0;
      const text = isSlide ? `${rounded(value, 3)} m` : `${rounded(value, 0)}°`;
      if (text !== reading.textContent) reading.textContent = text;
      if (slider.valueAsNumber !== value) slider.valueAsNumber = value;
    });
    const buttons = Object.entries(stops).map(([stop, value]) => button(stop, () => set(value)));
    return el(
      'div',
      { class: 'joint', role: 'group', 'aria-label': name },
      el('span', { class: 'clipped', title: name }, name, ' ', el('span', { class: 'muted' }, kind)),
      reading,
      slider,
      buttons.length > 0 && el('div', { class: 'row' }, buttons),
    );
  }
}
