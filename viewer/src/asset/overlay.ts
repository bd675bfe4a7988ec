// Axes, fitted hubs and sockets, drawn over a pane as SVG, which keeps lines and names sharp.
import { type Camera, Vector3 } from 'three';

import type { Inspection } from '../server.ts';
import type { Figure } from './figure.ts';

export interface Marks {
  axes: boolean;
  sockets: boolean;
  fits: Inspection['fits'];
}

interface Label {
  kind: string;
  name: string;
  x: number;
  y: number;
}

const [line_px, letter_px] = [14, 6.8];

function svg(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Each name is beside its point, or below any that is there already. */
function spread(labels: Label[], width: number): SVGElement[] {
  const taken: { left: number; right: number; y: number }[] = [];
  return labels
    .toSorted((a, b) => a.y - b.y)
    .map(({ kind, name, x, y }) => {
      const length = name.length * letter_px;
      const left = x + 9 + length > width ? Math.max(x - 9 - length, 2) : x + 9;
      const box = { left, right: left + length, y };
      for (const other of taken.toSorted((a, b) => a.y - b.y)) {
        if (other.left < box.right && box.left < other.right && Math.abs(other.y - box.y) < line_px)
          box.y = other.y + line_px;
      }
      taken.push(box);
      const dot = svg('circle', { cx: x, cy: y, r: 3.5 });
      return svg('g', { class: kind, 'data-name': name }, dot, svg('text', { x: left, y: box.y + 4 }, name));
    });
}

export class Overlay {
  readonly element = svg('svg', { class: 'overlay', 'aria-hidden': 'true' });

  draw(figure: Figure | undefined, marks: Marks | undefined, camera: Camera, width: number, height: number): void {
    if (!figure || !marks) return this.element.replaceChildren();
    const shapes: SVGElement[] = [];
    const labels: Label[] = [];
    const project = (point: Vector3) => {
      const { x, y, z } = point.clone().project(camera);
      return Math.abs(z) <= 1 ? [{ x: ((1 + x) * width) / 2, y: ((1 - y) * height) / 2 }] : [];
    };
    const line = (kind: string, name: string, points: Vector3[]) => {
      const seen = points.flatMap(project).map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`);
      if (seen.length === points.length)
        shapes.push(svg('polyline', { class: kind, 'data-name': name, points: seen.join(' ') }));
    };
    const label = (kind: string, name: string, point: Vector3) =>
      labels.push(...project(point).map((place) => ({ kind, name, ...place })));
    const through = (point: Vector3, way: Vector3, reach: number) =>
      [-reach, reach].map((along) => point.clone().addScaledVector(way, along));

    const size = figure.bounds.getSize(new Vector3()).length();
    for (const { name, axis, radius, rest } of marks.axes ? figure.parts.values() : []) {
      const toWorld = figure.unit.part(name)?.matrixWorld;
      if (!toWorld) continue;
      const pivot = new Vector3().setFromMatrixPosition(toWorld);
      const reach = Math.max(0.35 * radius, 0.05 * size);
      line('axis', name, through(pivot, new Vector3(...axis).transformDirection(toWorld), reach));
      label('pivot', name, pivot);
      const fit = marks.fits.find((each) => each.name === name);
      if (!fit) continue;
      // The fit turns with the part, so one that is off its hub is seen to circle the axis.
      const motion = rest.clone().invert().premultiply(toWorld);
      const [hub, shaft] = [new Vector3(...fit.hub), new Vector3(...fit.shaft).normalize()];
      const spoke = new Vector3(...(Math.abs(shaft.x) < 0.7 ? [1, 0, 0] : [0, 1, 0])).cross(shaft);
      spoke.setLength(fit.radius);
      const rim = Array.from({ length: 49 }, (_, i) => spoke.clone().applyAxisAngle(shaft, (i * Math.PI) / 24));
      const moved = (points: Vector3[]) => points.map((point) => point.applyMatrix4(motion));
      line('rim', name, moved(rim.map((point) => point.add(hub))));
      line('shaft', name, moved(through(hub, shaft, 1.4 * reach)));
      for (const { x, y } of project(hub.applyMatrix4(motion)))
        shapes.push(svg('circle', { class: 'hub', 'data-name': name, cx: x, cy: y, r: 7 }));
    }
    const { sockets, markers } = figure.sidecar;
    for (const [name, { node }] of marks.sockets ? Object.entries({ ...markers, ...sockets }) : [])
      label(node === undefined ? 'socket guessed' : 'socket', name, figure.unit.socketPosition(name));
    this.element.replaceChildren(...shapes, ...spread(labels, width));
  }
}
