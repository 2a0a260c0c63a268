import { useState } from 'react';
import { Accordion, Button, Checkbox } from 'semantic-ui-react';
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
      <Accordion styled panels={RULES.map(([title, content]) => ({ key: title, title, content }))} />
      <Checkbox toggle label="Allow renewals" checked={rules.renewals} onChange={flip('renewals')} />
      <Checkbox toggle label="Allow holds" checked={rules.holds} onChange={flip('holds')} />
      <Button primary onClick={() => api('PUT', '/rules', rules).then(() => notify('Rules saved'))}>Save rules</Button>
    </>
  );
}
