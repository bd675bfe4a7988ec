import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'node:test';

import { itCompletes, makeHome, pressTab } from './completion.ts';

describe('Bash', () => {
  const home = makeHome();
  writeFileSync(join(home.cwd, 'rc'), 'source <(shipshape completion bash)\nPS1="ready> "\n');
  itCompletes((line) => pressTab('bash --rcfile rc -i', home, line));
});
