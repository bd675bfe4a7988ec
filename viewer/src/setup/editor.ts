// What the settings can fix, done by pointing at the model.
import './setup.css';

import type { Intersection } from 'three';

import { button, type Child, el, fill, section } from '../dom.ts';
import { Crosshair } from '../edit/crosshair.ts';
import type { Bench, Editor } from '../edit/editor.ts';
import { Handles } from '../edit/handles.ts';
import type { Shortcut } from '../keys.ts';
import type { Problem } from '../server.ts';
import { clipsTool } from './clips.ts';
import { coloursTool } from './colours.ts';
import { Pins } from './pins.ts';
import { fixOf, type ToolName } from './remedies.ts';
import { rigTool } from './rig.ts';
import { socketsTool } from './sockets.ts';
import { stanceTool } from './stance.ts';
import type { Tool, ToolView } from './tool.ts';
import { weaponsTool } from './weapons.ts';

export class SetupEditor implements Editor {
  readonly name = 'Set up';
  readonly key = 'U';
  readonly element: HTMLElement;
  readonly shortcuts: Shortcut[];
  readonly #tools: Record<ToolName, Tool> = {
    Stance: stanceTool(),
    Colours: coloursTool,
    Clips: clipsTool,
    Sockets: socketsTool(),
    Weapons: weaponsTool(),
    Rig: rigTool(),
  };
  readonly #names = Object.keys(this.#tools) as ToolName[];
  readonly #buttons = this.#names.map((name) => button(name, () => this.#use(name)));
  readonly #controls = el('div');
  readonly #bench: Bench;
  readonly #handles: Handles;
  readonly #pins: Pins;
  readonly #aim: Crosshair;
  readonly #stopFollowing: () => void;
  #tool: ToolName = 'Stance';
  #view?: ToolView;

  constructor(bench: Bench) {
    this.#bench = bench;
    this.#handles = new Handles(bench.viewport);
    this.#pins = new Pins(bench.viewport);
    this.#aim = new Crosshair(bench.viewport, 'Click what is aimed at');
    this.shortcuts = [this.#handles.shortcut, ...this.#aim.shortcuts];
    const tools = el('div', { class: 'states', role: 'group', 'aria-label': 'Tools' }, this.#buttons);
    const top = section('Set up', tools, bench.settings.historyRow());
    this.element = el('div', { class: 'setup', hidden: true }, top, this.#controls);
    this.#stopFollowing = bench.settings.follow(() => this.restaged());
  }

  /** For a warning that a setting can put right. `open` turns to this editor. */
  fixButton(problem: Problem, open: () => void): Child {
    const fix = fixOf(problem);
    if (!fix) return undefined;
    return button(fix.caption, () => {
      if ('changes' in fix) return this.#bench.settings.save(fix.caption.toLowerCase(), () => fix.changes);
      this.#tool = fix.tool;
      open();
    });
  }

  pick(hits: Intersection[]): void {
    if (hits.length > 0) this.#view?.pick?.(hits);
  }

  restaged(): void {
    const { playback, settings, viewport } = this.#bench;
    // It is drawn again once the drag has been saved.
    if (this.#handles.isDragging && !this.element.hidden) return;
    const [figure, model] = [playback.figures[0], settings.view?.model];
    const redraw = () => this.restaged();
    const isReady = !this.element.hidden && figure && model;
    const view = (this.#view = isReady
      ? this.#tools[this.#tool]({ ...this.#bench, figure, model, redraw })
      : undefined);
    if (this.element.hidden) this.#aim.element.hidden = true;
    this.#buttons.forEach((control, i) => (control.ariaPressed = String(this.#names[i] === this.#tool)));
    const waiting = el('p', { class: 'muted' }, 'The tools need the source on show.');
    this.#keepingTyping(() => fill(this.#controls, section(this.#tool, view ? view.controls : waiting)));
    this.#pins.show(view?.pins ?? []);
    viewport.tools.getObjectByName('stand-in')?.removeFromParent();
    if (view?.grab) viewport.tools.add(Object.assign(view.grab.object, { name: 'stand-in' }));
    this.#handles.attach(view?.grab);
    viewport.invalidate();
  }

  drawn(): void {
    this.#pins.follow();
  }

  dispose(): void {
    this.#stopFollowing();
    this.#handles.dispose();
    for (const { element } of [this.#pins, this.#aim]) element.remove();
  }

  #use(tool: ToolName): void {
    this.#tool = tool;
    this.#bench.playback.hold('still');
  }

  /** A build may land while a number or a name is half typed, or a dropdown is open. */
  #keepingTyping(redraw: () => void): void {
    const focused = document.activeElement;
    const isTyped =
      focused instanceof HTMLInputElement && focused.type === 'text' && focused.value !== focused.defaultValue;
    const isOpen = focused instanceof HTMLSelectElement && CSS.supports('selector(:open)') && focused.matches(':open');
    if ((isTyped || isOpen) && this.#controls.contains(focused) && !this.element.hidden) return;
    redraw();
  }
}
