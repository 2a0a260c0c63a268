import { useState } from 'preact/hooks';
import { api } from './api.js';

const BLANK = { subject: '', email: '', asset: '', description: '' };

export function NewTicket({ notify }) {
  const [error, setError] = useState('');

  async function submit(event) {
    event.preventDefault();
    const fields = { ...BLANK, ...Object.fromEntries(new FormData(event.target)) };
    setError(fields.subject ? '' : 'Enter a subject');
    if (fields.subject) notify(`Ticket ${(await api('POST', '/tickets', fields)).id} created`);
  }

  return (
    <form onSubmit={submit}>
      <h1>New ticket</h1>
      <label>Subject <input name="subject" /></label>
      {error && <p class="text-sm text-red" role="alert">{error}</p>}
      <div class="grid gap-3">
        <label>Customer email <input name="email" type="email" /></label>
        <label>CC email <input name="cc" type="email" disabled placeholder="Team plan only" /></label>
        <div>
          <label for="asset">Device tag</label>
          <input id="asset" placeholder="LT-0000" />
        </div>
      </div>
      <label>What happened? <textarea name="description" /></label>
      <button class="rounded bg-brand">Submit ticket</button>
    </form>
  );
}
