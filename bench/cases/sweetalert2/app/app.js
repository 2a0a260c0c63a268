const REGIONS = { fra: 'Frankfurt', sgp: 'Singapore', nyc: 'New York' };
const PLANS = { Hobby: 'Hobby', Team: 'Team', Business: 'Business' };
const servers = [
  { name: 'web-1', region: 'fra', disk: 40 },
  { name: 'web-2', region: 'fra', disk: 40 },
  { name: 'db-main', region: 'nyc', disk: 160 },
];

async function record(text, body) {
  await fetch('/api/events', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
  document.querySelector('#activity').append(Object.assign(document.createElement('li'), { textContent: text }));
  render();
}

function checkName(name) {
  if (!name) return 'A server needs a name';
  if (servers.some((server) => server.name === name)) return `${name} is taken`;
}

const rowActions = {
  async Rename(server) {
    const name = await dialog({ title: 'Rename server', input: 'text', inputValue: server.name, check: checkName, showCancelButton: true });
    if (!name) return;
    const from = server.name;
    server.name = name;
    await record(`Renamed ${from} to ${name}`, { from, name });
  },
  async Resize(server) {
    const disk = await dialog({ title: 'Disk size in GB', input: 'range', inputAttributes: { min: 20, max: 200, step: 20 }, inputValue: server.disk, confirmButtonText: 'Resize' });
    if (!disk) return;
    server.disk = Number(disk);
    await record(`Resized ${server.name}`, server);
  },
  async Restart(server) {
    if (server.name.startsWith('db-')) return dialog({ type: 'error', title: 'Cannot restart', text: 'A backup of this server is running.' });
    await record(`Restarted ${server.name}`, { restart: server.name });
    dialog({ type: 'success', title: 'Restarting', text: `${server.name} will be back in a minute.` });
  },
  async Destroy(server) {
    const sure = await dialog({
      type: 'warning', title: `Destroy ${server.name}?`, text: 'Its disk will be erased.',
      showCancelButton: true, confirmButtonText: 'Yes, destroy it', cancelButtonText: 'Keep it', confirmButtonClass: 'btn-danger',
    });
    if (!sure) return;
    servers.splice(servers.indexOf(server), 1);
    await record(`Destroyed ${server.name}`, { destroy: server.name });
  },
};

const pageActions = {
  async create() {
    const step = (index, options) => dialog({ progressSteps: ['1', '2', '3'], currentProgressStep: index, confirmButtonText: 'Next', showCancelButton: true, ...options });
    const name = await step(0, { title: 'Name', input: 'text', inputPlaceholder: 'web-3', check: checkName });
    const region = name && (await step(1, { title: 'Region', input: 'select', inputOptions: REGIONS }));
    const agreed = region && (await step(2, {
      title: 'Terms', input: 'checkbox', inputPlaceholder: 'I accept the hourly price', confirmButtonText: 'Create',
      check: (checked) => (checked ? undefined : 'Accept the price to go on'),
    }));
    if (!agreed) return;
    servers.push({ name, region, disk: 20 });
    await record(`Created ${name}`, { name, region });
  },
  async invite() {
    const email = await dialog({ title: 'Invite a teammate', input: 'email', inputPlaceholder: 'name@company.test', confirmButtonText: 'Send invitation' });
    if (email) await record(`Invited ${email}`, { email });
  },
  async plan() {
    const current = document.querySelector('[data-testid=plan]');
    const plan = await dialog({ type: 'question', title: 'Choose a plan', input: 'radio', inputOptions: PLANS, inputValue: current.textContent });
    if (!plan) return;
    current.textContent = plan;
    await record(`Moved to ${plan}`, { plan });
  },
  async support() {
    const message = await dialog({ title: 'Contact support', input: 'textarea', inputPlaceholder: 'What went wrong?', confirmButtonText: 'Send', showCancelButton: true });
    if (!message) return;
    await record('Wrote to support', { message });
    dialog({ type: 'success', title: 'Message sent', html: 'Your ticket is <b>#4821</b>.' });
  },
  news() {
    dialog({ type: 'info', title: "What's new", html: '<ul><li>Singapore region</li><li>Faster disks</li><li>Team plans</li></ul>', showCloseButton: true, showConfirmButton: false });
  },
};

function render() {
  const body = document.querySelector('#servers');
  body.replaceChildren();
  for (const server of servers) {
    const row = body.insertRow();
    for (const text of [server.name, REGIONS[server.region], `${server.disk} GB`]) row.insertCell().textContent = text;
    row.insertCell().append(...Object.entries(rowActions).map(([label, action]) =>
      Object.assign(document.createElement('button'), { textContent: label, onclick: () => action(server) })));
  }
}

for (const [id, action] of Object.entries(pageActions)) document.getElementById(id).onclick = action;
render();
