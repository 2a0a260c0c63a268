import { useState } from 'react';
import { api } from './api.js';
import { Calendar } from './Calendar.jsx';
import { TODAY, iso, may, show } from './dates.js';

const WALKS = [
  { date: may(10), booked: 3, left: 9 },
  { date: may(17), booked: 10, left: 2 },
  { date: may(31), booked: 6, left: 6 },
];
const dates = (walks) => walks.map((walk) => walk.date);

export function Guides({ notify }) {
  const [day, setDay] = useState();
  const [month, setMonth] = useState(TODAY);
  return (
    <>
      <h1>Guided walks</h1>
      <Calendar
        mode="single"
        showWeekNumber
        month={month}
        onMonthChange={setMonth}
        selected={day}
        onSelect={setDay}
        modifiers={{ walk: dates(WALKS), scarce: dates(WALKS.filter((walk) => walk.booked <= 3)) }}
        modifiersClassNames={{ walk: 'has-walk', scarce: 'few-places' }}
      />
      {day && <h2>{show(day)}</h2>}
      <button disabled={!day} onClick={() => api('POST', '/walks', { day: iso(month) }).then(() => notify('You are on the list'))}>Join the walk</button>
    </>
  );
}
