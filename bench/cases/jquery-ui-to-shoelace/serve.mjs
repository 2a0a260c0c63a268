import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, stop } from 'esbuild';

const [version, port] = process.argv.slice(2);
if (!['old', 'new'].includes(version) || !Number(port)) {
  console.error('usage: node serve.mjs old|new PORT');
  process.exit(2);
}
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.json': 'application/json', '.svg': 'image/svg+xml' };
const CSP = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'";

function send(res, status, ext, body) {
  res.writeHead(status, { 'content-type': TYPES[ext] ?? 'application/octet-stream', 'content-security-policy': CSP });
  res.end(body);
}

function sendFile(res, path) {
  try {
    send(res, 200, extname(path), readFileSync(new URL(path, import.meta.url)));
  } catch {
    send(res, 404, '.json', '{"error":"not found"}');
  }
}

// Shoelace ships as hundreds of modules; one bundle keeps the page quick.
const { outputFiles } = await build({
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  entryPoints: ['app/new/shoelace.js'],
  alias: { '@shoelace-style/shoelace': 'app-new' },
  format: 'esm',
  bundle: true,
  minify: true,
  write: false,
});
await stop();

createServer((req, res) => {
  const { pathname: path } = new URL(req.url, 'http://127.0.0.1');
  if (req.method !== 'GET' && path.startsWith('/api/')) return req.resume().on('end', () => send(res, 200, '.json', '{}'));
  if (path === '/shoelace.js') return send(res, 200, '.js', outputFiles[0].contents);
  if (path === '/jquery.js') return sendFile(res, 'node_modules/jquery/dist/jquery.min.js');
  if (path.startsWith('/lib/')) return sendFile(res, `node_modules/app-${version}${path.slice('/lib'.length)}`);
  sendFile(res, `app/${version}${path === '/' ? '/index.html' : path}`);
}).listen(Number(port), '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${port}`));
