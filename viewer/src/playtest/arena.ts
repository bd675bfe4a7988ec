// One battle at a time: its picture, its score and its speed.
import { button, el, emptyState, fill } from '../dom.ts';
import type { Shortcut } from '../keys.ts';
import { errorBox } from '../problems.ts';
import { Stage } from '../stage.ts';
import type { Plan } from './plan.ts';
import { Playback } from './playback.ts';
import { Scoreboard } from './scoreboard.ts';
import { stepsPerSecond } from './sim/field.ts';
import { Battlefield } from './view/battlefield.ts';

const speeds = [0.25, 1, 2, 4, 8];

export class Arena {
  readonly element: HTMLElement;
  readonly shortcuts: Shortcut[];
  readonly #scoreboard = new Scoreboard();
  readonly #failure = el('div');
  readonly #warnings = el('div', { class: 'warnings' });
  readonly #notes = el('div', { class: 'notes' }, this.#failure, this.#warnings);
  readonly #pause = button('Pause', () => this.#setPace(this.#speed, !this.#isPaused), { title: 'Space' });
  readonly #speedButtons = speeds.map((speed, i) =>
    button(`${speed === 0.25 ? '¼' : speed}×`, () => this.#setPace(speed, false), { title: String(i + 1) }),
  );
  /** Both are undefined without WebGL. */
  readonly #stage?: Stage;
  readonly #field?: Battlefield;
  #battle?: { plan: Plan; playback: Playback };
  #speed = 1;
  #isPaused = false;
  /** Asked for by single steps, and not yet shown. */
  #owed_s = 0;

  /** `selection` is the definition in the form. */
  constructor(runButton: HTMLElement, selection: { get(): string; set(id: string): void }) {
    const host = el('div', { class: 'battlefield' }, this.#scoreboard.overlay, this.#notes, this.#scoreboard.clock);
    const skip = () => this.#battle?.playback.skip();
    this.element = el(
      'div',
      { class: 'arena' },
      el(
        'div',
        { class: 'toolbar' },
        runButton,
        el('div', { class: 'segmented', role: 'group', 'aria-label': 'Speed' }, this.#pause, this.#speedButtons),
        button('Skip to end', skip, { title: 'End' }),
      ),
      host,
    );
    try {
      this.#stage = new Stage(host, (seconds) => this.#draw(seconds));
    } catch {
      host.append(emptyState('This browser has no WebGL 2', 'Battles are fought and scored, but cannot be watched.'));
    }
    const warned = (messages: string[]) => fill(this.#warnings, ...messages.map((text) => el('p', {}, text)));
    this.#field = this.#stage && new Battlefield(this.#stage, { warned, selection });
    this.#setPace(1, matchMedia('(prefers-reduced-motion: reduce)').matches);
    this.shortcuts = [
      { keys: ['Space'], does: 'Pause or go on', run: () => this.#pause.click() },
      { keys: ['1', '2', '3', '4', '5'], does: 'Speed, from ¼× to 8×', run: (i) => this.#speedButtons[i].click() },
      { keys: ['.'], does: 'One step', run: () => this.#step() },
      { keys: ['End'], does: 'Skip to the end', run: skip },
      ...(this.#field?.shortcuts ?? []),
    ];
  }

  /** With `resumes`, even if it was paused. */
  fight(plan: Plan, resumes: boolean): void {
    this.#battle?.playback.dispose();
    this.#scoreboard.clear();
    fill(this.#failure);
    const jumped = () => {
      this.#scoreboard.show(plan, playback.moment!.now);
      this.#field?.jumpTo(plan, playback.moment!.now);
    };
    const failed = () =>
      fill(this.#failure, errorBox(new Error('The simulation could not run. Is the server still up?')));
    const playback = new Playback(plan.setup, jumped, failed);
    this.#battle = { plan, playback };
    if (!this.#stage) playback.skip();
    if (resumes) this.#setPace(this.#speed, false);
  }

  /** The battle goes on meanwhile. */
  reloadModels(): void {
    void this.#field?.load();
    if (this.#battle && this.#failure.hasChildNodes()) this.fight(this.#battle.plan, false);
  }

  dispose(): void {
    this.#battle?.playback.dispose();
    this.#field?.dispose();
    this.#stage?.dispose();
  }

  #step(): void {
    this.#owed_s += 1 / stepsPerSecond;
    this.#setPace(this.#speed, true);
  }

  #setPace(speed: number, isPaused: boolean): void {
    [this.#speed, this.#isPaused] = [speed, isPaused];
    this.#pause.ariaPressed = String(isPaused);
    this.#speedButtons.forEach((each, i) => (each.ariaPressed = String(!isPaused && speeds[i] === speed)));
    this.#stage?.invalidate();
  }

  #draw(real_s: number): boolean {
    const [field, battle] = [this.#field!, this.#battle];
    const battle_s = this.#owed_s + (this.#isPaused || field.isMustering ? 0 : real_s * this.#speed);
    this.#owed_s = 0;
    const begun = battle?.playback.advance(battle_s) ?? [];
    const moment = battle?.playback.moment;
    if (moment) this.#scoreboard.show(battle.plan, moment.now);
    const isSettling = field.draw(begun, moment, battle_s, real_s);
    return isSettling || (!this.#isPaused && moment !== undefined);
  }
}
