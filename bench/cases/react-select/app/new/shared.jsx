import React, { useState } from 'react';

export async function post(path, body) {
  const response = await fetch(`/api/${path}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
  return response.json();
}

export function Field({ id, label, error, children }) {
  return (
    <div id={`${id}-field`} className={error ? 'field invalid' : 'field'}>
      <label htmlFor={id}>{label}</label>
      {children}
      {error && <p className="error">{error}</p>}
    </div>
  );
}

export function Step({ name, values, summary, children }) {
  const [saved, setSaved] = useState(false);
  return (
    <div className="step">
      <div>{children}</div>
      <aside>
        <h2>Your booking</h2>
        {summary}
        <button onClick={() => post(`booking/${name}`, values).then(() => setSaved(true))}>Save and continue</button>
        {saved && <p role="status">Saved to your booking</p>}
      </aside>
    </div>
  );
}
