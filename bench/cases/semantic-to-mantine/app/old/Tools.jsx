import { useState } from 'react';
import { Button, Dropdown, Input, Modal, Pagination, Table } from 'semantic-ui-react';
import { api } from './api.js';
import { TOOLS } from './data.js';

export function Tools({ notify }) {
  const [tools, setTools] = useState(TOOLS);
  const [query, setQuery] = useState('');
  const [page, setPage] = useState(1);
  const [retiring, setRetiring] = useState(null);
  const found = tools.filter((tool) => tool.name.toLowerCase().includes(query.toLowerCase()));

  async function retire() {
    await api('DELETE', `/tools/${retiring.id}`);
    setTools(tools.filter((tool) => tool !== retiring));
    setRetiring(null);
  }
  const mark = (tool, state) => api('PATCH', `/tools/${tool.id}`, { state }).then(() => notify(`${tool.name} updated`));

  return (
    <>
      <Input icon="search" placeholder="Find a tool" value={query} onChange={(e) => setQuery(e.target.value)} />
      <Table celled>
        <Table.Header>
          <Table.Row>{['Tool', 'Shelf', 'Deposit', ''].map((name) => <Table.HeaderCell key={name}>{name}</Table.HeaderCell>)}</Table.Row>
        </Table.Header>
        <Table.Body>
          {found.slice(page * 3 - 3, page * 3).map((tool) => (
            <Table.Row key={tool.id}>
              <Table.Cell>{tool.name}</Table.Cell>
              <Table.Cell>{tool.shelf}</Table.Cell>
              <Table.Cell>£{tool.deposit}</Table.Cell>
              <Table.Cell>
                <Dropdown text="Actions">
                  <Dropdown.Menu>
                    <Dropdown.Item text="Send for repair" onClick={() => mark(tool, 'repair')} />
                    <Dropdown.Item text="Report missing" onClick={() => mark(tool, 'missing')} />
                    <Dropdown.Item text="Retire" onClick={() => setRetiring(tool)} />
                  </Dropdown.Menu>
                </Dropdown>
              </Table.Cell>
            </Table.Row>
          ))}
        </Table.Body>
      </Table>
      <Pagination activePage={page} totalPages={Math.ceil(found.length / 3)} onPageChange={(e, { activePage }) => setPage(activePage)} />
      <Modal size="tiny" open={!!retiring} onClose={() => setRetiring(null)}>
        <Modal.Header>Retire {retiring?.name}?</Modal.Header>
        <Modal.Actions>
          <Button onClick={() => setRetiring(null)}>Keep</Button>
          <Button negative onClick={retire}>Retire it</Button>
        </Modal.Actions>
      </Modal>
    </>
  );
}
