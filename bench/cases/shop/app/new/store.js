import { reactive, watch } from '/vue.js';

export const products = [
  { sku: 'assam', name: 'Assam Breakfast', kind: 'Black', price: 650, stock: 40, origin: 'India', brew: '4 minutes at 100 °C' },
  { sku: 'earl', name: 'Earl Grey', kind: 'Black', price: 720, stock: 12, origin: 'Sri Lanka', brew: '3 minutes at 95 °C' },
  { sku: 'sencha', name: 'Sencha', kind: 'Green', price: 980, stock: 3, origin: 'Japan', brew: '2 minutes at 75 °C' },
  { sku: 'jasmine', name: 'Jasmine Pearls', kind: 'Green', price: 1240, stock: 0, origin: 'China', brew: '3 minutes at 80 °C' },
  { sku: 'rooibos', name: 'Rooibos', kind: 'Herbal', price: 540, stock: 25, origin: 'South Africa', brew: '6 minutes at 100 °C' },
];
export const orders = [
  { id: 'FL-4907', placed: '2 May 2024', status: 'Packing', total: 1960 },
  { id: 'FL-4411', placed: '9 March 2024', status: 'Delivered', total: 1370 },
  { id: 'FL-3982', placed: '14 January 2024', status: 'Delivered', total: 540 },
];
export const addresses = [
  { id: 11, label: 'Home', street: '4 Mill Lane, Ludlow', main: true },
  { id: 12, label: 'Work', street: '80 Canal Street, Leeds', main: false },
  { id: 13, label: 'Cottage', street: '2 Shore Road, Tenby', main: false },
];

export const store = reactive({ lines: JSON.parse(localStorage.cart ?? '[]'), flash: '' });
watch(() => JSON.stringify(store.lines), (json) => (localStorage.cart = json), { flush: 'sync' });

export const product = (sku) => products.find((p) => p.sku === sku);
export const money = (pence) => `£${(pence / 100).toFixed(2)}`;
export const subtotal = () => store.lines.reduce((sum, line) => sum + product(line.sku).price * line.qty, 0);
export const api = (method, path, body) =>
  fetch(`/api${path}`, { method, headers: { 'content-type': 'application/json' }, body: body && JSON.stringify(body) }).then((r) => r.json());

export async function add(sku, qty = 1) {
  await api('POST', '/cart', { sku, qty });
  const line = store.lines.find((l) => l.sku === sku);
  if (line) line.qty += qty;
  else store.lines.push({ sku, qty });
  store.flash = `${product(sku).name} added`;
}
