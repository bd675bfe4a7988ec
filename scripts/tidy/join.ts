// Several of clang-tidy's checks look only at the main file, so sources are joined as text and not with #include.
import { readFileSync, writeFileSync } from 'node:fs';

/** Writes `files` one after another to `joined`. Gives a function that puts the real places back into messages. */
export function joinSources(files: string[], joined: string): (messages: string) => string {
  const lines: string[] = [];
  const places: string[] = [];
  for (const file of files) {
    const earlier = new Set(lines);
    for (const [index, line] of readFileSync(file, 'utf8').split('\n').entries()) {
      lines.push(line.startsWith('#include') && earlier.has(line) ? '' : line);
      places.push(`${file}:${index + 1}`);
    }
  }
  writeFileSync(joined, lines.join('\n'));
  return (messages) =>
    messages.replace(/(\/[^\n:]*):(\d+)/g, (all, path, line) => (path === joined ? places[Number(line) - 1] : all));
}
