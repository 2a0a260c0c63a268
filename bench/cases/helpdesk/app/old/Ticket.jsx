import { useState } from 'preact/hooks';
import { api } from './api.js';
import { TICKETS } from './data.js';

export function Ticket({ notify }) {
  const ticket = TICKETS.find((t) => t.id === Number(new URLSearchParams(location.search).get('id')));
  const path = `/tickets/${ticket.id}`;
  const [messages, setMessages] = useState([{ author: ticket.requester, text: 'It started on Monday.' }]);
  const [text, setText] = useState('');
  const [internal, setInternal] = useState(false);
  const [status, setStatus] = useState('Open');
  const [tags, setTags] = useState(['network', 'remote', 'vip']);
  const [watching, setWatching] = useState(false);

  async function send() {
    await api('POST', `${path}/messages`, { text, internal });
    setMessages([...messages, { author: 'Priya Nair', text, internal }]);
    setText('');
  }
  const move = (to) => api('PATCH', path, { status: to }).then(() => setStatus(to));
  const untag = (tag) => api('DELETE', `${path}/tags/${tag}`).then(() => setTags(tags.filter((t) => t !== tag)));

  return (
    <>
      <a href="/">Back to inbox</a>
      <h1>{ticket.subject}</h1>
      <p>Status: <span data-testid="status">{status}</span></p>
      <div class="actions">
        <button onClick={() => move('Solved')}>Mark as solved</button>
        <button aria-pressed={watching} onClick={() => api('PUT', `${path}/watch`, { on: !watching }).then(() => setWatching(!watching))}>Watch</button>
        <button onClick={() => api('POST', `${path}/transcript`, { to: 'requester' }).then(() => notify('Transcript sent'))}>Email transcript</button>
        <button onClick={() => api('POST', `${path}/transcript`, { to: 'me' }).then(() => notify('Transcript sent'))}>Email me a copy</button>
      </div>
      <dl class="details">
        <dt>Requester</dt><dd>{ticket.requester}</dd>
        <dt>Opened</dt><dd>{ticket.opened}</dd>
      </dl>
      <ul class="tags">
        {tags.map((tag) => <li key={tag} class="tag"><span>{tag}</span> <a href="#" onClick={() => untag(tag)}>remove</a></li>)}
      </ul>
      <section aria-label="Conversation">
        {messages.map((m) => (
          <div class="message">
            <b>{m.author}</b> {m.internal && <em>Internal</em>}
            <p class="message-body">{m.text}</p>
          </div>
        ))}
      </section>
      <textarea aria-label="Your reply" value={text} onInput={(e) => setText(e.target.value)} />
      <label><input type="checkbox" checked={internal} onChange={(e) => setInternal(e.target.checked)} /> Internal note</label>
      <button class="btn btn-primary" disabled={!text} onClick={send}>Send reply</button>
    </>
  );
}
