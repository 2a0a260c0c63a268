import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build, stop } from 'esbuild';

const [version, port] = process.argv.slice(2);
if (!['old', 'new'].includes(version) || !Number(port)) {
  console.error('usage: node serve.mjs old|new PORT');
  process.exit(2);
}
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.json': 'application/json' };
const CSP = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'";
const read = (path) => readFileSync(new URL(path, import.meta.url));

function send(res, status, ext, body) {
  res.writeHead(status, { 'content-type': TYPES[ext], 'content-security-policy': CSP });
  res.end(body);
}

const { outputFiles } = await build({
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  entryPoints: [`app/${version}/main.jsx`],
  alias: { 'semantic-ui-react': 'app-old', '@mantine/core': 'app-new' },
  external: ['*.eot', '*.eot?#iefix', '*.svg', '*.svg#icons', '*.ttf', '*.woff', '*.png'],
  loader: { '.woff2': 'dataurl' },
  logLevel: 'error',
  jsx: 'automatic',
  define: { 'process.env.NODE_ENV': '"production"' },
  outdir: 'out',
  bundle: true,
  minify: true,
  write: false,
});
await stop();
const bundle = (ext) => outputFiles.find((file) => file.path.endsWith(ext)).contents;

// Semantic UI's stylesheet imports a web font from another host.
const styles = Buffer.from(bundle('.css')).toString().replace(/@import\s*("[^"]*"|url\([^)]*\));/g, '');
const PAGES = ['/', '/loans', '/members', '/rules'];

createServer((req, res) => {
  const { pathname: path } = new URL(req.url, 'http://127.0.0.1');
  if (req.method !== 'GET' && path.startsWith('/api/')) return req.resume().on('end', () => send(res, 200, '.json', '{"id":2051}'));
  if (PAGES.includes(path)) return send(res, 200, '.html', read('app/index.html'));
  if (path === '/app.js') return send(res, 200, '.js', bundle('.js'));
  if (path === '/app.css') return send(res, 200, '.css', styles);
  send(res, 404, '.json', '{"error":"not found"}');
}).listen(Number(port), '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${port}`));
