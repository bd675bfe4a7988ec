// Draws models side by side in one PNG, with stock three.js.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';

import sharp, { type OverlayOptions } from 'sharp';

import type { Framing } from '../tests/js/browser/page.ts';
import { openStudio } from '../tests/js/browser/studio.ts';
import type { Pose } from '../tests/js/oracle/rig.ts';

const usage = `usage: ./dev render MODEL... [-o FILE.png]

  -o, --output FILE      where to write (render.png)
  --size PIXELS          the side of each picture (512)
  --columns N            pictures in a row (5)
  --yaw DEGREES          where the camera stands; 0 is in front (40)
  --clip NAME@SECONDS    pose by a clip; repeat for more pictures of each model
  --animations FILE      take clips from this file too
  --turn NODE:AXIS:DEG   turn the node of this index about its own x, y or z
  --wireframe            draw edges only
  --refit                frame each model alone, not as the first is framed`;

const { values: flags, positionals: models } = parseArgs({
  allowPositionals: true,
  options: {
    output: { type: 'string', short: 'o', default: 'render.png' },
    size: { type: 'string', default: '512' },
    columns: { type: 'string', default: '5' },
    yaw: { type: 'string', default: '40' },
    clip: { type: 'string', multiple: true },
    animations: { type: 'string' },
    turn: { type: 'string', multiple: true, default: [] },
    wireframe: { type: 'boolean' },
    refit: { type: 'boolean' },
    help: { type: 'boolean' },
  },
});
if (flags.help || models.length === 0) {
  console.log(usage);
  process.exit(flags.help ? 0 : 2);
}

const turns = flags.turn.map((text) => {
  const [node, axis, degrees] = text.split(':');
  return {
    node: Number(node),
    axis: ['x', 'y', 'z'].map((name) => Number(name === axis)),
    angle_rad: (Number(degrees) * Math.PI) / 180,
  };
});
const poses: Pose[] = flags.clip?.map((text) => {
  const [name, seconds = '0'] = text.split(/@(?=[\d.]+$)/);
  return { clip: { name, time_s: Number(seconds) }, turns };
}) ?? [{ turns }];

const size = Number(flags.size);
const count = models.length * poses.length;
const columns = Math.min(count, Number(flags.columns));

function caption(text: string): Buffer {
  const escaped = text.replace(/[<&]/g, (letter) => `&#${letter.charCodeAt(0)};`);
  return Buffer.from(
    `<svg width="${size}" height="24"><text x="6" y="17" font-family="sans-serif" font-size="13" fill="#ddd">${escaped}</text></svg>`,
  );
}

const layers: OverlayOptions[] = [];
const studio = await openStudio();
try {
  let framing: Framing | undefined;
  for (const [m, model] of models.entries()) {
    const { animations, wireframe } = flags;
    const pictures = await studio.shoot({
      model,
      animations,
      poses,
      size,
      wireframe,
      yaw_deg: Number(flags.yaw),
      framing,
    });
    if (!flags.refit) framing = pictures.framing;
    const drawn = wireframe ? '' : `, ${pictures.triangles} triangles drawn`;
    const label = caption(`${basename(model)}: ${Math.round(statSync(model).size / 1000)} kB${drawn}`);
    pictures.pngs.forEach((png, p) => {
      const cell = m * poses.length + p;
      const place = { left: (cell % columns) * size, top: Math.floor(cell / columns) * size };
      layers.push({ input: Buffer.from(png, 'base64'), ...place }, { input: label, ...place });
    });
  }
} finally {
  await studio.close();
}
await sharp({
  create: { width: columns * size, height: Math.ceil(count / columns) * size, channels: 3, background: '#30343c' },
})
  .composite(layers)
  .png()
  .toFile(flags.output);
console.log(flags.output);
