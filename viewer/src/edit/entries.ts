// A package's document, as the rows of its tree.
import type { Triple } from '../../../runtime/three/src/formats.ts';

export interface Entry {
  /** Empty for the package itself. */
  id: string;
  role: 'package' | 'part' | 'placement';
  name: string;
  /** Its node's name, the path of the package that it places, or its own kind. */
  origin: string;
  parent?: Entry;
  depth: number;
  move: Triple;
  turn: Triple;
  scale: Triple;
  hidden: boolean;
  fields: Record<string, unknown>;
  components: Record<string, object>;
}

type Written = Partial<Omit<Entry, 'parent'>> & {
  kind?: string;
  node?: string;
  package?: string;
  parts?: Written[];
  children?: Written[];
  placements?: Written[];
};

function entryOf(written: Written, role: Entry['role'], parent?: Entry): Entry {
  const { id = '', name = '', hidden = false, fields = {}, components = {} } = written;
  const { move = [0, 0, 0], turn = [0, 0, 0], scale = [1, 1, 1] } = written;
  return {
    ...{ role, name, parent, move, turn, scale, hidden, fields, components },
    id: role === 'package' ? '' : id,
    origin: written.node ?? written.package ?? written.kind ?? '',
    depth: parent ? parent.depth + 1 : 0,
  };
}

/** Each comes before those under it. A scene is only a list of placements. */
export function entriesOf(document: object): Entry[] {
  if (Array.isArray(document)) return document.map((placed: Written) => entryOf(placed, 'placement'));
  const { parts = [], placements = [] } = document as Written;
  const own = entryOf(document, 'package');
  const branch = (part: Written, parent: Entry): Entry[] => {
    const entry = entryOf(part, 'part', parent);
    return [entry, ...(part.children ?? []).flatMap((child) => branch(child, entry))];
  };
  return [
    own,
    ...parts.flatMap((part) => branch(part, own)),
    ...placements.map((one) => entryOf(one, 'placement', own)),
  ];
}

export const isHidden = (entry?: Entry): boolean => entry !== undefined && (entry.hidden || isHidden(entry.parent));

export const isEdited = ({ move, turn, scale, fields, components }: Entry) =>
  [...move, ...turn].some(Boolean) ||
  scale.some((factor) => factor !== 1) ||
  Object.keys({ ...fields, ...components }).length > 0;
