// A page in Chromium for one test file, in which any error fails the test that caused it.
import assert from 'node:assert/strict';
import { after, afterEach } from 'node:test';

import type { Page } from 'playwright-core';

import { launchChromium } from '../browser/chromium.ts';
import { type GameServer, serveGame } from './server.ts';

export async function openTab(unitsFolder: string): Promise<{ page: Page; server: GameServer; errors: string[] }> {
  const server = await serveGame(unitsFolder);
  const browser = await launchChromium();
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => {
    // Chromium itself logs each request that fails.
    const isError = message.type() === 'error' && !message.text().startsWith('Failed to load resource');
    if (isError || message.text().includes('GL_INVALID')) errors.push(message.text());
  });
  await page.goto(server.url);
  afterEach(() => {
    server.answers.clear();
    assert.deepEqual(errors.splice(0), []);
  });
  after(async () => {
    await browser.close();
    server.close();
  });
  return { page, server, errors };
}

export function assertBetween(value: number, low: number, high: number, what: string): void {
  assert.ok(value >= low && value <= high, `${what} is ${value}, and not from ${low} to ${high}`);
}
