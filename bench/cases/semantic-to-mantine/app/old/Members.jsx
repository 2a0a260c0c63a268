import { useState } from 'react';
import { Form } from 'semantic-ui-react';
import { api } from './api.js';
import { PLANS } from './data.js';

export function Members({ notify }) {
  const [name, setName] = useState('');
  const [plan, setPlan] = useState('std');
  const [news, setNews] = useState(false);
  const [tried, setTried] = useState(false);

  function submit() {
    setTried(true);
    if (name) api('POST', '/members', { name, plan, news }).then(() => notify(`Welcome, ${name}`));
  }

  return (
    <Form onSubmit={submit}>
      <Form.Input id="name" label="Full name" value={name} error={tried && !name && 'A name is needed'} onChange={(e) => setName(e.target.value)} />
      <Form.Select id="plan" label="Plan" options={PLANS} value={plan} onChange={(e, { value }) => setPlan(value)} />
      <Form.Checkbox label="Send the newsletter" checked={news} onChange={(e, { checked }) => setNews(checked)} />
      <Form.Button primary>Add member</Form.Button>
    </Form>
  );
}
