import React, { useState } from 'react';
import { Dropdown } from './Dropdown.jsx';
import { Step } from './shared.jsx';

const FARES = [
  { value: 'adult', label: 'Adult', price: 40 },
  { value: 'child', label: 'Child', price: 20 },
  { value: 'senior', label: 'Senior', price: 32 },
];
const fareOf = (passenger) => FARES.find((fare) => fare.value === passenger.fare);

export function Passengers() {
  const [passengers, setPassengers] = useState([
    { first: 'Ailsa', last: 'Muir', fare: 'adult' },
    { first: 'Rory', last: 'Muir', fare: 'adult' },
    { first: 'Edith', last: 'Flett', fare: 'adult' },
  ]);
  const setFare = ({ value }, { name }) => {
    const changed = passengers.find((passenger) => passenger.last === name);
    setPassengers(passengers.map((passenger) => (passenger === changed ? { ...passenger, fare: value } : passenger)));
  };
  const total = passengers.reduce((sum, passenger) => sum + fareOf(passenger).price, 0);
  return (
    <Step name="passengers" values={{ passengers }} summary={<p data-testid="total">Fares: £{total}</p>}>
      {passengers.map((passenger) => (
        <div className="passenger" key={passenger.first}>
          <h3>{passenger.first} {passenger.last}</h3>
          <Dropdown name={passenger.last} options={FARES} value={fareOf(passenger)} onChange={setFare} isSearchable={false} />
        </div>
      ))}
    </Step>
  );
}
