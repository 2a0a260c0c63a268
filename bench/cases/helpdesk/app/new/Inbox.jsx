import { useState } from 'preact/hooks';
import { api } from './api.js';
import { IconButton } from './IconButton.jsx';
import { TICKETS } from './data.js';

export function Inbox({ notify }) {
  const [tickets, setTickets] = useState(TICKETS);
  const [query, setQuery] = useState('');
  const [priority, setPriority] = useState('All');
  const shown = tickets.filter((t) => t.subject.toLowerCase().includes(query.toLowerCase()) && ['All', t.priority].includes(priority));

  async function take(ticket) {
    await api('PATCH', `/tickets/${ticket.id}`, { assignee: 'Priya Nair' });
    setTickets(tickets.map((t) => (t === ticket ? { ...t, assignee: 'Priya Nair' } : t)));
    notify('Assigned to you');
  }

  return (
    <>
      <div class="flex gap-3">
        <h1>Inbox</h1>
        <input type="search" class="rounded border" placeholder="Search tickets" value={query} onInput={(e) => setQuery(e.target.value)} />
        <IconButton icon="download" label="Export as CSV" onClick={() => api('POST', '/exports', { ids: tickets.map((t) => t.id) }).then(() => notify('We will email you the file'))} />
      </div>
      <fieldset class="flex gap-3 rounded border">
        <legend>Priority</legend>
        {['All', 'Urgent', 'High', 'Normal', 'Low'].map((p) => (
          <label><input type="radio" name="priority" checked={p === priority} onChange={() => setPriority(p)} /> {p}</label>
        ))}
      </fieldset>
      <div class="grid gap-3" data-testid="ticket-list">
        {shown.map((t) => (
          <article key={t.id} class="p-4 rounded border" data-testid="ticket-card">
            <h2><a href={`/ticket?id=${t.id}`}>{t.subject}</a></h2>
            <p class="text-sm">From <span class="font-bold" data-testid="card-requester">{t.requester}</span></p>
            <div class="flex gap-3 text-sm">
              <span class="rounded bg-slate">{t.priority}</span>
              <span>Due <time data-testid="card-due">{t.opened}</time></span>
              <span class="ml-auto" data-testid="card-assignee">{t.assignee || 'Unassigned'}</span>
              <button class="rounded border" onClick={() => take(t)}>Assign to me</button>
            </div>
          </article>
        ))}
      </div>
      {!shown.length && <p class="text-sm">No tickets match</p>}
      <p class="text-sm">Taking a call? <a href="/new">New ticket for a caller</a></p>
    </>
  );
}
