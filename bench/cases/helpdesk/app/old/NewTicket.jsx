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
      {error && <p class="field-error">{error}</p>}
      <label>Requester email <input name="email" type="email" /></label>
      <label>Asset tag <input name="asset" /></label>
      <label>Description <textarea name="description" /></label>
      <button>Create ticket</button>
    </form>
  );
}
