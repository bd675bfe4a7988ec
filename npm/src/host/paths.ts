// The C++ knows only paths that start with a slash. On Windows, it is given `C:\models` as `/C:/models`, and
// `\\server\share` as `/server:share:`.

export interface Paths {
  toGuest: (path: string) => string;
  toHost: (path: string) => string;
  /** A word of the command line, which may be a path or a flag with one. */
  toGuestWord: (word: string) => string;
  /** Every path in a message, in a form that Windows takes and JSON need not escape. */
  toHostText: (text: string) => string;
}

const same = (text: string): string => text;

function toGuest(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\/(UNC\/)?/, (_, share?: string) => (share ? '//' : ''))
    .replace(/^\/\/([^/]+)\/([^/]+)/, '/$1:$2:')
    .replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toUpperCase()}:`);
}

export const windowsPaths: Paths = {
  toGuest,
  toHost: (path) =>
    path
      // To the C++ a backslash or a drive is part of a name, so it must not lead out of a folder. No name may have a bar.
      .replace(/\\|(?<=^[a-z]):/gi, '|')
      .replace(/^\/+([^/:]+):([^/:]+):(\/|$)/, '//$1/$2/')
      .replace(/^\/+([a-z]:)(\/|$)/i, '$1/'),
  toGuestWord: (word) => {
    const [, flag, value] = /^(--[\w-]+=|)([^]*)/.exec(word)!;
    // No path has a quote in it, and JSON needs its backslashes.
    return /"|^[a-z]:(?![\\/])/i.test(value) ? word : flag + toGuest(value);
  },
  toHostText: (text) =>
    text.replace(/(?<=^|[\s"'])\/([A-Z]:\/)/g, '$1').replace(/(?<=^|[\s"'])\/([\w.-]+):([^/:\n]+):\//g, '//$1/$2/'),
};

export const paths: Paths =
  process.platform === 'win32' ? windowsPaths : { toGuest: same, toHost: same, toGuestWord: same, toHostText: same };
