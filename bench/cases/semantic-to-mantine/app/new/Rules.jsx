import { useState } from 'react';
import { Accordion, Button, Switch } from '@mantine/core';
import { api } from './api.js';

const RULES = [
  ['Loan period', 'Tools go out for seven days.'],
  ['Late fees', 'Each late day costs £1.'],
];

export function Rules({ notify }) {
  const [rules, setRules] = useState({ renewals: true, holds: false });
  const flip = (key) => () => setRules({ ...rules, [key]: !rules[key] });
  return (
    <>
      <Accordion>
        {RULES.map(([title, content]) => (
          <Accordion.Item key={title} value={title}>
            <Accordion.Control>{title}</Accordion.Control>
            <Accordion.Panel>{content}</Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion>
      <Switch my="sm" label="Allow renewals" checked={rules.renewals} onChange={flip('renewals')} />
      <Switch my="sm" label="Allow holds" defaultChecked={rules.holds} />
      <Button onClick={() => api('PUT', '/rules', rules).then(() => notify('Rules saved'))}>Save rules</Button>
    </>
  );
}
