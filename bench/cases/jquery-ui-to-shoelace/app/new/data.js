export const PENS = 10;
export const RATES = { standard: 14, suite: 22 };

export const guests = [
  { id: 31, name: 'Biscuit', wing: 'Garden', owner: 'R. Okafor', notes: 'Hides under the blanket.' },
  { id: 32, name: 'Marlowe', wing: 'Barn', owner: 'T. Lindqvist', notes: 'One tablet with supper.' },
  { id: 33, name: 'Pickle', wing: 'Garden', owner: 'S. Haddad', notes: 'Bolts when the door opens.' },
  { id: 34, name: 'Tofu', wing: 'Barn', owner: 'J. Moreau', notes: 'Likes to be brushed.' },
];

export const post = (path, body = {}) =>
  fetch(`/api${path}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
