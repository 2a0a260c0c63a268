// @ts-check
// Remembers how each locator was made, and makes locators from darn's description of them.
const { fileURLToPath } = require('node:url');
const { isRegExp } = require('node:util').types;

/** @typedef {{ root: any, links: any[] }} Chain the frame that a locator starts from, and its calls */

const MAKERS = ['locator', 'getByRole', 'getByLabel', 'getByPlaceholder', 'getByText', 'getByAltText', 'getByTitle',
  'getByTestId', 'filter', 'first', 'last', 'nth', 'or', 'and', 'frameLocator', 'contentFrame', 'owner', 'describe', 'visible'];
const MAX_FRAMES = 8;

/** @type {WeakMap<object, Chain>} */
const chains = new WeakMap();
// Playwright's makers call each other. Only the outermost call is the suite's.
let making = false;

/** @returns {{ file: string, line: number, column: number }[]} the suite's own frames, source-mapped by Playwright */
function stack() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const lines = (new Error().stack ?? '').split('\n');
  Error.stackTraceLimit = limit;
  return lines.flatMap((line) => {
    const frame = /^\s*at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*):(\d+):(\d+)\)?$/.exec(line);
    if (!frame || frame[1].includes('/node_modules/')) return [];
    return [{ file: frame[1].startsWith('file:') ? fileURLToPath(frame[1]) : frame[1], line: +frame[2], column: +frame[3] }];
  }).slice(0, MAX_FRAMES);
}

/** @type {(value: any) => object} */
const encodeText = (value) => (isRegExp(value) ? { value: value.source, regex: true, flags: value.flags } : { value: String(value) });
/** @type {(text: any) => string | RegExp} */
const decodeText = (text) => (text?.regex ? new RegExp(text.value, text.flags) : text?.value ?? '');

/** @type {(method: string, args: any[]) => object} */
function encode(method, [first, second]) {
  if (method === 'visible') return { method: 'filter', options: { visible: true }, stack: stack() };
  /** @type {any} */
  const link = { method, stack: stack() };
  if (method === 'nth') link.index = Number(first);
  else if (chains.has(first)) link.other = chains.get(first)?.links;
  else if (method !== 'filter' && first !== undefined) link.arg = encodeText(first);
  for (const [key, value] of Object.entries((method === 'filter' ? first : second) ?? {})) {
    if (value === undefined || value === null) continue;
    if (key === 'name' || key === 'hasText' || key === 'hasNotText') link[key] = encodeText(value);
    else if (key === 'has' || key === 'hasNot') link[key] = chains.get(value)?.links;
    else if (key === 'exact') link.exact = !!value;
    else link.options = { ...link.options, [key]: value };
  }
  return link;
}

/** @type {(root: any, links: any[]) => any} */
function decode(root, links) {
  return links.reduce((from, link) => {
    if (!MAKERS.includes(link.method)) throw new Error(`${link.method} makes no locator`);
    const options = { ...link.options };
    for (const key of ['name', 'hasText', 'hasNotText']) if (link[key]) options[key] = decodeText(link[key]);
    for (const key of ['has', 'hasNot']) if (link[key]) options[key] = decode(root, link[key]);
    if (link.exact) options.exact = true;
    if (link.method === 'filter') return from.filter(options);
    if (link.method === 'nth') return from.nth(link.index ?? 0);
    return from[link.method](link.other ? decode(root, link.other) : decodeText(link.arg), options);
  }, root);
}

/** @type {<T>(make: () => T) => T} */
function unseen(make) {
  const before = making;
  making = true;
  try {
    return make();
  } finally {
    making = before;
  }
}

/**
 * @param {any} prototype of Frame, Locator or FrameLocator
 * @param {boolean} starts whether chains start here
 */
function track(prototype, starts) {
  for (const method of MAKERS) {
    const original = prototype[method];
    if (typeof original !== 'function') continue;
    prototype[method] = function (/** @type {any[]} */ ...args) {
      const from = starts ? { root: this, links: [] } : chains.get(this);
      if (making || !from) return original.apply(this, args);
      const made = unseen(() => original.apply(this, args));
      chains.set(made, method === 'describe' ? from : { root: from.root, links: [...from.links, encode(method, args)] });
      return made;
    };
  }
}

module.exports = {
  stack,
  track,
  /** @type {(locator: object) => Chain | undefined} */
  chainOf: (locator) => chains.get(locator),
  /** @type {(root: any, links: any[]) => any} */
  build: (root, links) => unseen(() => decode(root, links)),
};
