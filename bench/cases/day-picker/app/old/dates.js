// The season's demo data is set in May 2025.
export const TODAY = new Date(2025, 4, 6, 12);
export const may = (day) => new Date(2025, 4, day, 12);
export const show = (date) => date.toLocaleDateString('en-GB', { day: 'numeric', month: 'long', year: 'numeric' });
export const iso = (date) => [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((n) => String(n).padStart(2, '0')).join('-');
export const nights = (from, to) => Math.round((to - from) / 864e5);
