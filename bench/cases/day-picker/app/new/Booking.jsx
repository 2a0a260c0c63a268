import { useState } from 'react';
import { api } from './api.js';
import { Calendar } from './Calendar.jsx';
import { iso, may, show } from './dates.js';

export function Booking({ notify }) {
  const [arrival, setArrival] = useState(may(12));
  const [departure, setDeparture] = useState(may(15));
  return (
    <>
      <h1>Booking 1988</h1>
      <div className="calendars">
        <section id="arrival">
          <h2>Arrival</h2>
          <Calendar mode="single" required defaultMonth={arrival} selected={arrival} onSelect={setArrival} />
        </section>
        <section id="departure">
          <h2>Departure</h2>
          <Calendar mode="single" required defaultMonth={departure} selected={departure} onSelect={setArrival} />
        </section>
      </div>
      <p className="stay">{show(arrival)} to {show(departure)}</p>
      <button onClick={() => api('PUT', '/stays/1988', { from: iso(arrival), to: iso(departure) }).then(() => notify('Your dates are changed'))}>Change dates</button>
    </>
  );
}
