import { useState } from 'react';
import { Button, Group, Menu, Modal, Pagination, Table, TextInput } from '@mantine/core';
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
      <TextInput placeholder="Find a tool" value={query} onChange={(e) => setQuery(e.target.value)} />
      <Table withColumnBorders>
        <Table.Thead>
          <Table.Tr>{['Tool', 'Shelf', 'Deposit', ''].map((name) => <Table.Th key={name}>{name}</Table.Th>)}</Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {found.slice(page * 3 - 3, page * 3).map((tool) => (
            <Table.Tr key={tool.id}>
              <Table.Td>{tool.name}</Table.Td>
              <Table.Td>{tool.shelf}</Table.Td>
              <Table.Td>£{tool.deposit}</Table.Td>
              <Table.Td>
                <Menu>
                  <Menu.Target><Button variant="subtle">Actions</Button></Menu.Target>
                  <Menu.Dropdown>
                    <Menu.Item onClick={() => mark(tool, 'repair')}>Send for repair</Menu.Item>
                    <Menu.Item onClick={() => mark(tool, 'repair')}>Report as missing</Menu.Item>
                    <Menu.Item color="red" onClick={() => setRetiring(tool)}>Retire</Menu.Item>
                  </Menu.Dropdown>
                </Menu>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Pagination value={page} total={Math.ceil(found.length / 3)} onChange={setPage} />
      <Modal size="sm" opened={!!retiring} onClose={() => setRetiring(null)} title={`Retire ${retiring?.name ?? 'tool'}?`}>
        <Group justify="flex-end">
          <Button variant="default" onClick={() => setRetiring(null)}>Keep</Button>
          <Button color="red" onClick={retire}>Retire it</Button>
        </Group>
      </Modal>
    </>
  );
}
