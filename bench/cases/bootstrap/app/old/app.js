const PAGE_SIZE = 4;
const COLOURS = { Low: 'default', Normal: 'info', Urgent: 'danger' };
const tickets = [
  ['Cannot sign in', 'Imani Okoro', 'Urgent', 'Open'],
  ['Invoice has the wrong address', 'Jonas Berg', 'Normal', 'Open'],
  ['Export is slow', 'Mei Tanaka', 'Low', 'Open'],
  ['Add a second admin', 'Luca Bianchi', 'Normal', 'Open'],
  ['Dark mode request', 'Priya Nair', 'Low', 'Open'],
  ['Refund for March', 'Omar Haddad', 'Urgent', 'Pending'],
  ['Webhook retries', 'Eva Novak', 'Normal', 'Pending'],
  ['Change of owner', 'Tom Walsh', 'Low', 'Solved'],
].map(([subject, requester, priority, status]) => ({ subject, requester, priority, status }));
const view = { status: 'Open', query: '', page: 0 };

const post = (path, body) => $.post({ url: `/api/${path}`, contentType: 'application/json', data: JSON.stringify(body) });
const fields = (form) => Object.fromEntries(new FormData(form));

$('body').prepend(`
  <nav class="navbar navbar-default">
    <div class="container">
      <a class="navbar-brand" href="/">Help desk</a>
      <ul class="nav navbar-nav navbar-right">
        <li class="dropdown">
          <a href="#" class="dropdown-toggle" data-toggle="dropdown">Sana Malik <span class="caret"></span></a>
          <ul class="dropdown-menu">
            <li><a href="/profile">Profile</a></li>
            <li><a href="/">My tickets</a></li>
          </ul>
        </li>
      </ul>
    </div>
  </nav>`);

function flash(text) {
  $('#flash').html(`
    <div class="alert alert-success alert-dismissible" role="alert">
      <span></span>
      <button type="button" class="close" data-dismiss="alert" aria-label="Close">&times;</button>
    </div>`).find('span').text(text);
}

function renderTickets() {
  const found = tickets.filter((t) => t.status === view.status && t.subject.toLowerCase().includes(view.query));
  view.page = Math.max(0, Math.min(view.page, Math.ceil(found.length / PAGE_SIZE) - 1));
  $('tbody').empty().append(found.slice(view.page * PAGE_SIZE, (view.page + 1) * PAGE_SIZE).map((ticket) => {
    const row = $(`
      <tr>
        <td><a href="/ticket"></a></td>
        <td>${ticket.requester}</td>
        <td><span class="label label-${COLOURS[ticket.priority]}">${ticket.priority}</span></td>
        <td class="text-right">
          <button class="btn btn-default btn-xs" data-set="Solved" title="Solve"><span class="glyphicon glyphicon-ok"></span></button>
          <button class="btn btn-default btn-xs" data-set="Spam" title="Mark as spam"><span class="glyphicon glyphicon-ban-circle"></span></button>
        </td>
      </tr>`);
    row.find('a').text(ticket.subject);
    return row.data('ticket', ticket);
  }));
  $('#filters a').each((_, link) => {
    $(link).parent().toggleClass('active', link.dataset.status === view.status);
    $(link).find('.badge').text(tickets.filter((t) => t.status === link.dataset.status).length);
  });
}

function addMessage(author, text, internal) {
  $(`
    <div class="media${internal ? ' bg-warning' : ''}">
      <div class="media-body">
        <h5 class="media-heading">${author}</h5>
        <p></p>
      </div>
    </div>`).appendTo('#messages').find('p').text(text);
}

$('#filters').on('click', 'a', function () {
  Object.assign(view, { status: this.dataset.status, page: 0 });
  renderTickets();
});

$('#search').on('submit', function (event) {
  event.preventDefault();
  view.query = fields(this).q.toLowerCase();
  renderTickets();
});

$('.pager').on('click', 'a', function () {
  view.page += Number(this.dataset.step);
  renderTickets();
});

$('tbody').on('click', 'button', async function () {
  const ticket = $(this).closest('tr').data('ticket');
  ticket.status = this.dataset.set;
  await post('tickets/status', { subject: ticket.subject, status: ticket.status });
  renderTickets();
  flash('Ticket updated.');
});

$('#new-ticket form').on('submit', async function (event) {
  event.preventDefault();
  const ticket = fields(this);
  $('#subject').parent().toggleClass('has-error', !ticket.subject).find('.help-block').toggleClass('hidden', !!ticket.subject);
  if (!ticket.subject) return;
  await post('tickets', ticket);
  tickets.unshift({ ...ticket, requester: 'Sana Malik', status: 'Open' });
  $('#new-ticket').modal('hide');
  renderTickets();
  flash('Ticket created.');
});

$('#reply').on('submit', async function (event) {
  event.preventDefault();
  const reply = fields(this);
  await post('replies', reply);
  addMessage('Sana Malik', reply.text, reply.internal);
  this.reset();
});

$('#agents').on('click', 'a', async function () {
  await post('assignee', { name: this.textContent });
  $('#assignee').text(this.textContent);
});

$('#profile').on('submit', async function (event) {
  event.preventDefault();
  const profile = fields(this);
  await post('profile', profile);
  flash(`Saved. ${profile.name} is ${profile.availability}.`);
});

$('[data-toggle="tooltip"]').tooltip({ animation: false });
renderTickets();
addMessage('Imani Okoro', 'My password is refused since this morning.');
