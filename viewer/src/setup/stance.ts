import { Vector3 } from 'three';

import { button, checkbox, el } from '../dom.ts';
import { refusal } from '../problems.ts';
import { rounded } from '../quantities.ts';
import { hint, textField } from './inputs.ts';
import { type Pin, standIn, type Tool } from './tool.ts';

/** Which way is up and which is the front, the ground, and the height. */
export function stanceTool(): Tool {
  let asking: 'up' | 'faces' | undefined;
  return ({ figure: { sidecar }, model, settings, redraw }) => {
    const [min, max] = [new Vector3(...sidecar.bounds.min), new Vector3(...sidecar.bounds.max)];
    const [middle, size] = [min.clone().lerp(max, 0.5), max.clone().sub(min)];
    const ask = (key: typeof asking) => {
      asking = key;
      redraw();
    };
    const pins = model.sides.flatMap((side): Pin[] => {
      const [key, value] = [asking, asking && side[asking]];
      if (!key || !value) return [];
      const way = new Vector3(...side.direction);
      const noun = key === 'up' ? 'top' : 'front';
      const press = () => {
        ask(undefined);
        // A turn would take that side away from where it is being put.
        const turn = settings.value('turn') ? [{ path: ['turn'], value: 0 }] : [];
        void settings.save(`${value} is its ${noun}`, () => [{ path: [key], value }, ...turn]);
      };
      const at = way
        .clone()
        .multiply(size)
        .multiplyScalar(0.5)
        .addScaledVector(way, 0.06 * size.length());
      return [{ name: `${value} is its ${noun}`, caption: value, at: at.add(middle), press }];
    });
    const setHeight = (height_m: number | undefined) =>
      settings.save(height_m === undefined ? 'its own height' : `height ${height_m} m`, () => {
        if (height_m !== undefined && !(height_m > 0))
          throw refusal('A height is a number of metres, above 0.', 'type one such as 1.8, or clear the field');
        return [{ path: ['height'], value: height_m }];
      });
    const setGround = (isOn: boolean) =>
      settings.save(isOn ? 'stand it on the ground' : 'leave it where it is', () => [
        isOn ? { path: ['ground'], value: true } : settings.without('ground'),
      ]);
    const asker = (key: 'up' | 'faces', caption: string) =>
      button(caption, () => ask(asking === key ? undefined : key), { 'aria-pressed': asking === key, 'data-key': key });
    const height = settings.value('height') as number | undefined;
    const nearestPin = (point: Vector3) => {
      const along = ({ at }: Pin) =>
        at
          .clone()
          .sub(middle)
          .normalize()
          .dot(point.clone().sub(middle).divide(size.clone().addScalar(1e-9)));
      return pins.toSorted((a, b) => along(b) - along(a)).at(0);
    };
    return {
      controls: [
        el('div', { class: 'row' }, asker('up', 'Point at its top'), asker('faces', 'Point at its front')),
        hint(
          asking
            ? `Click its ${asking === 'up' ? 'top' : 'front'}, or the button on that side.`
            : 'A unit stands along +Y, and faces +Z: to your left as the page opens.',
        ),
        checkbox('On the ground, at the origin', settings.value('ground') === true, setGround, 'ground'),
        textField(
          'Height in metres, or drag the arrow',
          String(height ?? ''),
          (text) => setHeight(text === '' ? undefined : Number(text.replace(',', '.'))),
          String(rounded(size.y, 3)),
        ),
      ],
      pins,
      pick: ([{ point }]) => nearestPin(point)?.press(),
      grab: asking
        ? undefined
        : {
            object: standIn(middle.clone().setY(max.y)),
            onlyUpright: true,
            dropped: (_, { place }) => void setHeight(Number((place.y - min.y).toPrecision(3))),
          },
    };
  };
}
