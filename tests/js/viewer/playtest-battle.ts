// Runs a battle in the playtest's page, and records what its units were seen to do.
import type { Page } from 'playwright-core';
import type { Object3D } from 'three';

import type { Unit } from '../../../runtime/three/src/index.ts';

export interface Sightings {
  /** `<definition> <state> <how>`, where `how` is `clip`, `sprite:<mode>`, `glow`, `aloft`, `sunk` or `card`. */
  shown: string[];
  /** The name of each missile, and the sockets on which it was first drawn, as `<definition> <socket>`. */
  launches: { name: string; from: string[] }[];
}

declare global {
  var sightings: Sightings;
}

function record(): void {
  globalThis.sightings = { shown: [], launches: [] };
  const known = new WeakSet<Object3D>();
  spy.onRender = (scene) => {
    const [units, missiles]: [Unit[], Object3D[]] = [[], []];
    scene.traverseVisible((object) => {
      if ('definition' in object) units.push(object as Unit);
      if (/^(arrow|shell|fireball|heal|frost)$/.test(object.name) && !known.has(object)) missiles.push(object);
    });
    for (const unit of units) {
      const lift = unit.model?.getWorldPosition(unit.position.clone()).y ?? 0;
      const clip = unit.clip?.name ?? '';
      const ways = [
        clip && !/idle/i.test(clip) && 'clip',
        unit.sprite && `sprite:${unit.sprite.mode}`,
        unit.socket('hand_r').children.some((effect) => effect.children.some(({ visible }) => visible)) && 'glow',
        lift > 8 && 'aloft',
        lift < -5 && 'sunk',
        unit.isFallback && !unit.sprite && 'card',
      ];
      for (const text of ways.filter(Boolean).map((how) => `${unit.name} ${unit.state} ${how}`))
        if (!sightings.shown.includes(text)) sightings.shown.push(text);
    }
    for (const missile of missiles) {
      known.add(missile);
      // A frame is several steps, and one who dies in it has left the pose in which it shot.
      const isNear = (unit: Unit) => unit.socketPosition('muzzle').distanceTo(missile.position) < 0.01;
      if (units.some((unit) => unit.state === 'death' && isNear(unit))) continue;
      const from = units.flatMap((unit) =>
        Object.entries({
          muzzle: unit.socketPosition('muzzle'),
          hand_r: unit.socketPosition('hand_r'),
          launch: unit.sprite?.launchPoint(),
        })
          .filter(([, point]) => point && point.distanceTo(missile.position) < 0.01)
          .map(([socket]) => `${unit.name} ${socket}`),
      );
      sightings.launches.push({ name: missile.name, from });
    }
  };
}

export const hashOn = (page: Page) => page.getByLabel('State hash').filter({ hasText: /./ }).innerText();

/** Waits for the end, and gives its hash. */
export async function finalHash(page: Page): Promise<string> {
  await page
    .getByLabel('Outcome')
    .getByText(/wins|draw/)
    .waitFor();
  return hashOn(page);
}

export async function skipToEnd(page: Page): Promise<string> {
  await hashOn(page);
  await page.getByRole('button', { name: 'Skip to end' }).click();
  return finalHash(page);
}

/** Waits until every unit has its model or its fallback. */
export async function mustered(page: Page): Promise<void> {
  const isReady = () => {
    const units: Unit[] = [];
    spy.scenes.get('')?.traverse((object) => 'definition' in object && units.push(object as Unit));
    return units.length > 0 && units.every((unit) => unit.model ?? unit.isFallback);
  };
  await page.waitForFunction(isReady, undefined, { polling: 30 });
}

/** Plays every step of a paused battle. The page must be `spied`. */
export async function watch(page: Page, speed: string): Promise<Sightings & { hash: string }> {
  await mustered(page);
  await page.evaluate(record);
  await page.getByRole('button', { name: speed }).click();
  const hash = await finalHash(page);
  return { hash, ...(await page.evaluate(() => sightings)) };
}
