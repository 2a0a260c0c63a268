import { render } from 'preact';
import { useState } from 'preact/hooks';
import { Inbox } from './Inbox.jsx';
import { Macros } from './Macros.jsx';
import { NewTicket } from './NewTicket.jsx';
import { Profile } from './Profile.jsx';
import { Ticket } from './Ticket.jsx';
import './app.css';

const Page = { '/': Inbox, '/ticket': Ticket, '/new': NewTicket, '/macros': Macros, '/profile': Profile }[location.pathname];

function App() {
  const [flash, setFlash] = useState('');
  const [signedIn, setSignedIn] = useState(true);
  if (!signedIn) return <h1>You are signed out</h1>;
  return (
    <>
      <header class="flex gap-3 p-4 bg-slate">
        <strong>Kestrel Desk</strong>
        <nav class="flex gap-3">
          <a href="/">Inbox</a>
          <a href="/macros">Saved replies</a>
          <a href="/profile">Account</a>
        </nav>
        <a href="/new" class="ml-auto rounded bg-brand">New ticket</a>
        <button class="rounded border" onClick={() => setSignedIn(false)}>Log out</button>
      </header>
      <main class="p-4">
        {flash && <p class="p-4 rounded bg-green" role="status">{flash}</p>}
        <Page notify={setFlash} />
      </main>
    </>
  );
}

render(<App />, document.getElementById('root'));
