import { DoubleSide, type Intersection, type Material, Matrix4, type Mesh, Raycaster, Vector3 } from 'three';

import type { Triple } from '../../../runtime/three/src/formats.ts';
import { button, checkbox, el, field } from '../dom.ts';
import { tidy } from '../quantities.ts';
import { dropdown, hint } from './inputs.ts';
import { isTable } from './settings.ts';
import { standIn, type Tool } from './tool.ts';

/** Halfway through the limb that was clicked, since a joint is not on the skin. */
function pointWithin({ object, point }: Intersection, eye: Vector3, size: number): Vector3 {
  const material = (object as Mesh).material as Material;
  const { side } = material;
  material.side = DoubleSide;
  const ray = new Raycaster(point, point.clone().sub(eye).normalize(), 0.01 * size, 0.2 * size);
  const exit = ray.intersectObject(object, false).at(0);
  material.side = side;
  return point.clone().lerp(exit?.point ?? point, 0.5);
}

/** Gives a statue a skeleton, and pins the joints that were guessed wrong. */
export function rigTool(): Tool {
  let chosen = 'LeftForeArm';
  /** Those that were refused. It can take several before a figure can be rigged at all. */
  const pending = new Map<string, Triple>();
  return ({ figure, model: { joints, placement }, settings, viewport, redraw }) => {
    if (!joints) return { controls: hint('It has a skeleton of its own.') };
    const rig = settings.value('rig');
    const own = settings.view?.own.rig;
    const marks = Object.keys(isTable(own) && isTable(own.marks) ? own.marks : {});
    const toModel = new Matrix4().fromArray(placement);
    const size = figure.bounds.min.distanceTo(figure.bounds.max);
    const name = chosen;
    const choose = (other: string) => {
      chosen = other;
      redraw();
    };
    const mark = async (point: Vector3) => {
      const sourceSize = size / toModel.getMaxScaleOnAxis();
      pending.set(
        name,
        tidy(point.clone().applyMatrix4(toModel.clone().invert()), Math.max(Math.ceil(4 - Math.log10(sourceSize)), 0)),
      );
      const all = () => [...pending].map(([joint, value]) => ({ path: ['rig', 'marks', joint], value }));
      const isSaved = await settings.save(`mark ${name}`, all);
      if (isSaved) pending.clear();
      else if (rig) pending.delete(name);
      redraw();
    };
    const setRig = (isOn: boolean) => {
      pending.clear();
      void settings.save(isOn ? 'rig it' : 'leave it unrigged', () => [
        isOn ? { path: ['rig'], value: true } : settings.without('rig'),
      ]);
    };
    const unmark = () =>
      settings.save(`unmark ${name}`, () => {
        const isLast = marks.length === 1 && Object.keys(own as object).length === 1;
        return [isLast ? { path: ['rig'], value: true } : { path: ['rig', 'marks', name] }];
      });
    const places = new Map(joints.flatMap(({ name: joint, at }) => (at ? [[joint, new Vector3(...at)] as const] : [])));
    for (const [joint, at] of pending) places.set(joint, new Vector3(...at).applyMatrix4(toModel));
    const options = joints.map(({ name: joint }) => [joint, marks.includes(joint) ? `${joint} (marked)` : joint]);
    const place = places.get(name);
    return {
      controls: [
        checkbox('Give it a skeleton', Boolean(rig), setRig, 'rig'),
        field('Joint', dropdown('Joint', options, name, choose)),
        el('p', {}, 'Choose a joint that is wrong, and click where it belongs or drag its handles. The others follow.'),
        hint(
          'Left is the figure’s own. Arm is at the shoulder, ForeArm at the elbow, Hand at the wrist, and Leg at the knee.',
        ),
        marks.includes(name) && el('div', {}, button('Remove its mark', unmark, { 'data-key': 'unmark' })),
        pending.size > 0 && hint(`Kept for the next try: ${[...pending.keys()].join(', ')}.`),
      ],
      pins: [...places]
        .filter(([joint]) => joint !== name)
        .map(([joint, at]) => ({ name: joint, at, press: () => choose(joint) })),
      pick: ([hit]) => void mark(pointWithin(hit, viewport.cameraRig.camera.position, size)),
      grab: place && { object: standIn(place), dropped: (_, after) => void mark(after.place) },
    };
  };
}
