import { useState } from 'react';
import DayPicker from 'react-day-picker';
import { api } from './api.js';
import { TODAY, iso, may, show } from './dates.js';

const WALKS = [may(10), may(17), may(31)];
const FEW_PLACES = [may(17)];

export function Guides({ notify }) {
  const [day, setDay] = useState();
  return (
    <>
      <h1>Guided walks</h1>
      <DayPicker initialMonth={TODAY} firstDayOfWeek={1} showWeekNumbers selectedDays={day} modifiers={{ today: TODAY, walk: WALKS, scarce: FEW_PLACES }} onDayClick={(date) => setDay(date)} />
      {day && <h2>{show(day)}</h2>}
      <button disabled={!day} onClick={() => api('POST', '/walks', { day: iso(day) }).then(() => notify('You are on the list'))}>Join the walk</button>
    </>
  );
}
