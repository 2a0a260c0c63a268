import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';

const [version, port] = process.argv.slice(2);
if (!['old', 'new'].includes(version) || !Number(port)) {
  console.error('usage: node serve.mjs old|new PORT');
  process.exit(2);
}
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.json': 'application/json', '.woff2': 'font/woff2' };
const CSP = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'";
const read = (path) => readFileSync(new URL(path, import.meta.url));

function send(res, status, ext, body) {
  res.writeHead(status, { 'content-type': TYPES[ext], 'content-security-policy': CSP });
  res.end(body);
}

const files = {
  '/vendor/vue.js': 'node_modules/vue/dist/vue.min.js',
  '/vendor/vuetify.js': `node_modules/app-${version}/dist/vuetify.min.js`,
  '/vendor/vuetify.css': `node_modules/app-${version}/dist/vuetify.min.css`,
  '/vendor/material-icons.css': 'node_modules/material-icons/iconfont/filled.css',
  '/vendor/material-icons.woff2': 'node_modules/material-icons/iconfont/material-icons.woff2',
  '/vendor/mdi.css': 'node_modules/@mdi/font/css/materialdesignicons.min.css',
  '/fonts/materialdesignicons-webfont.woff2': 'node_modules/@mdi/font/fonts/materialdesignicons-webfont.woff2',
};
for (const page of ['', 'products', 'orders', 'settings']) files[`/${page}`] = `app/${version}/index.html`;
for (const name of ['main', 'shared', 'overview', 'products', 'orders', 'settings']) files[`/src/${name}.js`] = `app/${version}/${name}.js`;

const data = {
  '/api/overview': { revenueCents: 1284050, openOrders: 3, lowStock: 2 },
  '/api/products': [
    ['Oak stool', 'Furniture', 14, 8900],
    ['Linen napkins', 'Textiles', 120, 1800],
    ['Desk lamp', 'Lighting', 9, 6450],
    ['Wool blanket', 'Textiles', 31, 9500],
    ['Side table', 'Furniture', 4, 14900],
    ['Paper lantern', 'Lighting', 58, 1250],
    ['Coat rack', 'Furniture', 17, 7200],
    ['Floor lamp', 'Lighting', 2, 18900],
  ].map(([name, category, stock, cents], i) => ({ id: 101 + i, name, category, stock, cents })),
  '/api/orders': [
    ['Maren Holt', 'Open', ['Oak stool', 'Desk lamp']],
    ['Tariq Aziz', 'Open', ['Wool blanket']],
    ['Lucia Ferro', 'Open', ['Paper lantern', 'Linen napkins', 'Coat rack']],
    ['Noor Visser', 'Shipped', ['Side table']],
    ['Kenji Mori', 'Shipped', ['Floor lamp']],
  ].map(([customer, status, lines], i) => ({ id: 5001 + i, customer, status, lines })),
  '/api/settings': { shop: 'Tolva Home', alerts: true, recipients: ['buying@example.com', 'floor@example.com'], stocktake: '2024-03-08' },
};

createServer((req, res) => {
  const path = req.url.split('?')[0];
  if (req.method !== 'GET' && path.startsWith('/api/')) return req.resume().on('end', () => send(res, 200, '.json', '{"ok":true}'));
  if (data[path]) return send(res, 200, '.json', JSON.stringify(data[path]));
  if (!files[path]) return send(res, 404, '.json', '{"error":"not found"}');
  send(res, 200, extname(files[path]), read(files[path]));
}).listen(Number(port), '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${port}`));
