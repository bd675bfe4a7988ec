// The button of a warning does what the warning's remedy says, so the two cannot disagree.
import type { Problem, SettingChange } from '../server.ts';

function flattened(value: unknown, path: string[], depth: number): SettingChange[] {
  const isLeaf = depth === 0 || typeof value !== 'object' || value === null || Array.isArray(value);
  return isLeaf
    ? [{ path, value }]
    : Object.entries(value).flatMap(([key, each]) => flattened(each, [...path, key], depth - 1));
}

/** The first setting that a remedy spells out, as in `add to shipshape.json: "up": "+Z"`. */
export function changesIn(remedy: string): SettingChange[] {
  const start = remedy.search(/"[a-zA-Z]+": /);
  if (start < 0 || !remedy.includes('shipshape.json')) return [];
  // It is as much of the rest as is JSON.
  for (let end = remedy.length; end > start; end--) {
    try {
      return flattened(JSON.parse(`{${remedy.slice(start, end)}}`), [], remedy.startsWith('"assets"', start) ? 3 : 2);
    } catch {
      // It ends sooner.
    }
  }
  return [];
}

export type ToolName = 'Stance' | 'Colours' | 'Clips' | 'Sockets' | 'Weapons' | 'Rig';

/** A button's caption, and what it saves, or else the tool in which a person must choose. */
export type Fix = { caption: string } & ({ changes: SettingChange[] } | { tool: ToolName });

const chosen = new Map<string, Fix>([
  ['tiny', { caption: 'Give it a height…', tool: 'Stance' }],
  ['missing-clips', { caption: 'Give clips their states…', tool: 'Clips' }],
  ['unsettled-clip', { caption: 'Choose states…', tool: 'Clips' }],
  ['attachment-size', { caption: 'Scale it…', tool: 'Weapons' }],
  ['rig-unsure', { caption: 'Mark the joints…', tool: 'Rig' }],
  ['would-gain-by-rebaking', { caption: 'Rebake it', changes: [{ path: ['rebake'], value: 'auto' }] }],
]);

const captions = new Map([
  ['materials', 'Fix the materials'],
  ['ground', 'Stand it on the ground'],
  ['up', 'Stand it up'],
  ['faces', 'Turn it to the front'],
  ['height', 'Scale it'],
  ['dropExtras', 'Leave them out'],
  ['lods', 'Accept it'],
]);

export function fixOf({ rule, remedy }: Problem): Fix | undefined {
  const changes = changesIn(remedy);
  const caption = captions.get(changes[0]?.path[0]) ?? 'Add that setting';
  return chosen.get(rule) ?? (changes.length > 0 ? { caption, changes } : undefined);
}
