#!/usr/bin/env node
// Runs the C++ program, which calls the functions of `host` for all that WebAssembly cannot do.
import { createRequire } from 'node:module';

import * as client from './host/client.ts';
import * as terminal from './host/console.ts';
import * as files from './host/files.ts';
import { paths } from './host/paths.ts';
import * as processes from './host/processes.ts';
import * as server from './host/server.ts';
import * as system from './host/system.ts';

// No build outlives the program that asked for it.
process.on('disconnect', () => process.exit(2));

const start = createRequire(import.meta.url)('./shipshape.cjs') as (settings: object) => Promise<unknown>;
await start({
  arguments: process.argv.slice(2).map(paths.toGuestWord),
  host: { ...client, ...files, ...processes, ...server, ...system, ...terminal },
  paths,
  onExit: (status: number) => process.exit(status),
});
