// Lists what a release offers to programs, one name a line. Run as a script, it prints that list, to be stored.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import ts from 'typescript';

import { checkout } from '../js/locations.ts';
import { shipshape } from '../js/program.ts';
import { scratchFolder } from '../js/run-folder.ts';

/** A copy of the files that a release stored. */
export function storedBy(release: string): (...path: string[]) => string {
  const folder = scratchFolder('released');
  cpSync(join(import.meta.dirname, release), folder, { recursive: true });
  return (...path) => join(folder, ...path);
}

function flagsOf(command: string[]): string[] {
  const [own, below = ''] = shipshape(...command, '--help')
    .stdout.split('Examples:')[0]
    .split('SUBCOMMANDS:');
  const declared = own.match(/^ {2,10}-.*?(?= [A-Z]|$)/gm) ?? [];
  return [
    ...declared
      .flatMap((line) => line.match(/(?<=[ ,])--?[a-z][a-z-]*/g) ?? [])
      .map((flag) => ['flag', ...command, flag].join(' ')),
    ...(below.match(/(?<=^ {2})[a-z]+/gm) ?? []).flatMap((name) => flagsOf([...command, name])),
  ];
}

function keysOf(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, member]) => keysOf(member, `${path}.${key}`));
}

function jsonKeys(): string[] {
  const at = storedBy('7cd53f0');
  const [runner, cart, mill] = ['runner.glb', 'cart.glb', 'town/mill'].map((name) => at('models', name));
  const commands = [
    ['build', at('models/town'), '-o', at('again'), '--no-cache'],
    ['verify', runner, at('out'), '--deep'],
    ['verify', '--controls'],
    ['verify', at('absent'), at('out')],
    ['inspect', at('cad/cart.glb')],
    ['inspect', cart],
    ['merge', '--src', runner, '-o', at('merged')],
    ['merge', '--src', runner, '-o', at('fewer'), '--map', 'Run=none'],
    ['split', cart, '-o', at('cut.glb')],
    ['pivot', at('cut.glb'), '-o', at('pivots.glb')],
    ['repair', at('cad/cart.glb'), at('cad/cart.glb'), '-o', at('repaired.glb')],
    ['cad', at('cart.json'), '-o', at('cad'), '--no-cache'],
    ['package', 'show', mill],
    ['package', 'import', mill, at('models/town/barrel/model.glb'), '--yes'],
    ['sprites', runner, '-o', at('sprites'), '--size', '16'],
    ['trim', at('out'), '--dry-run'],
    ['completion', 'bash'],
  ];
  return commands.flatMap((args) => keysOf(JSON.parse(shipshape(...args, '--json').stdout), `json ${args[0]} `));
}

function kitExports(root: string): string[] {
  const index = join(root, 'runtime/three/src/index.ts');
  const program = ts.createProgram([index], { allowImportingTsExtensions: true, noEmit: true, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const isOwn = ({ name, declarations = [] }: ts.Symbol) =>
    /^[a-z]/i.test(name) && declarations.some((one) => !one.getSourceFile().fileName.includes('node_modules'));
  return checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(index)!)!).flatMap((alias) => {
    const symbol = checker.getAliasedSymbol(alias);
    const types = [checker.getDeclaredTypeOfSymbol(symbol), checker.getTypeOfSymbol(symbol)];
    const members = types.flatMap((type) => type.getProperties()).filter(isOwn);
    return [`kit ${alias.name}`, ...members.map(({ name }) => `kit ${alias.name}.${name}`)];
  });
}

function godotMembers(root: string): string[] {
  const script = readFileSync(join(root, 'runtime/godot/unit.gd'), 'utf8');
  const declarations = script.matchAll(/^(?:@export\S* |static )?(func|var|signal|const) ([a-z]\w*)/gim);
  return [...declarations].filter(([, kind]) => kind !== 'const').map(([, kind, name]) => `godot ${kind} ${name}`);
}

export const publicSurface = (root = checkout) =>
  new Set([...flagsOf([]), ...jsonKeys(), ...kitExports(root), ...godotMembers(root)]);

if (import.meta.main) console.log([...publicSurface(process.argv[2])].sort().join('\n'));
