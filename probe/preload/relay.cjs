// @ts-check
// Answers darn's questions about a held page.
const { build } = require('./chains.cjs');
const { holdings, identify, markup, read, reveal, shown } = require('./page.cjs');

/**
 * @typedef {object} Held
 * @property {any} [root] the frame that the step's locator starts from
 * @property {(links: any[], timeout: number) => Promise<any>} [attempt] makes the step's call with other links
 */

/** @type {WeakMap<object, Promise<any>>} */
const sessions = new WeakMap();

/** @type {(page: any) => any[]} the frames that have a document: a question to any other would wait for one */
const framesOf = (page) => page.frames().filter((/** @type {any} */ frame) => frame.url());

/** @type {(frame: any, question: () => unknown) => Promise<any>} JSON crosses the wire many times faster than objects do */
const askFrame = async (frame, question) => JSON.parse(await frame.evaluate(`JSON.stringify((${question})())`));

/** @type {(frame: any) => Promise<object[]>} */
async function shownIn(frame) {
  const at = frame.parentFrame() ? await (await frame.frameElement()).boundingBox() : { x: 0, y: 0 };
  const texts = /** @type {ReturnType<typeof shown>} */ (at ? await askFrame(frame, shown) : []);
  return texts.map(({ text, box: [x, y, width, height] }) => ({ text, box: [x + at.x, y + at.y, width, height] }));
}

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
  async layout({ root }, { links }) {
    const marked = build(root, links);
    const { boxes, framed } = await marked.evaluateAll(reveal).catch(() => ({ boxes: [] }));
    // Only Playwright can tell where a frame lies in the page, and asking it is slow.
    /** @type {(box: number[], index: number) => Promise<number[] | undefined>} */
    const onPage = async (box, index) => {
      if (!framed) return box;
      const at = await marked.nth(index).boundingBox({ timeout: 1000 }).catch(() => null);
      return at && [at.x, at.y, at.width, at.height];
    };
    const [marks, texts, scale] = await Promise.all([
      Promise.all(boxes.map(onPage)),
      // Without the main frame's texts, the answer fails, and no screenshot is kept.
      Promise.all(framesOf(root.page()).map((frame) => (frame.parentFrame() ? shownIn(frame).catch(() => []) : shownIn(frame)))),
      root.page().evaluate('devicePixelRatio'),
    ]);
    return { marks: marks.filter(Boolean), texts: texts.flat(), scale };
  },
  async secrets({ root }) {
    const page = root.page();
    const found = await Promise.all(framesOf(page).map((frame) => askFrame(frame, holdings).catch(() => ({ stored: [], embedded: [] }))));
    const cookies = /** @type {any[]} */ (await page.context().cookies()).map((cookie) => [cookie.name, cookie.value]);
    return { cookies, stored: found.flatMap((f) => f.stored), embedded: found.flatMap((f) => f.embedded) };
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
