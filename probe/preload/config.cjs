// @ts-check
// Called by the temporary config that sits beside the suite's own, in the runner and in every worker.
const { createRequire } = require('node:module');

/**
 * Points a config at the deployment under test. Hooks are loaded only for a probe, never for a proof.
 * @param {any} loaded the suite's config module
 * @param {string} file its path
 * @returns {any}
 */
exports.configure = (loaded, file) => {
  let theirs = loaded;
  while (theirs && 'default' in theirs) theirs = theirs.default;
  const projects = /** @type {any[] | undefined} */ (theirs.projects);
  const baseURL = process.env.DARN_PROBE_URL;
  const watched = !!process.env.DARN_PROBE_PLAYWRIGHT;
  if (watched && process.env.TEST_WORKER_INDEX !== undefined) {
    const ownURLs = [theirs, ...(projects ?? [])].map((part) => part.use?.baseURL).filter(Boolean);
    require('./worker.cjs').attach(createRequire(file)(/** @type {string} */ (process.env.DARN_PROBE_PLAYWRIGHT)), ownURLs);
  }
  // Recordings that nobody will read cost time, and can hold what the test typed.
  const quiet = process.env.DARN_PROBE_ARTIFACTS ? {} : { trace: 'off', video: 'off', screenshot: 'off' };
  /** @type {(part: any) => any} */
  const aimed = (part) => ({ ...part, use: { ...part.use, ...quiet, ...(baseURL && { baseURL }) } });
  return {
    ...aimed(theirs),
    ...(projects && { projects: projects.map(aimed) }),
    ...(watched && { globalTimeout: 0 }),
    ...(baseURL && { webServer: undefined }),
    updateSnapshots: 'none',
    maxFailures: 0,
    shard: null,
    captureGitInfo: { commit: false, diff: false },
  };
};
