// The skirmisher's body and gear, placed as he stands at rest. Light comes from above.
import { mirrored, moved, outlined, type Pixel, stacked, type Stamp, stamp, upsideDown } from './pixel-art.ts';

export type Side = 'front' | 'back';
export type Face = 'calm' | 'fierce' | 'hurt';

// prettier-ignore
export const palette: Record<string, number> = {
  o: 0x241a2b, W: 0xfff6dc,
  Y: 0xf7cf5c, y: 0xd99a36, b: 0x96582b, // Bronze.
  S: 0xfbc79a, s: 0xd98d68, m: 0x8c3b3b, // Skin.
  P: 0xff7a5c, R: 0xd93a3f, r: 0x8f2140, // Plume and cloak.
  C: 0x5fd0c0, T: 0x2a9a9c, t: 0x1d6276, // Tunic.
  L: 0x9a6238, l: 0x5e3a2c, // Leather and wood.
  I: 0xc3d3e0, i: 0x7c8ba6, K: 0x4a4f6b, k: 0x32334d, // Iron.
  F: 0xe6f8ff, f: 0x8fd0f0, // Foam.
};

const part = (at: Pixel, text: string): Stamp => outlined(stamp(at, text), 'o');

const helmet = `
  ...iIIIIi...
  .iiIIWWIIIi.
  KiiIIIWIIIii
  KiiiiIIIiiii`;

const faces: Record<Face, string> = {
  calm: `
    byyyYYYYYYyy
    KiKssssssss.
    KIKSSoSSSoS.
    KiKSSoSSSoS.
    .KKsSSSSSSS.
    ...ssSSmSs..`,
  fierce: `
    byyyYYYYYYyy
    KiKsoosssoo.
    KIKSSoSSSoS.
    KiKSSSSSSSS.
    .KKsSSmWWmS.
    ...ssSmmms..`,
  hurt: `
    byyyYYYYYYyy
    KiKssssssss.
    KIKSSSSSSSS.
    KiKSooSSSoo.
    .KKsSSSmmSS.
    ...ssSSmms..`,
};

const nape = `
  byyyYYYYYYyy
  KKiiiiiKiKs.
  KiiIIIiKIKS.
  KKKKKKKKiKS.
  .llLlLlsKKS.
  ..llllsss...`;

export const head = (side: Side, face: Face): Stamp =>
  part([-6, -24], helmet + (side === 'front' ? faces[face] : nape));

/** Hanging, then streaming. */
export const plumes: Stamp[] = [
  `
  ....RPPPPR.
  ..RRPRRRRRR
  .RRRrrrrrr.
  RRr........
  Rr.........
  r..........`,
  `
  R...RPPPPR.
  RRPPPRRRRRR
  .rRRrrrrrr.
  ..rr.......`,
].map((text) => part([-8, -27], text));

export const torsos: Record<Side, Stamp> = {
  front: part(
    [-4, -14],
    `
    rRRRRRYRr
    tTrRRRRTT
    tTTCCCCTT
    tTTTCCTTT
    llLLLYYLl
    tTTCTTCTT
    tWWWtWWWt`,
  ),
  back: part(
    [-4, -14],
    `
    rRRRRRRRr
    tTTTTTCTT
    tTTTTTCCT
    ttTTTTTTT
    lllLLLLLl
    ttTTTTCTT
    tWWWtWWWt`,
  ),
};

/** Hanging, then streaming. */
export const cloaks: Stamp[] = [
  `
  ....RPPPR
  ...RRPRRR
  ..rRPRRRr
  ..rRPRRr.
  .rRRRrRr.
  .rRRRrRr.
  .rrRrrrr.
  ..rr.rr..`,
  `
  ....RPPPR
  ..RRPPRRR
  RRPPRRRRr
  rRRRRrRr.
  .rRRrRRr.
  rrrrrrr..`,
].map((text) => part([-8, -14], text));

/** About the hand. He shows its face from the front, and its straps from behind. */
export const shields: Record<Side, Stamp> = {
  front: part(
    [-2, -4],
    `
    ..YYy..
    .YRRRy.
    YRPRRRy
    YRRWYRy
    yRRYyrb
    yRRRrrb
    .yrrrb.
    ..ybb..`,
  ),
  back: part(
    [-4, -4],
    `
    ..YYy..
    .YLLly.
    YLlLLly
    YLlSSly
    yLlsslb
    yLlLLlb
    .ylllb.
    ..ybb..`,
  ),
};

/** `brush` gives the picture to put down at each share of the way. */
function stroke([fromX, fromY]: Pixel, [toX, toY]: Pixel, brush: (share: number) => string): Stamp[] {
  const steps = Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY), 1);
  return Array.from({ length: steps + 1 }, (_, i) => {
    const share = i / steps;
    return stamp([fromX + Math.round((toX - fromX) * share), fromY + Math.round((toY - fromY) * share)], brush(share));
  });
}

/** `shoulder` and `hand` are pixel corners, each in the middle of its joint. */
export function arm(shoulder: Pixel, hand: Pixel): Stamp {
  const skin = stroke(shoulder, hand, (share) => (share > 0.5 && share < 0.8 ? 'LL ll' : 'SS ss'));
  const layers = [...skin, stamp(hand, 'SS sS'), moved(stamp(shoulder, '.Yy yYy bbb'), [-1, -1])];
  return outlined(moved(stacked(layers), [-1, -1]), 'o');
}

/** `sole` is the pixel corner under the heel. The far leg is in the body's shade. */
export function leg(hip: Pixel, [x, y]: Pixel, shaded: boolean): Stamp {
  const skin = stroke(hip, [x, y - 4], () => (shaded ? 'ss' : 'sS'));
  const boot = stamp([x, y - 4], shaded ? 'by.. ll.. lllL' : 'yY.. lL.. lLLL');
  return outlined(moved(stacked([...skin, boot]), [-1, 0]), 'o');
}

/** A ring on the water in quarters, the two behind him first. Each of the three is wider than the last. */
export const ripples: Stamp[][] = [
  stamp([0, 0], '......fFF FFFFFFf..'),
  stamp([0, 0], '.........FF ......fFF.. FF.FFFf....'),
  stamp([0, 0], '......FF...ff FF.fF....ff.. ...ff.ff.....'),
].map((quarter) => {
  const near = [quarter, mirrored(quarter)];
  return [...near.map(upsideDown), ...near].map((art) => moved(art, [0, -1]));
});

/** Each is held at its origin, and points up. */
export const props: Record<string, Stamp> = {
  sword: part([-3, -13], `...W.. ${'..WI.. '.repeat(2)} ${'..Wi.. '.repeat(7)} yYYYyb ${'..Ll.. '.repeat(4)} ..Yy..`),
  spear: part([-2, -17], `.W. .W. WIi WIi WIi .i. RYR r${'L. .'.repeat(19)}y.`),
  bomb: part(
    [-4, -9],
    `
    .....PW.
    ....L.P.
    ...yb...
    ..KKKk..
    .KIiKKk.
    KKiKKKkk
    KKKKKKkk
    .KKKkkk.
    ..kkkk..`,
  ),
};
