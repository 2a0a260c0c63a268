export async function api(method, path, body) {
  const response = await fetch(`/api${path}`, { method, headers: { 'content-type': 'application/json' }, body: body && JSON.stringify(body) });
  return response.json();
}
