export const TICKETS = [
  { id: 1041, subject: 'Printer jams on tray two', requester: 'Mina Okafor', assignee: 'Theo Brandt', priority: 'High', opened: '3 Mar', due: '5 Mar' },
  { id: 1042, subject: 'VPN drops every hour', requester: 'Luis Ferro', assignee: 'Priya Nair', priority: 'Urgent', opened: '4 Mar', due: '6 Mar' },
  { id: 1043, subject: 'Invoice shows old address', requester: 'Hana Sato', assignee: '', priority: 'Low', opened: '4 Mar', due: '14 Mar' },
  { id: 1044, subject: 'Laptop for a new starter', requester: 'Owen Price', assignee: 'Theo Brandt', priority: 'Normal', opened: '7 Mar', due: '12 Mar' },
];
export const MACROS = [
  { id: 7, name: 'Ask for a screenshot', uses: 48 },
  { id: 8, name: 'Password reset steps', uses: 112 },
  { id: 9, name: 'Holiday hours', uses: 5 },
];
