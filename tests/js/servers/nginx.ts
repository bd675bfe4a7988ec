import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { nginxProgram } from '../locations.ts';
import { type Server, startDaemon } from './daemon.ts';

export interface LogEntry {
  connection: number;
  status: number;
  /** Of the answer's body. */
  bytes: number;
  path: string;
}

export interface Nginx extends Server {
  /** What it has served since the last call. */
  takeLog: () => Promise<LogEntry[]>;
}

export const allowAnyOrigin = 'add_header Access-Control-Allow-Origin *;';

/** Serves each of `locations`, a URL path with its directives. `home` is an empty folder for its own files. */
export async function startNginx(home: string, locations: Record<string, string>): Promise<Nginx> {
  const log = join(home, 'access.log');
  const settings = join(home, 'nginx.conf');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'scgi', 'uwsgi'].map((kind) => `${kind}_temp_path "${home}";`);
  const blocks = Object.entries(locations).map(([path, directives]) => `location ${path} { ${directives} }`);
  // As root it would look up the group `nobody`, which Debian lacks.
  const user = process.getuid?.() === 0 ? 'user root;' : '';
  // As one process it keeps our user, and leaves no worker behind when it is stopped.
  const text = (port: number) => `
    ${user} daemon off; master_process off; pid "${home}/nginx.pid"; events {}
    http {
      ${temporary.join(' ')}
      types { model/gltf-binary glb; application/json json; text/html html; }
      log_format brief '$connection $status $body_bytes_sent $request_uri';
      access_log "${log}" brief;
      server {
        listen 127.0.0.1:${port};
        location = /ready { access_log off; return 204; }
        ${blocks.join('\n')}
      }
    }`;
  const server = await startDaemon((port) => {
    writeFileSync(settings, text(port));
    return [nginxProgram, '-p', home, '-e', 'stderr', '-c', settings];
  }, '/ready');

  async function takeLog(): Promise<LogEntry[]> {
    // It has one thread, so when this is answered it has logged what came before.
    await fetch(`${server.url}/ready`);
    const lines = readFileSync(log, 'utf8').split('\n').slice(0, -1);
    truncateSync(log);
    return lines.map((line) => {
      const [connection, status, bytes, path] = line.split(' ');
      return { connection: Number(connection), status: Number(status), bytes: Number(bytes), path };
    });
  }
  return { ...server, takeLog };
}
