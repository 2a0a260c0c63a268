import { useState } from 'preact/hooks';
import { api } from './api.js';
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
      <h1>Inbox</h1>
      <input type="search" placeholder="Search tickets" value={query} onInput={(e) => setQuery(e.target.value)} />
      <label>
        Priority
        <select value={priority} onChange={(e) => setPriority(e.target.value)}>
          {['All', 'Urgent', 'High', 'Normal', 'Low'].map((p) => <option>{p}</option>)}
        </select>
      </label>
      <button onClick={() => api('POST', '/exports', { ids: shown.map((t) => t.id) }).then(() => notify('We will email you the file'))}>Export CSV</button>
      <table class="tickets">
        <thead>
          <tr><th>Subject</th><th>Requester</th><th>Assignee</th><th>Priority</th><th>Due</th><th /></tr>
        </thead>
        <tbody>
          {shown.map((t) => (
            <tr key={t.id} data-testid="ticket-row">
              <td><a href={`/ticket?id=${t.id}`}>{t.subject}</a></td>
              <td class="requester">{t.requester}</td>
              <td class="assignee">{t.assignee || 'Unassigned'}</td>
              <td class="priority">{t.priority}</td>
              <td class="due">{t.due}</td>
              <td><button onClick={() => take(t)}>Take</button></td>
            </tr>
          ))}
        </tbody>
      </table>
      {!shown.length && <p class="empty">No tickets match</p>}
    </>
  );
}
