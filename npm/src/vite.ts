import { readFile } from 'node:fs/promises';
import { extname, join, resolve, sep } from 'node:path';
import { unescape } from 'node:querystring';

import type { Plugin, ResolvedConfig, ViteDevServer } from 'vite';

import { inTemporaryFolder, readFolder } from './folder.ts';
import { build, type ModelOptions } from './index.ts';
import { describeProblem } from './run.ts';

export interface PluginOptions extends Omit<ModelOptions, 'cwd' | 'signal'> {
  /** From Vite's root; `models` by default. */
  source?: string;
  /** The folder of the site that has `manifest.json`; `models` by default. */
  path?: string;
}

const mediaTypes: Record<string, string | undefined> = {
  '.glb': 'model/gltf-binary',
  '.json': 'application/json',
  '.png': 'image/png',
  '.webp': 'image/webp',
};

/** Long enough for a program to finish saving a model and its textures. */
const settle_ms = 200;

/** Builds a folder of models into the site, and during `vite dev`, again whenever one changes. */
export default function shipshape({ source = 'models', path = 'models', ...options }: PluginOptions = {}): Plugin {
  let config: ResolvedConfig;
  let running = new AbortController();
  let timer: NodeJS.Timeout | undefined;

  async function buildInto(output: string): Promise<void> {
    const report = await build({ ...options, source, output, cwd: config.root, signal: running.signal });
    for (const warning of report.warnings) config.logger.warn(`shipshape: ${describeProblem(warning)}`);
    if (!report.ok) throw new Error(report.errors.map(describeProblem).join('\n'));
  }

  function serve(server: ViteDevServer): void {
    const [sources, output] = [resolve(config.root, source), join(config.cacheDir, 'shipshape', path)];
    let failure: Error | undefined;
    const showFailure = (): void =>
      failure && server.ws.send({ type: 'error', err: { message: failure.message, stack: '' } });
    const rebuild = async (reloads: boolean): Promise<void> => {
      const { signal } = (running = new AbortController());
      failure = await buildInto(output).then(
        () => undefined,
        (error: Error) => (signal.aborted ? undefined : error),
      );
      if (failure) config.logger.error(`shipshape: ${failure.message}`);
      else if (reloads && !signal.aborted) server.ws.send({ type: 'full-reload' });
      showFailure();
    };
    let latest = rebuild(false);
    server.ws.on('connection', showFailure);
    server.watcher.add(sources).on('all', (_, file) => {
      if (!(resolve(file) + sep).startsWith(sources + sep)) return;
      clearTimeout(timer);
      timer = setTimeout(() => {
        running.abort();
        latest = latest.then(() => rebuild(true));
      }, settle_ms);
    });

    async function read(url: string): Promise<{ type: string; bytes: Buffer } | undefined> {
      for (let awaited; awaited !== latest;) await (awaited = latest);
      const file = join(output, unescape(url.split('?')[0]));
      const type = mediaTypes[extname(file)];
      return type && file.startsWith(output + sep) ? { type, bytes: await readFile(file) } : undefined;
    }
    server.middlewares.use(config.base + path, (request, response, next) => {
      read(request.url!).then(
        (found) =>
          found
            ? response.writeHead(200, { 'content-type': found.type, 'cache-control': 'no-cache' }).end(found.bytes)
            : next(),
        () => next(),
      );
    });
  }

  return {
    name: 'shipshape',
    configResolved: (resolved) => void (config = resolved),
    configureServer: serve,
    async generateBundle() {
      if (config.build.ssr) return;
      const files = await inTemporaryFolder((folder) => buildInto(folder).then(() => readFolder(folder)));
      for (const [name, bytes] of Object.entries(files))
        this.emitFile({ type: 'asset', fileName: `${path}/${name}`, source: bytes });
    },
    closeBundle() {
      if (config.command !== 'serve') return;
      clearTimeout(timer);
      running.abort();
    },
  };
}
