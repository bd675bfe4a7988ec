import { server } from './server.ts';

document.title = (await server.status()).out;
