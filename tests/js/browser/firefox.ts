import { spawn } from 'node:child_process';
import { once } from 'node:events';

import { type Browser, firefox } from 'playwright-core';

import { findBrowser } from './find.ts';

/** A stock Firefox, driven by WebDriver BiDi. It has WebGL only on an X server, and it looks up no name. */
export async function launchFirefox(): Promise<Browser> {
  const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
  process.on('exit', () => screen.kill());
  const [display] = (await once(screen.stdout, 'data')) as [Buffer];
  const browser = await firefox.launch({
    channel: 'moz-firefox',
    executablePath: findBrowser('FIREFOX', ['firefox-esr', 'firefox']),
    headless: false,
    env: { ...process.env, DISPLAY: `:${display.toString().trim()}` },
    firefoxUserPrefs: { 'webgl.force-enabled': true, 'network.dns.disabled': true, 'ui.prefersReducedMotion': 1 },
  });
  return browser.on('disconnected', () => screen.kill());
}
