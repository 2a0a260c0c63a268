import { useState } from 'react';
import { Button, Checkbox, Select, TextInput } from '@mantine/core';
import { api } from './api.js';
import { PLANS } from './data.js';

export function Members({ notify }) {
  const [name, setName] = useState('');
  const [plan, setPlan] = useState('std');
  const [news, setNews] = useState(false);
  const [tried, setTried] = useState(false);

  function submit(event) {
    event.preventDefault();
    setTried(true);
    if (name) api('POST', '/members', { name, plan, news }).then(() => notify(`Welcome, ${name}`));
  }

  return (
    <form onSubmit={submit}>
      <TextInput id="name" label="Full name" value={name} error={tried && !name && 'A name is needed'} onChange={(e) => setName(e.target.value)} />
      <Select id="plan" label="Plan" data={PLANS} allowDeselect={false} value={plan} onChange={setPlan} />
      <Checkbox my="sm" label="Send the newsletter" checked={news} onChange={(e) => setNews(e.currentTarget.checked)} />
      <Button type="submit">Add member</Button>
    </form>
  );
}
