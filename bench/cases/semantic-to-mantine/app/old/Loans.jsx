import { useState } from 'react';
import { Button, Checkbox, Label, Statistic, Tab, Table } from 'semantic-ui-react';
import { api } from './api.js';
import { LOANS } from './data.js';

function List({ loans, notify }) {
  const [chosen, setChosen] = useState([]);
  const toggle = (id) => setChosen(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);
  return (
    <>
      <Table>
        <Table.Body>
          {loans.map((loan) => (
            <Table.Row key={loan.id}>
              <Table.Cell><Checkbox checked={chosen.includes(loan.id)} onChange={() => toggle(loan.id)} /></Table.Cell>
              <Table.Cell>{loan.tool}</Table.Cell>
              <Table.Cell>{loan.member}</Table.Cell>
              <Table.Cell><Label color={loan.late ? 'red' : 'green'}>{loan.late ? 'Late' : 'On time'}</Label></Table.Cell>
            </Table.Row>
          ))}
        </Table.Body>
      </Table>
      <Button disabled={!chosen.length} onClick={() => api('POST', '/reminders', { loans: chosen }).then(() => notify(`Reminders sent: ${chosen.length}`))}>Remind</Button>
    </>
  );
}

export function Loans({ notify }) {
  const late = LOANS.filter((loan) => loan.late);
  const pane = (menuItem, loans) => ({ menuItem, render: () => <Tab.Pane key={menuItem}><List loans={loans} notify={notify} /></Tab.Pane> });
  return (
    <>
      <Statistic id="out" size="tiny" label="Tools out" value={LOANS.length} />
      <Tab panes={[pane('All loans', LOANS), pane('Overdue', late)]} />
    </>
  );
}
