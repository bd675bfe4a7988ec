// One mode's card: its two panes, its timeline and its facts.
import { type Camera, Vector3 } from 'three';

import type { SpriteMode } from '../../../runtime/three/src/index.ts';
import { el } from '../dom.ts';
import { countText } from '../quantities.ts';
import { CardScene } from './scene.ts';
import { remarksOn, type Script } from './script.ts';
import type { Studio } from './studio.ts';
import type { Subject } from './subject.ts';

const damageTicks = 36;

const percent = (share: number) => `${100 * share}%`;

function pane(label: string, mode: string, damage: string) {
  const canvas = el('canvas', { role: 'img', 'aria-label': `${mode} in ${label}` });
  const number = el('b', { class: 'damage', hidden: true }, damage);
  return { canvas, number, element: el('div', { class: 'pane' }, canvas, el('span', {}, label), number) };
}

function factsOf(row: SpriteMode, { ticks, loops }: Script): string {
  const own = Object.entries(row).map(
    ([key, value]) => `${key} ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return [...(ticks > 0 ? [`${countText(ticks, 'tick')}${loops ? ', looping' : ''}`] : []), ...own].join(' · ');
}

export class Card {
  readonly element: HTMLElement;
  readonly scene: CardScene;
  /** Only such a one is drawn. */
  isInView = false;
  readonly #subject: Subject;
  readonly #panes: ReturnType<typeof pane>[];
  readonly #playhead = el('i', { class: 'playhead' });

  /** `seek` is asked to stop at a tick. */
  constructor(subject: Subject, mode: string, row: SpriteMode, inWater: boolean, seek: (tick: number) => void) {
    this.#subject = subject;
    this.scene = new CardScene(subject, mode, row, inWater);
    const { script } = this.scene;
    this.#panes = ['2D', '3D'].map((label) =>
      pane(label, mode, typeof row.damage === 'number' ? `−${row.damage}` : 'Hit'),
    );
    const played = el('i', { class: 'played' });
    played.style.width = percent(script.ticks / script.length);
    const marks = script.events.map(({ tick }) => {
      const mark = el('i', { class: 'mark' });
      mark.style.left = percent(tick / script.length);
      return mark;
    });
    const events = script.events.map(({ name, tick }) =>
      el('button', { class: 'badge warn', title: 'Stop at this tick', onclick: () => seek(tick) }, `${name} ${tick}`),
    );
    const facts = factsOf(row, script);
    this.element = el(
      'article',
      { class: 'mode-card', 'aria-label': mode },
      el('header', {}, el('h2', { class: 'clipped' }, mode), events),
      el(
        'div',
        { class: 'panes' },
        this.#panes.map(({ element }) => element),
      ),
      el('div', { class: 'timeline' }, played, marks, this.#playhead),
      el('p', { class: 'muted' }, facts),
      remarksOn(mode, row, script).map((remark) => el('p', { class: 'caveat' }, remark)),
    );
  }

  draw(studio: Studio, tick: number, step: number): void {
    const { scene } = this;
    const since = scene.show(tick);
    const [flat, deep] = this.#panes;
    this.#showDamage(flat.number, studio.draw2d(flat.canvas, this.#subject, scene, step), since);
    this.#showDamage(
      deep.number,
      studio.draw3d(deep.canvas, this.#subject, scene, step),
      studio.has3d ? since : undefined,
    );
    this.#playhead.style.left = percent(Math.min(tick / scene.script.length, 1));
  }

  /** It rises from over the target's head. */
  #showDamage(number: HTMLElement, camera: Camera, since = Infinity): void {
    number.hidden = since >= damageTicks;
    if (number.hidden) return;
    const { top, size } = this.#subject;
    const overhead = new Vector3()
      .setFromMatrixColumn(camera.matrixWorld, 1)
      .multiplyScalar(top + (0.2 * size * since) / damageTicks);
    const { x, y } = overhead.add(this.scene.target!.position).project(camera);
    number.style.left = percent((1 + x) / 2);
    number.style.top = percent(Math.max((1 - y) / 2, 0.12));
    number.style.opacity = String(Math.min(3 * (1 - since / damageTicks), 1));
  }
}
