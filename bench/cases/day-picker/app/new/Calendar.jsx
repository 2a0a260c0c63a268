import { DayPicker } from 'react-day-picker';
import { TODAY } from './dates.js';

export function Calendar(props) {
  return <DayPicker today={TODAY} weekStartsOn={1} {...props} />;
}
