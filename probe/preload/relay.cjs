// @ts-check
// Answers darn's questions about a held page.
const { build } = require('./chains.cjs');
const { identify, markup, outline, read } = require('./page.cjs');

/**
 * @typedef {object} Held
 * @property {any} [root] the frame that the step's locator starts from
 * @property {(links: any[], timeout: number) => Promise<any>} [attempt] makes the step's call with other links
 */

/** @type {WeakMap<object, Promise<any>>} */
const sessions = new WeakMap();

/** @type {Record<string, (scene: Required<Held>, params: any) => Promise<unknown>>} */
const OPERATIONS = {
  // The snapshot is taken in the frame in which the locator ends.
  read: ({ root }, { links }) => build(root, links).evaluateAll(read),
  // Playwright's selector engine rejects some of what it is offered, and that is an answer too.
  match: ({ root }, { chains }) => Promise.all(chains.map(async (/** @type {any[]} */ links) => build(root, links).evaluateAll(identify))
    .map((/** @type {Promise<number[]>} */ ids) => ids.catch(() => null))),
  attempt: async ({ attempt }, { links, timeout }) => (await attempt(links, timeout)).matches,
  testid: async ({ root }) => /\[([^=]+)=/.exec(build(root, [{ method: 'getByTestId', arg: { value: 'x' } }])._selector)?.[1],
  markup: ({ root }, { links }) => build(root, links).evaluateAll(markup),
  outline: ({ root }, { links, reveal }) => build(root, links).evaluateAll(outline, reveal),
  async secrets({ root }) {
    const page = root.page();
    const stored = await page.evaluate('[localStorage, sessionStorage].flatMap(Object.entries)').catch(() => []);
    const cookies = /** @type {any[]} */ (await page.context().cookies()).map((cookie) => [cookie.name, cookie.value]);
    return { cookies, stored };
  },
  async cdp({ root }, { method, params }) {
    const page = root.page();
    if (!sessions.has(page)) sessions.set(page, page.context().newCDPSession(page));
    return (await sessions.get(page)).send(method, params);
  },
};

/** @type {(scene: Held | undefined, op: string, params: object) => Promise<unknown>} */
exports.serve = async (scene, op, params) => {
  if (!scene?.root) throw new Error('the step has ended');
  // As internal calls, darn's looks stay out of the test's steps and trace.
  return scene.root._wrapApiCall(() => OPERATIONS[op](/** @type {Required<Held>} */ (scene), params), { internal: true });
};
