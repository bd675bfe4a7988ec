// Takes files that are dropped or chosen, and adds downloads to the sources.
import { showDialog } from './dialog.ts';
import { el } from './dom.ts';
import type { Context } from './page.ts';
import { problemList, problemsOf, refusal } from './problems.ts';
import { countText } from './quantities.ts';
import { linkTo } from './routes.ts';
import { type DroppedFile, type Landing, server } from './server.ts';

async function filesUnder(entry: FileSystemEntry): Promise<DroppedFile[]> {
  if (entry.name.startsWith('.')) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: DroppedFile[] = [];
  // A folder is read a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const each of entries) files.push(...(await filesUnder(each)));
  }
}

const asLoose = (file: File): DroppedFile => ({ path: file.name, file });

/** The items can be read only until the event has been handled. */
async function filesIn({ items }: DataTransfer): Promise<DroppedFile[]> {
  const found = [...items]
    .filter(({ kind }) => kind === 'file')
    .map(async (item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesUnder(entry) : [asLoose(item.getAsFile()!)];
    });
  return (await Promise.all(found)).flat();
}

/** An area within another takes its own drops. Returns what ends it. */
export function acceptDrops(
  area: HTMLElement,
  hint: string,
  dropped: (files: Promise<DroppedFile[]>) => void,
): () => void {
  const ending = new AbortController();
  const { signal } = ending;
  const taking = (take: (transfer: DataTransfer) => void) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    for (const other of document.querySelectorAll<HTMLElement>('[data-drop]')) delete other.dataset.drop;
    take(event.dataTransfer);
  };
  const [onOver, onDrop] = [taking(() => (area.dataset.drop = hint)), taking((each) => dropped(filesIn(each)))];
  area.addEventListener('dragover', onOver, { signal });
  area.addEventListener('dragleave', () => delete area.dataset.drop, { signal });
  area.addEventListener('drop', onDrop, { signal });
  return () => ending.abort();
}

export function chooseFiles(props: { accept?: string; multiple?: boolean }, chosen: (files: DroppedFile[]) => void) {
  const input = el('input', { type: 'file', ...props });
  input.onchange = () => input.files?.length && chosen([...input.files].map(asLoose));
  input.click();
}

async function send(dropped: DroppedFile[] | Promise<DroppedFile[]>, { status }: Context): Promise<Landing> {
  const files = await dropped;
  if (!status?.editable)
    throw refusal('There is no folder of sources to add it to.', 'run shipshape view again with --src and a folder');
  const note = el('p', { class: 'toast', role: 'status' }, `Reading ${countText(files.length, 'file')}…`);
  document.body.append(note);
  return server.drop(files).finally(() => note.remove());
}

/** Then it goes to what has landed, and says what has not. */
export async function addDownloads(files: DroppedFile[] | Promise<DroppedFile[]>, context: Context): Promise<void> {
  const refused = (error: unknown): Landing => ({ ids: [], errors: problemsOf(error), warnings: [] });
  const { ids, errors, warnings } = await send(files, context).catch(refused);
  await context.refresh();
  if (ids.length > 0) location.hash = ids.length === 1 ? linkTo('asset', ids[0]) : '#/';
  if (errors.length + warnings.length === 0) return;
  const title = ids.length === 0 ? 'Nothing was added' : `Added ${ids.join(', ')}`;
  await showDialog(title, [problemList(errors), problemList(warnings, 'warn')]);
}
