// Which assets a search finds.

export interface Searchable {
  id: string;
  kind: string;
  /** Of its source, from the source folder. */
  path: string;
}

/** What `build` puts after an id, and then an extension. */
const ending = /((\.(\d+|animations|sprite|(portrait|icon|sheet-\d+)(-team)?))?\.[0-9a-f]{12})?\.[a-z0-9]{3,4}$/;

/** By a source's or a built file's name, path or URL, as a file manager or a browser's console gives it. */
function findByFile<T extends Searchable>(assets: T[], query: string): T[] {
  let pasted = query.replace(/^["']|["']$/g, '').replaceAll('\\', '/');
  if (/^\w+:\/\//.test(pasted))
    pasted = new URLSearchParams(`=${pasted.split('?')[0].replace(/[+&]/g, encodeURIComponent)}`).get('')!;
  if (!ending.test(pasted)) return [];
  const stem = pasted.replace(ending, '');
  const isIn = (whole: string, end: string) => `/${whole}`.endsWith(`/${end}`);
  const having = (passes: (id: string, path: string) => boolean) =>
    assets.filter(({ id, path }) => passes(id.toLowerCase(), path.toLowerCase()));
  const exact = having((id, path) => isIn(stem, id) || isIn(pasted, path));
  const [name, stemName] = [pasted, stem].map((each) => each.split('/').at(-1)!);
  const namesakes = having((id, path) => isIn(id, stemName) || isIn(path, name));
  return exact.length > 0 && pasted.includes('/') ? exact : namesakes;
}

/** Those that are that file's; or else those that have each word in their id, or as their kind. */
export function search<T extends Searchable>(assets: T[], text: string): T[] {
  const query = text.trim().toLowerCase();
  const byFile = findByFile(assets, query);
  if (byFile.length > 0) return byFile;
  const words = query.split(/\s+/);
  return assets.filter(({ id, kind }) => words.every((word) => id.toLowerCase().includes(word) || word === kind));
}
