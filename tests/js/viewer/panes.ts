// Reads the two panes of an asset's page, and points at things in them.
import type { Locator, Page } from 'playwright-core';
import sharp from 'sharp';
import { Box3, Vector3 } from 'three';

import { CameraRig } from '../../../viewer/src/asset/camera-rig.ts';
import type { Sidecar } from '../release.ts';

export type PaneName = 'Source' | 'LOD';

/** The page then starts paused, and draws only when something changes. */
export const paused = { reducedMotion: 'reduce' } as const;

export const assetHash = (id: string) => `#/asset/${encodeURIComponent(id)}`;
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const press = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true }).click();
export const verdictIs = (page: Page, verdict: string) => page.locator(`.heading [data-verdict=${verdict}]`).waitFor();

/** Until both panes are loaded, and all that has changed is drawn. */
export async function drawn(page: Page): Promise<void> {
  await page.waitForFunction(() => document.querySelectorAll('.pane[aria-busy=false]').length === 2);
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** Both at the same moment. */
export const textsInPanes = (page: Page, selector: string) => page.locator(`.pane ${selector}`).allTextContents();

/** Where a point of the model is in a pane, under the camera that the page starts with. */
export async function placeOf(
  page: Page,
  { min, max }: Sidecar['bounds'],
  point: number[],
): Promise<{ x: number; y: number }> {
  const { width, height } = (await region(page, 'Source').boundingBox())!;
  const rig = new CameraRig();
  rig.frame(new Box3(new Vector3(...min), new Vector3(...max)));
  const { x, y } = new Vector3(...point).project(rig.place(width, height));
  return { x: ((1 + x) * width) / 2, y: ((1 - y) * height) / 2 };
}

/** The same, in the window. */
export async function pointerAt(page: Page, bounds: Sidecar['bounds'], point: number[]): Promise<[number, number]> {
  const [place, pane] = [await placeOf(page, bounds, point), (await region(page, 'Source').boundingBox())!];
  return [pane.x + place.x, pane.y + place.y];
}

export interface Picture {
  width: number;
  /** Red, green and blue, by rows. */
  bytes: Buffer;
}

/** What the canvas has in each pane, with nothing over it. */
export async function picturesOf(page: Page): Promise<Picture[]> {
  await drawn(page);
  const shot = await page.screenshot({ style: '.panes, .scale { opacity: 0 }' });
  const boxes = await Promise.all(['Source', 'LOD'].map((name) => region(page, name).boundingBox()));
  const [width, height] = [Math.floor(boxes[0]!.width), Math.floor(boxes[0]!.height)];
  const cut = async (box: (typeof boxes)[0]) => {
    const area = { left: Math.round(box!.x), top: Math.round(box!.y), width, height };
    return { width, bytes: await sharp(shot).extract(area).removeAlpha().raw().toBuffer() };
  };
  return Promise.all(boxes.map(cut));
}

/** The place of each pixel that passes. */
export function pixelsWhere(
  { bytes }: Picture,
  passes: (red: number, green: number, blue: number, at: number) => boolean,
): number[] {
  const places: number[] = [];
  for (let at = 0; at < bytes.length; at += 3)
    if (passes(bytes[at], bytes[at + 1], bytes[at + 2], at)) places.push(at / 3);
  return places;
}

/** How many pixels are plainly different. */
export const difference = (picture: Picture, { bytes }: Picture) =>
  pixelsWhere(
    picture,
    (red, green, blue, at) =>
      Math.max(Math.abs(red - bytes[at]), Math.abs(green - bytes[at + 1]), Math.abs(blue - bytes[at + 2])) > 40,
  ).length;

/** As from a file manager: the browser itself reads these files and folders. */
export async function dropFiles(page: Page, files: string[], onto = page.locator('body')): Promise<void> {
  const { x, y, width, height } = (await onto.boundingBox())!;
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: x + width / 2, y: y + height / 2, data });
  await session.detach();
}
