import { useState } from 'preact/hooks';
import { api } from './api.js';

export function Profile({ notify }) {
  const [name, setName] = useState('Priya Nair');
  const [away, setAway] = useState(false);
  return (
    <>
      <h1>Profile</h1>
      <label>Display name <input id="display-name" value={name} onInput={(e) => setName(e.target.value)} /></label>
      <label><input type="checkbox" checked={away} onChange={(e) => setAway(e.target.checked)} /> Out of office</label>
      {away && <p>New tickets go to the team queue.</p>}
      <button onClick={() => api('PUT', '/profile', { name, away }).then(() => notify('Profile saved'))}>Save</button>
    </>
  );
}
