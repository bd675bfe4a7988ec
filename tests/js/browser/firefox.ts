import { spawn } from 'node:child_process';
import { once } from 'node:events';

import { type Browser, launch } from 'puppeteer-core';

import { findBrowser } from './find.ts';

/** A stock Firefox, which Playwright cannot drive. It has WebGL only on an X server, and it looks up no name. */
export async function launchFirefox(): Promise<Browser> {
  const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
  process.on('exit', () => screen.kill());
  const [display] = (await once(screen.stdout, 'data')) as [Buffer];
  const browser = await launch({
    browser: 'firefox',
    executablePath: findBrowser('FIREFOX', ['firefox-esr', 'firefox']),
    headless: false,
    defaultViewport: { width: 800, height: 520 },
    timeout: 120_000,
    env: { ...process.env, DISPLAY: `:${display.toString().trim()}` },
    extraPrefsFirefox: { 'webgl.force-enabled': true, 'network.dns.disabled': true, 'ui.prefersReducedMotion': 1 },
  });
  screen.unref();
  screen.stdout.destroy();
  return browser;
}
