// A model that OpenSCAD exports at once: an open box, a lid that it can draw raised, and a lamp.
import type { CadManifest } from './project.ts';

export const cartSource = `
hinge = [0, 1000, 520];
lamp_size = 150;
module body() difference() {
    translate([-500, -1000, 0]) cube([1000, 2000, 500]);
    translate([-400, -900, 100]) cube([800, 1800, 500]);
}
module lid(open = false)
    translate(hinge) rotate([open ? -70 : 0, 0, 0]) translate([-500, -2000, 0]) cube([1000, 2000, 40]);
module lamp() translate([200, -1100, 200]) cube(lamp_size);
body();
lid();
lamp();
`;

const lidJoint = {
  kind: 'hinge',
  pivot: 'hinge',
  axis: '-X',
  range: [0, 70],
  states: { open: { value: 70, call: 'lid(open = true)' } },
};

/** The cart's manifest, with these keys of the lid's joint replaced. */
export function cartWith(joint: object): CadManifest {
  return {
    units: 'mm',
    parts: [
      { name: 'body', call: 'body()' },
      { name: 'lid', call: 'lid()', parent: 'body', joint: { ...lidJoint, ...joint } },
      { name: 'lamp', call: 'lamp()', parent: 'body' },
    ],
  };
}

export const cart = cartWith({});
