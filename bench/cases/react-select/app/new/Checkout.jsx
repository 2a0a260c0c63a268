import React, { useState } from 'react';
import { Dropdown } from './Dropdown.jsx';
import { Field, post } from './shared.jsx';

const COUNTRIES = [
  { code: 'FO', name: 'Faroe Islands' },
  { code: 'IS', name: 'Iceland' },
  { code: 'NO', name: 'Norway' },
  { code: 'GB', name: 'United Kingdom' },
];

export function Checkout() {
  const [country, setCountry] = useState(null);
  const [tried, setTried] = useState(false);
  const [reference, setReference] = useState(null);
  async function submit(event) {
    event.preventDefault();
    setTried(true);
    if (country) setReference((await post('bookings', Object.fromEntries(new FormData(event.target)))).reference);
  }
  if (reference) return <h2>Booking {reference} is confirmed</h2>;
  return (
    <form className="step" onSubmit={submit}>
      <div>
        <Field id="email" label="Email">
          <input id="email" name="email" type="email" />
        </Field>
        <Field id="country" label="Billing country" error={tried && !country && 'We need your billing country'}>
          <Dropdown inputId="country" name="country" options={COUNTRIES} getOptionLabel={(option) => option.name} value={country} onChange={setCountry} />
        </Field>
      </div>
      <aside>
        <p>You pay at the port.</p>
        <button>Confirm booking</button>
      </aside>
    </form>
  );
}
