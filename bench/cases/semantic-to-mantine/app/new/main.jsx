import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Container, Group, MantineProvider, NavLink, Notification } from '@mantine/core';
import '@mantine/core/styles.css';
import { Loans } from './Loans.jsx';
import { Members } from './Members.jsx';
import { Rules } from './Rules.jsx';
import { Tools } from './Tools.jsx';

const PAGES = { '/': ['Tools', Tools], '/loans': ['Loans', Loans], '/members': ['Members', Members], '/rules': ['Rules', Rules] };
const [title, Page] = PAGES[location.pathname];

function App() {
  const [toast, setToast] = useState('');
  return (
    <Container>
      <Group component="nav" grow>
        {Object.entries(PAGES).map(([href, [name]]) => <NavLink key={href} href={href} active={name === title} label={name} />)}
      </Group>
      <h1>{title}</h1>
      {toast && <Notification color="green" closeButtonProps={{ 'aria-label': 'Dismiss' }} onClose={() => setToast('')}>{toast}</Notification>}
      <Page notify={setToast} />
    </Container>
  );
}

createRoot(document.getElementById('root')).render(<MantineProvider><App /></MantineProvider>);
