import React, { useState } from 'react';
import { components } from 'react-select';
import { AsyncDropdown, CreatableDropdown, Dropdown } from './Dropdown.jsx';
import { Field, Step } from './shared.jsx';

const CABINS = [
  { value: 'seat', label: 'Reclining seat' },
  { value: 'inner', label: 'Inner cabin' },
  { value: 'outer', label: 'Sea view cabin' },
];
const EXTRAS = [
  { value: 'breakfast', label: 'Breakfast', price: 12 },
  { value: 'lounge', label: 'Lounge pass', price: 18 },
  { value: 'kennel', label: 'Kennel', price: 9 },
  { value: 'wifi', label: 'Wi-Fi', price: 5 },
];
const DIETS = ['Vegetarian', 'Vegan', 'Gluten free'].map((label) => ({ value: label, label }));

const findHotels = (query) => (query ? fetch(`/api/hotels?q=${encodeURIComponent(query)}`).then((response) => response.json()) : Promise.resolve([]));

export function Cabin() {
  const [cabin, setCabin] = useState(new URLSearchParams(location.search).get('offer'));
  const chosen = CABINS.find((option) => option.value === cabin);
  return (
    <Step name="cabin" values={{ cabin }} summary={<p className="berth">{chosen?.label ?? 'No berth'}</p>}>
      <Field id="cabin" label="Where will you sleep?">
        <Dropdown inputId="cabin" options={CABINS} value={cabin} onChange={(option) => setCabin(option.value)} />
      </Field>
    </Step>
  );
}

const ClearExtras = ({ innerProps, ...props }) => (
  <components.ClearIndicator {...props} innerProps={{ ...innerProps, 'aria-hidden': false, 'aria-label': 'Remove all extras' }} />
);

export function Extras() {
  const [extras, setExtras] = useState(EXTRAS.slice(0, 2));
  const [diet, setDiet] = useState(null);
  const [hotel, setHotel] = useState(null);
  return (
    <Step
      name="extras"
      values={{ extras: extras.map((extra) => extra.value), diet: diet?.value, hotel: hotel?.value }}
      summary={<p data-testid="total">Extras: £{extras.reduce((sum, extra) => sum + extra.price, 0)}</p>}
    >
      <Field id="extras" label="On board">
        <Dropdown inputId="extras" options={EXTRAS} value={extras} onChange={setExtras} isMulti components={{ ClearIndicator: ClearExtras }} />
      </Field>
      <Field id="diet" label="Dietary needs">
        <CreatableDropdown inputId="diet" options={DIETS} value={diet} onChange={setDiet} />
      </Field>
      <Field id="hotel" label="Shuttle to your hotel">
        <AsyncDropdown inputId="hotel" loadOptions={findHotels} value={hotel} onChange={setHotel} />
      </Field>
    </Step>
  );
}
