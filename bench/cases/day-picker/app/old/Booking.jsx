import { useState } from 'react';
import DayPicker from 'react-day-picker';
import { api } from './api.js';
import { TODAY, iso, may, show } from './dates.js';

export function Booking({ notify }) {
  const [arrival, setArrival] = useState(may(12));
  const [departure, setDeparture] = useState(may(15));
  return (
    <>
      <h1>Booking 1988</h1>
      <div className="calendars">
        <section id="arrival">
          <h2>Arrival</h2>
          <DayPicker initialMonth={arrival} firstDayOfWeek={1} modifiers={{ today: TODAY }} selectedDays={arrival} onDayClick={(day) => setArrival(day)} />
        </section>
        <section id="departure">
          <h2>Departure</h2>
          <DayPicker initialMonth={departure} firstDayOfWeek={1} modifiers={{ today: TODAY }} selectedDays={departure} onDayClick={(day) => setDeparture(day)} />
        </section>
      </div>
      <p className="stay">{show(arrival)} to {show(departure)}</p>
      <button onClick={() => api('PUT', '/stays/1988', { from: iso(arrival), to: iso(departure) }).then(() => notify('Your dates are changed'))}>Change dates</button>
    </>
  );
}
