// @ts-check
// Holds each step of a test until darn lets it go. Every decision is darn's: this file hooks and relays.
const { AsyncLocalStorage } = require('node:async_hooks');
const { build, chainOf, stack, track } = require('./chains.cjs');
const clock = require('./clock.cjs');
const { serve } = require('./relay.cjs');
const { connect } = require('./wire.cjs');

const SELECTOR_CALLS = ['check', 'click', 'dblclick', 'dispatchEvent', 'fill', 'focus', 'getAttribute', 'hover', 'innerHTML',
  'innerText', 'inputValue', 'isChecked', 'isDisabled', 'isEditable', 'isEnabled', 'isHidden', 'isVisible', 'press',
  'selectOption', 'setChecked', 'setInputFiles', 'tap', 'textContent', 'type', 'uncheck'];
const FRAME_CALLS = [...SELECTOR_CALLS, 'waitForSelector', '$', '$$', '$eval', '$$eval'];
const LOCATOR_CALLS = [...SELECTOR_CALLS, '_expect', 'allInnerTexts', 'allTextContents', 'ariaSnapshot', 'blur', 'boundingBox',
  'clear', 'count', 'dragTo', 'elementHandle', 'evaluate', 'evaluateAll', 'evaluateHandle', 'pressSequentially', 'screenshot',
  'scrollIntoViewIfNeeded', 'selectText', 'waitFor'];
const MAX_BODY = 64 * 1024;

// Set while a hooked call runs, so that the calls it makes in turn pass straight through.
const inside = new AsyncLocalStorage();
/** @type {Map<number, import('./relay.cjs').Held & { release: (word: any) => void }>} */
const held = new Map();
/** @type {Map<(failure: string) => Promise<unknown> | undefined, any>} the calls under way, with their pages */
const unfinished = new Map();
/** @type {ReturnType<typeof connect>} */
let wire;
/** @type {() => any} the running test */
let running;
/** @returns {any} the running test, unless it is meant to fail: darn only keeps such a test on the deployment */
const current = () => (running()?.expectedStatus === 'passed' ? running() : undefined);
let serial = 0;

/**
 * Tells darn of a step, answers its questions, and resolves to its word on how to go on.
 * @param {any} info
 * @param {object} step
 * @param {import('./relay.cjs').Held} scene
 * @returns {Promise<{ links?: any[], waited?: number, again?: boolean }>}
 */
async function hold(info, step, scene) {
  if (wire.socket.destroyed) throw new Error('darn has ended');
  const id = ++serial;
  const { left, resume } = clock.stop(info);
  wire.socket.ref();
  const word = await new Promise((release) => {
    held.set(id, { ...scene, release });
    wire.send({ type: 'step', id, test: info.testId, retry: info.retry, step: { ...step, left } });
  });
  held.delete(id);
  if (!held.size) wire.socket.unref();
  resume(word.waited ?? 0);
  if (word.stop) throw new Error(word.stop);
  return word;
}

/** @type {(method: string, args: any[]) => any} the options that a call was given, if it takes any */
const optionsOf = (method, args) => (/eval/i.test(method) ? undefined : args.findLast((arg) => arg?.constructor === Object));

/**
 * Runs one call on a locator or selector, with the links that darn settles on.
 * @param {any} info
 * @param {import('./chains.cjs').Chain} chain
 * @param {string} method
 * @param {any[]} args
 * @param {(links: any[] | undefined, args: any[]) => Promise<any>} call
 */
async function step(info, { root, links }, method, args, call) {
  const options = optionsOf(method, args);
  const page = root.page();
  const limit = page._timeoutSettings.timeout({ timeout: options?.timeout });
  const timeout = typeof limit === 'number' ? limit : limit.timeout;
  const description = {
    method, links, timeout, url: page.url(), stack: stack(), state: typeof options?.state === 'string' ? options.state : '', force: !!options?.force,
    strict: !links[0].inline || !!options?.strict,
    value: typeof args[0] === 'string' ? args[0] : '',
    ...(method === '_expect' && { not: !!options.isNot, texts: options.expectedText, number: options.expectedNumber }),
  };
  /** @type {(most: number) => any[]} */
  const limited = (most) => args.map((arg) => (arg === options ? { ...options, timeout: most } : arg));
  const scene = { root, attempt: (/** @type {any} */ other, /** @type {number} */ most) => call(other, limited(most)) };
  const word = await hold(info, description, scene);
  const rest = options && timeout && word.waited ? limited(Math.max(timeout - word.waited, 250)) : args;
  /** @type {(failure: string) => Promise<unknown> | undefined} */
  const after = (failure) => (word.again || failure ? hold(info, { ...description, after: true, failure }, scene) : undefined);
  let result;
  unfinished.set(after, page);
  try {
    result = await inside.run(true, call, word.links, rest);
  } catch (error) {
    if (unfinished.delete(after) && !page.isClosed()) await after(String(/** @type {Error} */ (error).message));
    throw error;
  }
  unfinished.delete(after);
  const missed = method === '_expect' && result.matches === !!options.isNot;
  const received = missed && (result.received?.constructor === Object ? result.received.value : result.received);
  await after(missed ? JSON.stringify(received ?? null) : '');
  return result;
}

/**
 * @param {any} prototype
 * @param {string[]} methods
 * @param {(info: any, self: any, method: string, args: any[], original: Function) => Promise<any>} hook
 * @param {() => any} [watched] the test whose calls are hooked
 */
function wrap(prototype, methods, hook, watched = current) {
  for (const method of methods) {
    const original = prototype[method];
    if (typeof original !== 'function') continue;
    // The wrapper keeps the method's name, from which Playwright words its errors.
    prototype[method] = {
      [method](/** @type {any[]} */ ...args) {
        const info = inside.getStore() ? undefined : watched();
        return info ? hook(info, this, method, args, original) : original.apply(this, args);
      },
    }[method];
  }
}

/** @type {WeakSet<object>} */
const hooked = new WeakSet();
/** @type {(object: object) => any} the prototype, the first time that it is seen */
function unhooked(object) {
  const prototype = Object.getPrototypeOf(object);
  return !hooked.has(prototype) && hooked.add(prototype) && prototype;
}

/** @param {any} page */
function hookPage(page) {
  const frames = unhooked(page.mainFrame());
  if (!frames) return;
  const locators = Object.getPrototypeOf(page.locator('html'));
  track(Object.getPrototypeOf(page.frameLocator('iframe')), false);
  track(locators, false);
  track(frames, true);
  wrap(locators, LOCATOR_CALLS, async (info, self, method, args, original) => {
    const chain = chainOf(self);
    if (!chain) return inside.run(true, () => original.apply(self, args));
    const target = method === 'dragTo' && chainOf(args[0]);
    if (target) args[0] = await step(info, target, 'dropTarget', [], async (links) => (links ? build(target.root, links) : args[0]));
    return step(info, chain, method, args, (links, rest) => original.apply(links ? build(chain.root, links) : self, rest));
  });
  // Newer versions of Playwright make these locators afresh, which would lose their chain.
  wrap(locators, ['all'], async (_info, self, _method, _args, original) => {
    if (self.page().context()._options.locateOnlyVisible) return original.call(self); // nth() would count hidden elements
    return Array.from({ length: await self.count() }, (_, index) => self.nth(index));
  });
  wrap(frames, FRAME_CALLS, (info, root, method, [selector, ...args], original) => {
    const links = [{ method: 'locator', arg: { value: String(selector) }, inline: true, stack: stack() }];
    return step(info, { root, links }, method, args, (other, rest) => original.call(root, other ? other[0].arg.value : selector, ...rest));
  });
  wrap(frames, ['goto'], async (info, root, method, args, original) => {
    await hold(info, { method, value: String(args[0]), url: root.page().context()._options.baseURL, stack: stack() }, { root });
    return inside.run(true, () => original.apply(root, args));
  }, running);
}

/** @type {WeakMap<object, string | undefined>} the baseURL that a request context has from the test's options */
const baseURLs = new WeakMap();

/** @type {(requests: any, baseURL: string | undefined) => void} */
function hookRequests(requests, baseURL) {
  baseURLs.set(requests, baseURL);
  const prototype = unhooked(requests);
  if (!prototype) return;
  wrap(prototype, ['fetch'], async (info, self, method, args, original) => {
    if (typeof args[0] === 'string') await hold(info, { method, value: args[0], url: baseURLs.get(self), stack: stack() }, {});
    return inside.run(true, () => original.apply(self, args));
  }, running);
}

/** @param {any} context */
function hookContext(context) {
  /** @type {(event: object) => void} */
  const tell = (event) => {
    const info = current();
    if (info) wire.send({ type: 'traffic', test: info.testId, retry: info.retry, traffic: event });
  };
  /** @type {WeakMap<object, number>} */
  const ids = new WeakMap();
  context.on('request', (/** @type {any} */ request) => {
    ids.set(request, ++serial);
    const body = request.postDataBuffer()?.subarray(0, MAX_BODY).toString();
    tell({ id: serial, method: request.method(), url: request.url(), resource: request.resourceType(), body });
  });
  context.on('response', (/** @type {any} */ response) => tell({ id: ids.get(response.request()), status: response.status() }));
  context.on('requestfailed', (/** @type {any} */ request) => tell({ id: ids.get(request), status: -1 }));
  context.on('weberror', (/** @type {any} */ event) => tell({ error: String(event.error().message || event.error()) }));
  /** @param {any} page */
  const watch = (page) => {
    hookPage(page);
    page.on('download', (/** @type {any} */ download) => tell({ download: download.suggestedFilename() || 'download' }));
  };
  context.on('page', watch);
  context.pages().forEach(watch);
  hookRequests(context.request, context._options.baseURL);
}

/**
 * @param {any} playwright the suite's own @playwright/test
 * @param {string[]} ownURLs the deployments that the suite's config names
 */
exports.attach = (playwright, ownURLs) => {
  if (wire) return;
  running = () => {
    try {
      return playwright.test.info();
    } catch {
      return undefined;
    }
  };
  wire = connect(
    async ({ id, hold: step, op, ...params }) => {
      const scene = held.get(step);
      if (op === 'release') return scene?.release(params);
      const answer = await inside.run(true, () => serve(scene, op, params)).then((result) => ({ result }), (error) => ({ text: String(error.message) }));
      wire.send({ type: 'answer', id, ...answer });
    },
    () => held.forEach((scene) => scene.release({ stop: 'darn has ended' })),
  );
  wire.socket.unref();
  // A request context that is given a baseURL of its own is meant for another service.
  const { request } = playwright;
  const newContext = request.newContext;
  /** @type {any} */
  let filledIn;
  request.newContext = async (/** @type {any} */ options) => {
    const own = options?.baseURL;
    const requests = await newContext.call(request, options);
    hookRequests(requests, own ? undefined : (filledIn ?? request._defaultContextOptions)?.baseURL);
    return requests;
  };
  playwright.chromium._instrumentation.addListener({
    runAfterCreateBrowserContext: async (/** @type {any} */ context) => hookContext(context),
    runBeforeCreateRequestContext: async (/** @type {any} */ options) => void (filledIn = options),
    async runBeforeCloseBrowserContext(/** @type {any} */ context) {
      const [info, page] = [current(), context.pages().at(-1)];
      // A call that outlasts its test never fails of itself.
      for (const [after, own] of unfinished) {
        if (own.context() === context && unfinished.delete(after) && info?.status === 'timedOut') await after('the test timed out')?.catch(() => {});
      }
      if (info && page) await hold(info, { method: 'close', url: page.url() }, { root: page.mainFrame() }).catch(() => {});
    },
  });
  wire.send({ type: 'hello', worker: Number(process.env.TEST_WORKER_INDEX), urls: ownURLs });
};
