import { guests, PENS, post, RATES } from './data.js';

$.fx.off = true;
const notify = (text) => $('#notice').text(text).prop('hidden', false);
let leaving;

function render() {
  const wing = $('#wing').val();
  const body = $('#guests tbody').empty();
  for (const guest of guests.filter((g) => !wing || g.wing === wing)) {
    const row = $(`<tr><td>${guest.name}</td><td>${guest.wing}</td><td>${guest.owner}</td><td></td></tr>`).appendTo(body);
    const action = (label, icon, run) => $('<button>').text(label).button({ icon, showLabel: false }).on('click', run).appendTo(row.children().last());
    action('Open record', 'ui-icon-document', () => {
      $('#record').dialog('option', 'title', guest.name).dialog('open').find('p').text(guest.notes);
    });
    action('Message owner', 'ui-icon-mail-closed', async () => {
      await post(`/guests/${guest.id}/update`);
      notify('Update sent');
    });
    action('Check out', 'ui-icon-extlink', () => {
      leaving = guest;
      $('#leave').dialog('open').find('p').text(`Is ${guest.name} going home?`);
    });
  }
  $('#occupancy').progressbar({ value: (guests.length * 100) / PENS });
}

function quote() {
  const form = new FormData($('form')[0]);
  $('#quote').text(`£${form.get('nights') * RATES[form.get('pen')]}`);
}

$('#tabs').tabs();
$('#reports, form button, #rounds button, #save').button();
$(':radio, :checkbox').checkboxradio();

$('#wing').selectmenu({ change: render });
$('#reports').on('click', () => $('#report-menu').toggle());
$('#report-menu').menu({
  async select(event, { item }) {
    $(this).hide();
    await post('/reports', { report: item.data('report') });
    notify('Sent to the printer');
  },
});
$('#record').dialog({ autoOpen: false, modal: true });
$('#leave').dialog({
  autoOpen: false,
  modal: true,
  buttons: {
    async Confirm() {
      await post(`/guests/${leaving.id}/checkout`);
      guests.splice(guests.indexOf(leaving), 1);
      $(this).dialog('close');
      render();
    },
    Cancel() {
      $(this).dialog('close');
    },
  },
});

$('#nights').spinner({ min: 1, stop: quote });
$('#diet').selectmenu();
$('form')
  .on('input change', quote)
  .on('submit', async function (event) {
    event.preventDefault();
    const stay = Object.fromEntries(new FormData(this));
    $('#problem').prop('hidden', !!stay.cat);
    if (!stay.cat) return;
    await post('/guests', stay);
    notify(`${stay.cat} is checked in`);
  });

$('#rounds').accordion({ heightStyle: 'content', collapsible: true, active: false });
$('#rounds button').on('click', async function () {
  await post('/rounds', { round: this.dataset.round });
  notify('Round logged');
});

$('#heating').slider({ min: 14, max: 26, value: 18, slide: (event, { value }) => $('#degrees').text(`${value} °C`) });
$('#save').on('click', async () => {
  await post('/settings', {
    heating: $('#heating').slider('value'),
    photos: $('#photos').prop('checked'),
    reminders: $('#reminders').prop('checked'),
  });
  notify('Settings saved');
});

render();
quote();
