export const toast = Vue.observable({ open: false, text: '' });

export const notify = (text) => Object.assign(toast, { open: true, text });

export const euros = (amount) => amount.toLocaleString('en-IE', { style: 'currency', currency: 'EUR' });

export async function api(path, method = 'GET', body) {
  const response = await fetch(`/api/${path}`, { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
  return response.json();
}
