import React, { useState } from 'react';
import Select from 'react-select';
import { Field, Step } from './shared.jsx';

const PORTS = ['Aberdeen', 'Kirkwall', 'Lerwick', 'Scrabster', 'Stromness'].map((label) => ({ value: label.slice(0, 3).toUpperCase(), label }));
const SAILINGS = [
  { value: '0830', label: '14 June, 08:30' },
  { value: '1315', label: '14 June, 13:15 (full)', disabled: true },
  { value: '1900', label: '14 June, 19:00' },
];
const VEHICLES = [
  { value: 'bicycle', label: 'Bicycle' },
  { value: 'car', label: 'Car' },
  { value: 'camper', label: 'Camper van' },
];

export function Crossing() {
  const [from, setFrom] = useState(PORTS[0]);
  const [to, setTo] = useState(null);
  const [sailing, setSailing] = useState(null);
  const swap = () => {
    setFrom(to);
    setTo(from);
  };
  return (
    <Step
      name="crossing"
      values={{ from: from?.value, to: to?.value, sailing: sailing?.value }}
      summary={<p data-testid="route">{from && to ? `${from.label} to ${to.label}` : 'No route yet'}</p>}
    >
      <Field id="from" label="Leaving from">
        <Select inputProps={{ id: 'from' }} options={PORTS} value={from} onChange={setFrom} clearable={false} />
      </Field>
      <Field id="to" label="Going to">
        <Select inputProps={{ id: 'to' }} options={PORTS.filter((port) => port !== from)} value={to} onChange={setTo} clearable={false} placeholder="Pick a port" />
      </Field>
      <p><button onClick={swap}>Swap ports</button></p>
      <Field id="sailing" label="Sailing">
        <Select inputProps={{ id: 'sailing' }} options={SAILINGS} value={sailing} onChange={setSailing} searchable={false} clearable={false} />
      </Field>
    </Step>
  );
}

export function Vehicle() {
  const [vehicle, setVehicle] = useState(VEHICLES[1]);
  return (
    <Step name="vehicle" values={{ vehicle: vehicle?.value ?? null }} summary={<p>{vehicle ? `Deck space: ${vehicle.label}` : 'Foot passengers only'}</p>}>
      <Field id="vehicle" label="What are you bringing?">
        <Select inputProps={{ id: 'vehicle' }} options={VEHICLES} value={vehicle} onChange={setVehicle} placeholder="No vehicle" />
      </Field>
    </Step>
  );
}
