import { useState } from 'preact/hooks';
import { api } from './api.js';
import { MACROS } from './data.js';

export function Macros({ notify }) {
  const [macros, setMacros] = useState(MACROS);

  async function remove(macro) {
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
      <h1>Canned replies</h1>
      <ul id="macros">
        {macros.map((m) => (
          <li key={m.id}>
            <b>{m.name}</b> <span>used {m.uses} times</span> <button onClick={() => copy(m)}>Duplicate</button> <button onClick={() => remove(m)}>Delete</button>
          </li>
        ))}
      </ul>
    </>
  );
}
