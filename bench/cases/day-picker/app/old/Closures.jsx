import { useState } from 'react';
import DayPicker, { DateUtils } from 'react-day-picker';
import { api } from './api.js';
import { TODAY, iso, may } from './dates.js';

export function Closures({ notify }) {
  const [days, setDays] = useState([may(8), may(9)]);
  const toggle = (day, { selected }) => setDays(selected ? days.filter((d) => !DateUtils.isSameDay(d, day)) : [...days, day]);
  return (
    <>
      <h1>Closed days</h1>
      <DayPicker initialMonth={TODAY} firstDayOfWeek={1} modifiers={{ today: TODAY }} selectedDays={days} onDayClick={toggle} />
      <button onClick={() => api('PUT', '/closures', { days: days.map(iso) }).then(() => notify('Closures published'))}>Publish</button>
    </>
  );
}
