import { type Intersection, Object3D, type Vector3 } from 'three';

import type { Figure } from '../asset/figure.ts';
import type { Child } from '../dom.ts';
import type { Bench } from '../edit/editor.ts';
import type { Grab } from '../edit/handles.ts';
import type { SettingsView } from '../server.ts';

/** A button at a point of the model. */
export interface Pin {
  name: string;
  at: Vector3;
  /** Without one it is a dot, and its name is a tooltip. */
  caption?: string;
  isChosen?: boolean;
  press(): void;
}

/** What a tool has to work with. The figure is at rest. */
export interface Workpiece extends Bench {
  figure: Figure;
  model: NonNullable<SettingsView['model']>;
  /** For when the tool's own state has changed. */
  redraw: () => void;
}

export interface ToolView {
  controls: Child;
  pins?: Pin[];
  grab?: Grab;
  /** A click on the model, with all that its ray meets. */
  pick?(hits: Intersection[]): void;
}

/** One kind of setting. It is called again whenever the settings or the model have changed. */
export type Tool = (work: Workpiece) => ToolView;

/** Something for the handles to hold, where there is only a point. */
export function standIn(at: Vector3): Object3D {
  const object = new Object3D();
  object.position.copy(at);
  return object;
}

/** Enough for a ten-thousandth of the model. */
export const decimalsFor = ({ bounds }: Figure) =>
  Math.min(Math.max(Math.ceil(4 - Math.log10(bounds.min.distanceTo(bounds.max) || 1)), 1), 9);
