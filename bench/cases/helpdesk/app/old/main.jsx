import { render } from 'preact';
import { useState } from 'preact/hooks';
import { api } from './api.js';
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
      <nav class="sidebar">
        <strong>Kestrel Desk</strong>
        <a href="/">Inbox</a>
        <a href="/new">New ticket</a>
        <a href="/macros">Canned replies</a>
        <a href="/profile">Profile</a>
        <a href="#" id="sign-out" onClick={() => api('DELETE', '/session').then(() => setSignedIn(false))}>Sign out</a>
      </nav>
      <main>
        {flash && <p class="flash" role="status">{flash}</p>}
        <Page notify={setFlash} />
      </main>
    </>
  );
}

render(<App />, document.getElementById('root'));
