export const TOOLS = [
  { id: 1, name: 'Cordless drill', shelf: 'A2', deposit: 20 },
  { id: 2, name: 'Hedge trimmer', shelf: 'C1', deposit: 35 },
  { id: 3, name: 'Tile cutter', shelf: 'B4', deposit: 15 },
  { id: 4, name: 'Wallpaper steamer', shelf: 'B1', deposit: 10 },
  { id: 5, name: 'Orbital sander', shelf: 'A3', deposit: 25 },
];
export const LOANS = [
  { id: 71, tool: 'Ladder', member: 'Ines Duarte', late: false },
  { id: 72, tool: 'Jigsaw', member: 'Karl Mertens', late: true },
  { id: 73, tool: 'Pressure washer', member: 'Yara Haddad', late: false },
  { id: 74, tool: 'Socket set', member: 'Noel Byrne', late: true },
];
export const PLANS = [
  { value: 'std', label: 'Standard' },
  { value: 'con', label: 'Concession' },
  { value: 'fam', label: 'Household' },
];
