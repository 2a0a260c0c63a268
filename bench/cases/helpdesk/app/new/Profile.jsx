import { useState } from 'preact/hooks';
import { api } from './api.js';

export function Profile({ notify }) {
  const [name, setName] = useState('Priya Nair');
  const [away, setAway] = useState(false);
  return (
    <>
      <h1>Account</h1>
      <label>Name shown to customers <input class="rounded border" name="displayName" value={name} onInput={(e) => setName(e.target.value)} /></label>
      <label><input type="checkbox" checked={away} onChange={(e) => setAway(e.target.checked)} /> Out of office</label>
      {away && <p>New tickets go to the team queue.</p>}
      <button class="rounded bg-brand" onClick={() => api('PUT', '/profile', { name, away }).then(() => notify('Profile saved'))}>Save changes</button>
    </>
  );
}
