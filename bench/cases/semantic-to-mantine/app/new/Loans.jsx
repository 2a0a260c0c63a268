import { useState } from 'react';
import { Badge, Button, Checkbox, Paper, Table, Tabs, Text } from '@mantine/core';
import { api } from './api.js';
import { LOANS } from './data.js';

function List({ loans, notify }) {
  const [chosen, setChosen] = useState([]);
  const toggle = (index) => setChosen(chosen.includes(index) ? chosen.filter((other) => other !== index) : [...chosen, index]);
  return (
    <>
      <Table>
        <Table.Tbody>
          {loans.map((loan, index) => (
            <Table.Tr key={loan.id}>
              <Table.Td><Checkbox aria-label="Select loan" checked={chosen.includes(index)} onChange={() => toggle(index)} /></Table.Td>
              <Table.Td>{loan.tool}</Table.Td>
              <Table.Td>{loan.member}</Table.Td>
              <Table.Td><Badge color={loan.late ? 'red' : 'green'}>{loan.late ? 'Late' : 'On time'}</Badge></Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Button disabled={!chosen.length} onClick={() => api('POST', '/reminders', { loans: chosen.map((index) => LOANS[index].id) }).then(() => notify(`Reminders sent: ${chosen.length}`))}>Remind</Button>
    </>
  );
}

export function Loans({ notify }) {
  const late = LOANS.filter((loan) => loan.late);
  return (
    <>
      <Paper id="out" p="sm" withBorder>
        <Text size="xl" className="stat-value">{late.length}</Text>
        <Text c="dimmed">Tools out</Text>
      </Paper>
      <Tabs defaultValue="all" keepMounted={false}>
        <Tabs.List>
          <Tabs.Tab value="all">All loans</Tabs.Tab>
          <Tabs.Tab value="late">Overdue</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="all"><List loans={LOANS} notify={notify} /></Tabs.Panel>
        <Tabs.Panel value="late"><List loans={late} notify={notify} /></Tabs.Panel>
      </Tabs>
    </>
  );
}
