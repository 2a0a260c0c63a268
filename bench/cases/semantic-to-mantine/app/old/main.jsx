import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Container, Menu, Message } from 'semantic-ui-react';
import 'semantic-ui-css/semantic.css';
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
      <Menu as="nav">
        {Object.entries(PAGES).map(([href, [name]]) => <Menu.Item key={href} href={href} active={name === title} content={name} />)}
      </Menu>
      <h1>{title}</h1>
      {toast && <Message positive content={toast} onDismiss={() => setToast('')} />}
      <Page notify={setToast} />
    </Container>
  );
}

createRoot(document.getElementById('root')).render(<App />);
