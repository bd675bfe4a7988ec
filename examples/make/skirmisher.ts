// A drawn sprite whose frames are put together from tiles, with a front and a back drawing.
import sharp from 'sharp';

import { aboveOrigin, moved, type Pixel, Sheet, type Stamp, type Tile, toppled } from './pixel-art.ts';
import { type Move, moves, type Pose } from './skirmisher-moves.ts';
import * as parts from './skirmisher-parts.ts';

export interface Drawing {
  /** What goes in the `.sprite.json` file. */
  data: { sheets: { image: string }[] } & Record<string, unknown>;
  png: Buffer;
}

interface Figure {
  /** From back to front. */
  layers: Stamp[];
  hand: Pixel;
  /** The layer that closes over a prop. */
  arm: Stamp;
}

interface Frame {
  tiles: Tile[];
  grips?: { hand_r: { x: number; y: number; angle: number; layer: number } };
}

const sides: parts.Side[] = ['front', 'back'];
const waterline = -8;
const still: Pixel = [0, 0];

/** His right side is the nearer in both drawings: on the left of the front one, and on the right of the back one. */
const joints: Record<parts.Side, { shoulder: Pixel; shield: Pixel }> = {
  front: { shoulder: [-4, -12], shield: [5, -10] },
  back: { shoulder: [4, -12], shield: [-4, -12] },
};
// prettier-ignore
const hips: Pixel[] = [[-2, -8], [3, -8]];

const sum = (...pixels: Pixel[]): Pixel => pixels.reduce(([x, y], [right, down]) => [x + right, y + down]);

function figure(side: parts.Side, pose: Pose, legless: boolean): Figure {
  const { body = still, feet = [still, still], face = 'calm' } = pose;
  const upper = joints[side];
  const shoulder = sum(upper.shoulder, body);
  const hand = sum(shoulder, pose.hand ?? [side === 'front' ? -1 : 2, 4]);
  const neck = sum(body, pose.head ?? still);
  const wind = Number(pose.wind ?? false);

  const arm = parts.arm(shoulder, hand);
  const legs = legless ? [] : [1, 0].map((i) => parts.leg(sum(hips[i], body), sum([hips[i][0], 0], feet[i]), i === 1));
  const torso = moved(parts.torsos[side], body);
  const head = [parts.head(side, face), parts.plumes[wind]].map((art) => moved(art, neck));
  // Seen from behind, a fallen man's shield would be under the ground.
  const tucked = pose.fallen && side === 'back';
  const shield = moved(parts.shields[side], sum(upper.shield, body, tucked ? [3, 2] : (pose.shield ?? still)));
  const cloak = pose.fallen ? [] : [moved(parts.cloaks[wind], sum(body, [side === 'front' ? -1 : 2, 0]))];
  const layers =
    side === 'front'
      ? [...cloak, ...legs, torso, ...head, shield, arm]
      : [shield, ...legs, torso, ...cloak, ...head, arm];
  return { layers, hand, arm };
}

/** `ripple` is the ring of water round him, if he is in it. */
function frame(sheet: Sheet, side: parts.Side, pose: Pose, ripple?: Stamp[]): Frame {
  const { layers, hand, arm } = figure(side, pose, ripple !== undefined);
  const sunk: Pixel = [0, ripple ? -waterline - 1 : 0];
  const placed = layers.map((art) => {
    if (pose.fallen) return moved(toppled(art), [10, -5]);
    return ripple ? aboveOrigin(moved(art, sunk)) : art;
  });
  const [behind, before] = [ripple?.slice(0, 2) ?? [], ripple?.slice(2) ?? []];
  const tiles = [...behind, ...placed, ...before].map((art) => sheet.tile(art));
  if (pose.angle_deg === null) return { tiles };
  const [x, y] = sum(hand, sunk);
  return {
    tiles,
    grips: { hand_r: { x, y, angle: pose.angle_deg ?? 55, layer: behind.length + layers.indexOf(arm) } },
  };
}

function timing({ poses, loop }: Move): object {
  const ticks = poses.map((pose) => pose.ticks);
  const events = poses.flatMap(({ event }, i) =>
    event ? [{ name: event, tick: ticks.slice(0, i).reduce((a, b) => a + b, 0) }] : [],
  );
  return {
    ticks,
    loop,
    motion: poses.some((pose) => pose.motion) ? poses.map((pose) => pose.motion ?? still) : undefined,
    events: events.length > 0 ? events : undefined,
  };
}

export async function skirmisher(): Promise<Drawing> {
  const sheet = new Sheet();
  const frames: Record<string, Frame> = {};
  const sequences: Record<string, object> = {};

  function addViews(name: string, move: Move, wet: boolean): string[] {
    return sides.map((side) => {
      const sequence = `${name}_${wet ? 'water_' : ''}${side}`;
      const names = move.poses.map((pose, i) => {
        const ripple = parts.ripples[Math.floor((i * parts.ripples.length) / move.poses.length)];
        frames[`${sequence}_${i}`] = frame(sheet, side, pose, wet ? ripple : undefined);
        return `${sequence}_${i}`;
      });
      sequences[sequence] = { frames: names, ...timing(move) };
      return sequence;
    });
  }

  const animations = Object.fromEntries(
    Object.entries(moves).map(([name, move]) => [
      name,
      { views: addViews(name, move, false), water: move.wades && addViews(name, move, true), speed: move.speed },
    ]),
  );
  for (const [name, art] of Object.entries(parts.props)) frames[name] = { tiles: [sheet.tile(art)] };

  const { rgba, width, height } = sheet.pixels(parts.palette);
  const png = await sharp(rgba, { raw: { width, height, channels: 4 } })
    .png({ compressionLevel: 9 })
    .toBuffer();
  const data = {
    format: 'shipshape-sprite',
    version: 1,
    sheets: [{ image: 'skirmisher.png' }],
    pixel: [0.75, 0.9],
    waterline,
    idle: { views: sides.map((side) => `idle_${side}_0`), water: sides.map((side) => `idle_water_${side}_0`) },
    modes: {
      walk: { prop: 'sword' },
      hop: { animation: 'jump' },
      attack: { prop: 'sword', damage: 12 },
      throw: { prop: 'spear', launch: [9, 12], damage: 18 },
      bomb: { animation: 'throw', prop: 'bomb', launch: [8, 13], damage: 40 },
    },
    animations,
    sequences,
    frames,
    cells: sheet.cells,
  };
  return { data, png };
}
