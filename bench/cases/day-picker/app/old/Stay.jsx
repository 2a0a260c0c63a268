import { useState } from 'react';
import DayPicker, { DateUtils } from 'react-day-picker';
import { api } from './api.js';
import { TODAY, iso, may, nights, show } from './dates.js';

const FULL = [may(24), may(25)];

export function Stay({ notify }) {
  const [range, setRange] = useState({});
  const { from, to } = range;
  return (
    <>
      <h1>Book a hut</h1>
      <DayPicker
        initialMonth={TODAY}
        fromMonth={TODAY}
        firstDayOfWeek={1}
        selectedDays={[from, range]}
        disabledDays={[{ before: TODAY }, ...FULL]}
        modifiers={{ today: TODAY }}
        onDayClick={(day, { disabled }) => disabled || setRange(DateUtils.addDayToRange(day, range))}
      />
      <p data-testid="summary">{from && to ? `${nights(from, to)} nights from ${show(from)}` : 'Choose your nights'}</p>
      <button onClick={() => setRange({})}>Clear dates</button>
      <button disabled={!to} onClick={() => api('POST', '/stays', { from: iso(from), to: iso(to) }).then(({ id }) => notify(`Booking ${id} is confirmed`))}>Reserve</button>
    </>
  );
}
