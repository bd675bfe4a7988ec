/** A transfer that has not ended by now has lost its connection, or its decoder, without being told. */
const timeout_ms = 120_000;

/** Fetches the files of one built folder. */
export class Downloads {
  readonly manifestUrl: string;
  readonly #fetch: typeof fetch;

  constructor(manifestUrl: string, fetcher: typeof fetch) {
    this.manifestUrl = manifestUrl;
    this.#fetch = fetcher;
  }

  /** Of a path as a manifest gives it. It keeps the manifest's query, which may be a token. */
  urlOf(path: string): string {
    const [, folder, query] = /^([^?#]*\/|)[^/?#]*(\?[^#]*|)/.exec(this.manifestUrl)!;
    return folder + path.split('/').map(encodeURIComponent).join('/') + query;
  }

  /** Whatever goes wrong, in the transfer or in `read`, is an error that names the file. */
  async get<T>(url: string, read: (response: Response) => Promise<T>, init: RequestInit = {}): Promise<T> {
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(new Error(`it took more than ${timeout_ms / 1000} seconds`)), timeout_ms);
    const late = new Promise<never>((_, reject) => (stop.signal.onabort = () => reject(stop.signal.reason as Error)));
    try {
      const response = await Promise.race([this.#fetch.call(globalThis, url, { signal: stop.signal, ...init }), late]);
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return await Promise.race([read(response), late]);
    } catch (cause) {
      throw new Error(`${url.split('?')[0]} cannot be used: ${messageOf(cause)}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
