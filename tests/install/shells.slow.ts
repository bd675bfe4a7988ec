// Each script is loaded as an installed one is: by the shell itself, from a folder that it searches.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe } from 'node:test';

import { shipshape } from '../js/program.ts';
import { run } from './command.ts';
import { type Home, itCompletes, makeHome, pressTab } from './completion.ts';

function homeWith(files: Record<string, string>): Home {
  const home = makeHome();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home.cwd, name)), { recursive: true });
    writeFileSync(join(home.cwd, name), text);
  }
  return home;
}

describe('zsh', () => {
  const home = homeWith({
    'functions/_shipshape': shipshape('completion', 'zsh').stdout,
    '.zshrc': 'fpath=(~/functions $fpath)\nautoload -U compinit\ncompinit -u\nbindkey -e\nPS1="ready> "\n',
  });
  itCompletes((line) => pressTab('zsh --no-globalrcs -i', home, line));
});

describe('fish', () => {
  const home = homeWith({ '.config/fish/completions/shipshape.fish': shipshape('completion', 'fish').stdout });
  itCompletes(async (line) => {
    const { stdout, stderr } = await run(['fish', '--command', 'complete --do-complete $argv[1]', line], home);
    assert.equal(stderr, '');
    const words = stdout.split('\n').flatMap((offer) => (offer ? [offer.split('\t')[0]] : []));
    return words.length ? words.join(' or ') : line.split(' ').at(-1)!;
  });
});
