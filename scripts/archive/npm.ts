// The npm packages that are in the viewer's page, as the bundler itself reports them.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { build, type Plugin } from 'vite';

import { type Component, isLicenceName, Unlicensed } from './component.ts';

const use = "the viewer's page";

/** The paths of the modules and other files that go into the page and its workers. */
export async function bundledFiles(viewer: string): Promise<string[]> {
  const files: string[] = [];
  const listener = (): Plugin => ({
    name: 'list-bundled-files',
    generateBundle(_, bundle) {
      for (const output of Object.values(bundle)) {
        if (output.type === 'chunk') files.push(...output.moduleIds);
        else files.push(...output.originalFileNames.map((name) => resolve(viewer, name)));
      }
    },
  });
  await build({
    root: viewer,
    configLoader: 'native',
    logLevel: 'error',
    plugins: [listener()],
    worker: { plugins: () => [listener()] },
    build: { write: false, minify: false },
  });
  return files;
}

function installed(folder: string): Component {
  const manifest = readFileSync(join(folder, 'package.json'), 'utf8');
  const { name, version, license = '' } = JSON.parse(manifest) as { name: string; version: string; license?: string };
  const names = readdirSync(folder).filter(isLicenceName);
  const texts = Object.fromEntries(names.map((file) => [file, readFileSync(join(folder, file))]));
  return { name: `npm/${name}`, version, licence: license, use, texts };
}

/** three.js ships copies of other projects, without their licences. */
function insideThree(modules: string, file: string): Component[] {
  const version = 'as in three.js';
  if (file.startsWith('basis/')) return []; // Basis Universal has its own entry.
  if (file.startsWith('ktx-parse.')) return [{ ...installed(join(modules, 'ktx-parse')), version }];
  if (file.startsWith('meshopt_')) return [{ ...installed(join(modules, 'meshoptimizer')), version }];
  if (file.startsWith('zstddec.')) {
    const texts = { LICENSE: readFileSync(join(import.meta.dirname, 'zstddec.LICENSE')) };
    return [{ name: 'npm/zstddec', version, licence: 'MIT AND BSD-3-Clause', use, texts }];
  }
  throw new Unlicensed(`the licence of three.js's copy of ${file} is unknown`, 'add it in scripts/archive/npm.ts');
}

/** `modules` is the node_modules folder. */
export function npmComponents(modules: string, files: string[]): Component[] {
  // The bundlers add a few lines of their own.
  const components = ['vite', 'rolldown'].map((name) => installed(join(modules, name)));
  for (const file of files) {
    const [, folder, rest] = /^(\/.*\/node_modules\/(?:@[^/]+\/)?[^/]+)\/(.*)/.exec(file) ?? [];
    if (!folder) continue;
    components.push(installed(folder));
    const [, copy] = /^examples\/jsm\/libs\/(.*)/.exec(rest) ?? [];
    if (copy && folder.endsWith('/three')) components.push(...insideThree(modules, copy));
  }
  return [...new Map(components.map((component) => [component.name, component])).values()];
}
