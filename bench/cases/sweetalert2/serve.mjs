import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';

const [version, port] = process.argv.slice(2);
if (!['old', 'new'].includes(version) || !Number(port)) {
  console.error('usage: node serve.mjs old|new PORT');
  process.exit(2);
}

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.json': 'application/json', '.png': 'image/png' };
const CSP = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'";
const read = (path) => readFileSync(new URL(path, import.meta.url));

function send(res, status, ext, body) {
  res.writeHead(status, { 'content-type': TYPES[ext], 'content-security-policy': CSP });
  res.end(body);
}

const files = {
  '/': ['app/index.html'],
  '/app.js': [`app/dialog-${version}.js`, 'app/app.js'],
  '/vendor/sweetalert2.js': [`node_modules/app-${version}/dist/sweetalert2.min.js`],
  '/vendor/sweetalert2.css': [`node_modules/app-${version}/dist/sweetalert2.min.css`],
};

createServer((req, res) => {
  const path = req.url.split('?')[0];
  if (req.method !== 'GET' && path.startsWith('/api/')) return req.resume().on('end', () => send(res, 200, '.json', '{"ok":true}'));
  if (!files[path]) return send(res, 404, '.json', '{"error":"not found"}');
  send(res, 200, extname(files[path][0]), files[path].map(read).join('\n'));
}).listen(Number(port), '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${port}`));
