const PAGE_SIZE = 4;
const COLOURS = { Low: 'secondary', Normal: 'info', Urgent: 'danger' };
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
  <nav class="navbar navbar-expand bg-body-tertiary">
    <div class="container">
      <a class="navbar-brand" href="/">Help desk</a>
      <ul class="navbar-nav ms-auto">
        <li class="nav-item dropdown">
          <a href="#" class="nav-link dropdown-toggle" role="button" data-bs-toggle="dropdown">Sana Malik</a>
          <ul class="dropdown-menu">
            <li><a class="dropdown-item" href="/profile">Profile</a></li>
            <li><a class="dropdown-item" href="/">My tickets</a></li>
          </ul>
        </li>
      </ul>
    </div>
  </nav>`);

function flash(text) {
  $('#flash').html(`
    <div class="alert alert-success alert-dismissible" role="alert">
      <span></span>
      <button type="button" class="btn-close" data-bs-dismiss="alert" aria-label="Close"></button>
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
        <td><span class="badge text-bg-${COLOURS[ticket.priority]}">${ticket.priority}</span></td>
        <td class="text-end">
          <button class="btn btn-outline-secondary btn-sm" data-set="Solved">Solve</button>
          <button class="btn btn-outline-secondary btn-sm" data-set="Spam">Mark as spam</button>
        </td>
      </tr>`);
    row.find('a').text(ticket.subject);
    return row.data('ticket', ticket);
  }));
  $('#filters a').each((_, link) => {
    $(link).toggleClass('active', link.dataset.status === view.status);
    $(link).find('.badge').text(tickets.filter((t) => t.status === link.dataset.status).length);
  });
}

function addMessage(author, text, internal) {
  $(`
    <div class="d-flex${internal ? ' bg-warning-subtle' : ''}">
      <div class="flex-grow-1">
        <h5 class="mt-0">${author}</h5>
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
  $('#subject').toggleClass('is-invalid', !ticket.subject);
  if (!ticket.subject) return;
  await post('tickets', ticket);
  tickets.unshift({ ...ticket, requester: 'Sana Malik', status: 'Open' });
  bootstrap.Modal.getInstance('#new-ticket').hide();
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

$('#agents').on('click', 'button', async function () {
  await post('assignee', { name: this.textContent });
  $('#assignee').text(this.textContent);
});

$('#profile').on('submit', async function (event) {
  event.preventDefault();
  const profile = fields(this);
  await post('profile', profile);
  flash(`Saved. ${profile.name} is ${profile.availability}.`);
});

$('[data-bs-toggle="tooltip"]').each((_, element) => new bootstrap.Tooltip(element, { animation: false }));
renderTickets();
addMessage('Imani Okoro', 'My password is refused since this morning.');
