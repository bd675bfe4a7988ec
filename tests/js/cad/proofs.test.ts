import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { boundsOf } from '../oracle/surface.ts';
import { cart, cartSource, cartWith } from './cart.ts';
import { assertNear } from './vehicle.ts';
import { type CadManifest, type CadPart, CadProject } from './project.ts';

const failureOf = (manifest: CadManifest, source = cartSource) => new CadProject(source, manifest).refusal(1);

/** Every list of three numbers in a message. */
function pointsIn(message: string): number[][] {
  return [...message.matchAll(/\[(-?[\d.e+-]+), (-?[\d.e+-]+), (-?[\d.e+-]+)\]/g)].map((found) =>
    found.slice(1).map(Number),
  );
}

describe('the proof of a drawn state', () => {
  it('passes a joint that takes the lid where the CAD draws it', async () => {
    const vehicle = await new CadProject(cartSource, cart).imported();
    const { max } = boundsOf(vehicle.pose({ lid: vehicle.joint('lid').states!.open }).surface('lid'));
    const angle = (70 * Math.PI) / 180;
    assertNear([max.y], [0.52 + 2 * Math.sin(angle) + 0.04 * Math.cos(angle)], 1e-5);
  });

  for (const [title, pivot] of Object.entries({ 'far off': [0, 0, 0], '3 mm off': [0, 1000, 523] })) {
    it(`fails a pivot that is ${title}, and suggests one that passes`, async () => {
      const message = failureOf(cartWith({ pivot }));
      assert.match(message, /lid.*open|open.*lid/);
      assert.match(message, /pivot/);
      const suggested = pointsIn(message).at(-1);
      assert.ok(suggested, message);
      assertNear(suggested.slice(1), [1000, 520], 0.1);
      await new CadProject(cartSource, cartWith({ pivot: suggested })).imported();
    });
  }

  it("suggests a pivot in the part's own coordinates, through a mirror", async () => {
    const place = 'translate([0, 3000, 100]) rotate(30) mirror([1, 0, 0])';
    const placed = (pivot: number[]) => ({
      units: 'mm',
      whole: `${place} lid()`,
      parts: [{ ...cartWith({ pivot }).parts[1], parent: undefined, place }],
    });
    const message = failureOf(placed([0, 800, 0]));
    const suggested = pointsIn(message).at(-1);
    assert.ok(suggested, message);
    await new CadProject(cartSource, placed(suggested)).imported();
  });

  it('fails a wrong sign, and says so', () => {
    const message = failureOf(cartWith({ axis: 'X' }));
    assert.match(message, /lid/);
    assert.match(message, /sign|other way|opposite/);
  });

  it('fails a wrong angle, and gives the right one', () => {
    const message = failureOf(cartWith({ states: { open: { value: 60, call: 'lid(open = true)' } } }));
    assert.match(message, /\b70\b/);
  });

  it('fails a slide that goes the wrong way', () => {
    const states = { open: { value: 300, place: 'translate([0, -300, 0])' } };
    assert.match(failureOf(cartWith({ kind: 'slide', axis: 'Y', range: [0, 300], states })), /sign|other way|opposite/);
  });

  it('fails a state whose drawing has a piece that the part lacks', () => {
    const source = `${cartSource}module lid_and_lamp() { lid(open = true); lamp(); }`;
    assert.match(failureOf(cartWith({ states: { open: { value: 70, call: 'lid_and_lamp()' } } }), source), /lid/);
  });

  it('fails a wrong sign on an empty pivot node, which has no faces of its own', () => {
    const joint = { kind: 'steer', axis: '-Z', range: [-30, 30], states: { left: { value: 30, place: 'rotate(30)' } } };
    const [body, lid, lamp] = cart.parts;
    const parts = [body, lid, { name: 'knuckle', parent: 'body', joint }, { ...lamp, parent: 'knuckle' }];
    assert.match(failureOf({ ...cart, parts }), /knuckle/);
  });
});

describe('the proof of the whole', () => {
  const [body, lid, lamp] = cart.parts;
  const failureWith = (...parts: CadPart[]) => failureOf({ ...cart, parts });

  it('fails a missing part, and says where it is', () => {
    const message = failureWith(body, lid);
    const isOnLamp = ([x, y, z]: number[]) => Math.max(Math.abs(x - 275), Math.abs(y + 1025), Math.abs(z - 275)) <= 76;
    assert.ok(pointsIn(message).some(isOnLamp), message);
  });

  it('fails a doubled part, and names both', () => {
    const message = failureWith(body, lid, lamp, { ...lamp, name: 'twin' });
    assert.match(message, /lamp/);
    assert.match(message, /twin/);
  });

  it('fails a part that another draws too', () => {
    assert.match(failureWith({ ...body, call: 'union() { body(); lamp(); }' }, lid, lamp), /lamp/);
  });

  it('fails an extra part, and names it', () => {
    assert.match(failureWith(body, lid, lamp, { name: 'spare', call: 'translate([0, 0, 200]) cube(100)' }), /spare/);
  });

  it('fails a part that is placed 1 mm off', () => {
    failureWith(body, lid, { ...lamp, place: 'translate([1, 0, 0])' });
  });

  it('passes parts that touch face to face, and one that is wholly inside another', async () => {
    const calls = ['cube(4)', 'translate([4, 0, 0]) cube(4)', 'translate([1, 1, 1]) cube(1)'];
    const parts = calls.map((call, i) => ({ name: `block_${i}`, call }));
    await new CadProject(`${calls.join(';\n')};`, { parts }).imported();
  });
});
