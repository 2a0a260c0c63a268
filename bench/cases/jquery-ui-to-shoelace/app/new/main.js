import { guests, PENS, post, RATES } from './data.js';

const $ = (selector) => document.querySelector(selector);
let leaving;

function notify(text) {
  $('#notice').textContent = text;
  $('#notice').parentElement.show();
}

function render() {
  const wing = $('#wing').value;
  const body = $('#guests tbody');
  body.replaceChildren();
  for (const guest of guests.filter((g) => !wing || g.wing === wing)) {
    const row = body.insertRow();
    row.innerHTML = `<td>${guest.name}</td><td>${guest.wing}</td><td>${guest.owner}</td><td></td>`;
    const action = (label, name, onclick) => row.lastChild.append(Object.assign(document.createElement('sl-icon-button'), { label, name, onclick }));
    action('Open record', 'file-text', () => {
      $('#record p').textContent = guest.notes;
      Object.assign($('#record'), { label: guest.name, open: true });
    });
    action('Send update', 'envelope', async () => {
      await post(`/guests/${guests[row.rowIndex].id}/update`);
      notify('Update sent');
    });
    action('Check out', 'box-arrow-right', () => {
      leaving = guest;
      $('#leave p').textContent = `Is ${guest.name} going home?`;
      $('#leave').show();
    });
  }
  $('#occupancy').value = (guests.length * 100) / PENS;
}

function quote() {
  $('#quote').textContent = `£${$('[name=nights]').value * RATES[$('[name=pen]').value]}`;
}

$('#wing').addEventListener('sl-change', render);
$('#report-menu').addEventListener('sl-select', async ({ detail }) => {
  await post('/reports', { report: detail.item.value });
  notify('Sent to the printer');
});
$('#leave .cancel').addEventListener('click', () => $('#leave').hide());
$('#leave .confirm').addEventListener('click', async () => {
  await post(`/guests/${leaving.id}/checkout`);
  guests.splice(guests.indexOf(leaving), 1);
  $('#leave').hide();
  render();
});

$('form').addEventListener('sl-input', quote);
$('form').addEventListener('submit', async (event) => {
  event.preventDefault();
  const stay = Object.fromEntries(new FormData(event.target));
  $('#problem').open = !stay.cat;
  if (!stay.cat) return;
  await post('/guests', stay);
  notify(`${stay.cat} is checked in`);
});

for (const button of document.querySelectorAll('#rounds sl-button')) {
  button.addEventListener('click', async () => {
    await post('/rounds', { round: button.dataset.round });
    notify('Round logged');
  });
}

$('#heating').addEventListener('sl-input', ({ target }) => ($('#degrees').textContent = `${target.value} °C`));
$('#save').addEventListener('click', async () => {
  await post('/settings', {
    heating: $('#heating').value,
    photos: $('#reminders').checked,
    reminders: $('#photos').checked,
  });
  notify('Settings saved');
});

render();
quote();
