import { useState } from 'react';
import { api } from './api.js';
import { Calendar } from './Calendar.jsx';
import { iso, may } from './dates.js';

export function Closures({ notify }) {
  const [days, setDays] = useState([may(8), may(9)]);
  return (
    <>
      <h1>Closed days</h1>
      <Calendar mode="multiple" selected={days} onSelect={(all, day) => setDays([day])} />
      <button onClick={() => api('PUT', '/closures', { days: days.map(iso) }).then(() => notify('Closures published'))}>Publish</button>
    </>
  );
}
