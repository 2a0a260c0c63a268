import { useState } from 'react';
import { render } from 'react-dom';
import 'react-day-picker/lib/style.css';
import { Booking } from './Booking.jsx';
import { Closures } from './Closures.jsx';
import { Guides } from './Guides.jsx';
import { Stay } from './Stay.jsx';
import './app.css';

const Page = { '/': Stay, '/guides': Guides, '/booking': Booking, '/closures': Closures }[location.pathname];

function App() {
  const [notice, setNotice] = useState('');
  return (
    <>
      <nav>
        <a href="/">Book a hut</a>
        <a href="/guides">Guided walks</a>
        <a href="/booking">My booking</a>
        <a href="/closures">Warden</a>
      </nav>
      <main><Page notify={setNotice} /></main>
      {notice && <p role="alert">{notice}</p>}
    </>
  );
}

render(<App />, document.getElementById('root'));
