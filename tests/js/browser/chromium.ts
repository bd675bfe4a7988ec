import { type Browser, chromium } from 'playwright-core';

import { findBrowser } from './find.ts';

/** Headless, with WebGL in software, and able to reach only this machine. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: findBrowser('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']),
    args: [
      '--use-angle=swiftshader',
      '--enable-unsafe-swiftshader',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}
