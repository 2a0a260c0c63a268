import { useState } from 'react';
import { api } from './api.js';
import { Calendar } from './Calendar.jsx';
import { TODAY, iso, may, nights, show } from './dates.js';

const FULL = [may(24), may(25)];

export function Stay({ notify }) {
  const [range, setRange] = useState({});
  const { from, to } = range;
  return (
    <>
      <h1>Book a hut</h1>
      <Calendar
        mode="range"
        startMonth={TODAY}
        selected={from && range}
        disabled={[{ before: TODAY }, ...FULL]}
        onSelect={(next) => setRange(next ?? {})}
      />
      <p data-testid="summary">{from && to ? `${nights(from, to)} nights from ${show(from)}` : 'Choose your nights'}</p>
      <button onClick={() => setRange({})}>Clear dates</button>
      <button disabled={!to} onClick={() => api('POST', '/stays', { from: iso(from), to: iso(to) }).then(({ id }) => notify(`Booking ${id} is confirmed`))}>Reserve</button>
    </>
  );
}
