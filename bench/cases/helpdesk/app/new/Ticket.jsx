import { useState } from 'preact/hooks';
import { api } from './api.js';
import { IconButton } from './IconButton.jsx';
import { TICKETS } from './data.js';
import styles from './Ticket.module.css';

export function Ticket({ notify }) {
  const ticket = TICKETS.find((t) => t.id === Number(new URLSearchParams(location.search).get('id')));
  const path = `/tickets/${ticket.id}`;
  const [messages, setMessages] = useState([{ author: ticket.requester, text: 'It started on Monday.' }]);
  const [text, setText] = useState('');
  const [audience, setAudience] = useState('everyone');
  const [status, setStatus] = useState('Open');
  const [tags, setTags] = useState(['network', 'remote', 'vip']);
  const [watching, setWatching] = useState(false);

  async function send({ internal = false }) {
    await api('POST', `${path}/messages`, { text, internal });
    setMessages([...messages, { author: 'Priya Nair', text, internal }]);
    setText('');
  }
  const move = (to) => api('PATCH', path, { status: to }).then(() => setStatus(to));
  const untag = (tag) => api('DELETE', `${path}/tags/${tag}`).then(() => setTags(tags.filter((t) => t !== tag)));

  return (
    <div class={styles.layout}>
      <div>
        <a href="/">Back to inbox</a>
        <h1>{ticket.subject}</h1>
        <section aria-label="Conversation">
          {messages.map((m) => (
            <div class={styles.bubble}>
              <b>{m.author}</b> {m.internal && <em>Internal</em>}
              <p class={styles.text}>{m.text}</p>
            </div>
          ))}
        </section>
        <textarea class="rounded border" aria-label="Your reply" value={text} onInput={(e) => setText(e.target.value)} />
        <label><input type="checkbox" checked={audience === 'agents'} onChange={(e) => setAudience(e.target.checked ? 'agents' : 'everyone')} /> Private note</label>
        <button class="rounded bg-brand" disabled={!text} onClick={() => send({ audience })}>Send reply</button>
      </div>
      <aside aria-label="Ticket details">
        <p>Status: <span class="rounded bg-slate" data-testid="ticket-status">{status}</span></p>
        <div class="grid gap-3">
          <button class="rounded bg-brand" onClick={() => move('Solved')}>Resolve</button>
          <button class="rounded border" aria-pressed={watching} onClick={() => api('PUT', `${path}/watch`, { on: !watching }).then(() => setWatching(!watching))}>Follow</button>
          <button class="rounded border" onClick={() => api('POST', `${path}/transcript`, { to: 'me' }).then(() => notify('Transcript sent'))}>Email me the transcript</button>
        </div>
        <dl class="grid text-sm">
          <dt>Requester</dt><dd>{ticket.requester}</dd>
          <dt>Opened</dt><dd>{ticket.opened}</dd>
          <dt>Due</dt><dd>{ticket.due}</dd>
        </dl>
        <ul>
          {tags.map((tag) => <li key={tag} class={styles.chip}><span>{tag}</span> <IconButton icon="close" label={`Remove ${tag}`} onClick={() => untag(tag)} /></li>)}
        </ul>
      </aside>
    </div>
  );
}
