// The build bundles the page with this, and puts the result inside the program: see cmake/viewer.cmake.
import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'warn',
  worker: { format: 'es' },
  build: { emptyOutDir: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 2000, reportCompressedSize: false },
});
