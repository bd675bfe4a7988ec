// How the battle stands, over the picture of it.
import { el, fill } from '../dom.ts';
import type { Plan } from './plan.ts';
import type { Frame } from './sim/battle.ts';
import { lastStep, type Side, sideNames, sides, stepsPerSecond } from './sim/field.ts';
import { type Fighter, isAlive, type State } from './sim/state.ts';

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const standing = (fighters: Fighter[]) => `${fighters.filter(isAlive).length}/${fighters.length}`;

function tally({ definitions, setup }: Plan, state: State, side: Side): HTMLElement {
  const army = state.fighters.filter((fighter) => fighter.side === side);
  const { mana, dealt } = state.camps[side];
  const health = sum(army.map(({ hp }) => hp)) / sum(army.map(({ kind }) => setup.kinds[kind].hp));
  const companies = [...Map.groupBy(army, ({ kind }) => definitions[kind].id)];
  return el(
    'section',
    { class: `tally side-${side}`, 'aria-label': `${sideNames[side]} score` },
    el('header', {}, el('b', {}, sideNames[side]), standing(army), el('span', {}, `${mana} mana · ${dealt} dealt`)),
    el('progress', { value: health, 'aria-label': 'Health' }),
    el(
      'ul',
      {},
      companies.map(([id, fighters]) =>
        el(
          'li',
          { class: fighters.some(isAlive) ? '' : 'fallen' },
          el('span', { class: 'clipped' }, id),
          standing(fighters),
        ),
      ),
    ),
  );
}

function verdictOf({ outcome, step }: State): string {
  if (outcome === null) return '';
  if (outcome !== 'draw') return `${sideNames[outcome]} wins`;
  return step >= lastStep ? 'A draw: time is up' : 'A draw';
}

export class Scoreboard {
  readonly #tallies = el('div', { class: 'tallies' });
  readonly #verdict = el('div', { class: 'verdict', role: 'status', 'aria-label': 'Outcome' });
  readonly #time = el('span');
  readonly #hash = el('code', { 'aria-label': 'State hash', title: 'A hash of the whole state at this step' });
  readonly overlay = el('div', { class: 'scoreboard' }, this.#tallies, this.#verdict);
  readonly clock = el('div', { class: 'clock' }, this.#time, this.#hash);
  #shown?: Frame;

  show(plan: Plan, frame: Frame): void {
    if (frame === this.#shown) return;
    this.#shown = frame;
    const { state, hash } = frame;
    fill(
      this.#tallies,
      sides.map((side) => tally(plan, state, side)),
    );
    this.#time.textContent = `${(state.step / stepsPerSecond).toFixed(2)} s`;
    this.#hash.textContent = hash;
    this.#verdict.className = `verdict side-${state.outcome}`;
    // A screen reader would say it again at each change.
    if (this.#verdict.textContent !== verdictOf(state)) this.#verdict.textContent = verdictOf(state);
  }

  /** So that one battle's result is never taken for the next one's. */
  clear(): void {
    this.#shown = undefined;
    this.#verdict.textContent = this.#hash.textContent = '';
  }
}
