import { useState } from 'preact/hooks';
import { api } from './api.js';
import { IconButton } from './IconButton.jsx';
import { MACROS } from './data.js';

export function Macros({ notify }) {
  const [macros, setMacros] = useState(MACROS);
  const sorted = [...macros].sort((a, b) => a.name.localeCompare(b.name));

  async function remove(index) {
    const macro = macros[index];
    await api('DELETE', `/macros/${macro.id}`);
    setMacros(macros.filter((m) => m !== macro));
    notify('Reply deleted');
  }
  async function copy(macro) {
    const { id } = await api('POST', '/macros', { from: macro.id });
    setMacros([...macros, { id, name: `${macro.name} (copy)`, uses: 0 }]);
  }

  return (
    <>
      <h1>Saved replies</h1>
      <ul id="macros">
        {sorted.map((m, index) => (
          <li key={m.id} class="flex gap-3 p-4 rounded border">
            <span class="font-bold">{m.name}</span>
            <span class="ml-auto text-sm">used {m.uses} times</span>
            <IconButton icon="copy" label="Duplicate" onClick={() => copy(m)} />
            <IconButton icon="trash" label="Delete" onClick={() => remove(index)} />
          </li>
        ))}
      </ul>
    </>
  );
}
