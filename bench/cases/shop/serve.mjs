import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';

const [version, port] = process.argv.slice(2);
if (!['old', 'new'].includes(version) || !Number(port)) {
  console.error('usage: node serve.mjs old|new PORT');
  process.exit(2);
}
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.json': 'application/json' };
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

createServer((req, res) => {
  const { pathname: path } = new URL(req.url, 'http://127.0.0.1');
  if (req.method !== 'GET' && path.startsWith('/api/')) return req.resume().on('end', () => send(res, 200, '.json', '{"id":"FL-5120"}'));
  if (path === '/vue.js') return sendFile(res, `node_modules/app-${version}/dist/vue.esm-browser.prod.js`);
  sendFile(res, extname(path) ? `app/${version}${path}` : 'app/index.html');
}).listen(Number(port), '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${port}`));
