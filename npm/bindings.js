// Linked into the WebAssembly module by Emscripten. `Module.host` and `Module.paths` come from src/cli.ts.
/* global _sem_post, addToLibrary, ERRNO_CODES, FS, Module, stringToNewUTF8, SYSCALLS, UTF8ToString, wasmMemory */
addToLibrary({
  // It runs on the main thread, which is otherwise idle, while the thread that called it waits.
  shipshape_host__proxy: 'async',
  shipshape_host__sig: 'vpppppp',
  shipshape_host__deps: ['$ERRNO_CODES', '$stringToNewUTF8', '$installPaths', 'sem_post'],
  shipshape_host: (name, text, bytes, size, answer, answered) => {
    const lent = new Uint8Array(wasmMemory.buffer, bytes, size);
    Promise.resolve(UTF8ToString(name))
      .then((key) => Module.host[key](JSON.parse(UTF8ToString(text)), lent))
      .catch((error) => {
        if (!error.syscall) throw error;
        return { errno: ERRNO_CODES[error.code] ?? ERRNO_CODES.EIO };
      })
      .then((result) => {
        const pointer = stringToNewUTF8(JSON.stringify(result ?? null));
        new Uint32Array(wasmMemory.buffer, answer, 1)[0] = pointer;
        _sem_post(answered);
      });
  },

  // Emscripten gives std::filesystem's calls to Node.js. These make them right on Windows, and beside other writers.
  $installPaths__deps: ['$ERRNO_CODES', '$FS', '$NODERAWFS', '$SYSCALLS'],
  $installPaths__postset: 'if (Module.paths) installPaths(Module.paths);',
  $installPaths: (paths) => {
    const { toHost, toGuest } = paths;
    const { cwd, readlink } = FS;
    // A code that it did not know would pass for success.
    ERRNO_CODES.UNKNOWN = ERRNO_CODES.EIO;
    FS.cwd = () => toGuest(cwd());
    const { calculateAt, getStr } = SYSCALLS;
    const workingFolder = -100;
    SYSCALLS.getStr = (pointer) => toHost(getStr(pointer));
    SYSCALLS.calculateAt = (folder, path, allowsEmpty) =>
      folder === workingFolder && path ? path : calculateAt(folder, path, allowsEmpty);
    FS.readlink = (path) => {
      if (!FS.isLink(FS.lstat(path).mode)) throw new FS.ErrnoError(ERRNO_CODES.EINVAL);
      return toGuest(readlink(path));
    };
    FS.lookupNode = (folder, name) => {
      try {
        // Its own refuses a folder that was opened through a link.
        return FS.lookup(folder, name);
      } catch (error) {
        // A listing then passes over a file that has just gone.
        throw error.errno === ERRNO_CODES.ENOENT ? new FS.ErrnoError(ERRNO_CODES.EINVAL) : error;
      }
    };
  },
});
