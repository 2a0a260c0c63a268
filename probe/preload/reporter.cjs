// @ts-check
// A Playwright reporter that tells darn what ran. It touches neither tests nor pages.
const { connect } = require('./wire.cjs');

/** @type {(error: any) => string} */
const describe = (error) => error.stack ?? error.message ?? String(error.value);

/**
 * @param {any} test
 * @param {any[]} projects
 */
function identify(test, projects) {
  const titles = [test.title];
  let suite = test.parent;
  let serial = null;
  for (; suite.type === 'describe'; suite = suite.parent) {
    if (suite._parallelMode === 'serial') serial = suite;
    if (suite.title) titles.unshift(suite.title);
  }
  if (suite._parallelMode === 'serial') serial = suite;
  const project = test.parent.project()?.name ?? '';
  const needs = new Set([project]);
  for (const name of needs) projects.find((p) => p.name === name)?.dependencies.forEach(needs.add, needs);
  return {
    id: test.id,
    file: suite.location.file,
    line: test.location.file === suite.location.file ? test.location.line : 0,
    titles,
    project,
    support: projects.some((p) => p.dependencies.includes(project) || p.teardown === project),
    needs: [...needs].slice(1),
    group: serial?.allTests()[0].id ?? '',
  };
}

module.exports = class Reporter {
  constructor() {
    this.ended = false;
    // Should darn be killed, Playwright winds down as on Ctrl-C and closes its browsers.
    this.wire = connect(() => {}, () => this.ended || process.kill(process.pid, 'SIGINT'));
  }

  printsToStdio() {
    return true;
  }

  /** @type {(config: any, suite: any) => void} */
  onBegin(config, suite) {
    const tests = /** @type {any[]} */ (suite.allTests()).map((test) => identify(test, config.projects));
    this.wire.send({ type: 'begin', tests });
  }

  /** @type {(test: any) => void} */
  onTestBegin(test) {
    this.wire.send({ type: 'started', test: test.id });
  }

  /** @type {(test: any, result: any) => void} */
  onTestEnd(test, { status, retry, workerIndex, errors, attachments }) {
    const trace = /** @type {any[]} */ (attachments).find((file) => file.name === 'trace')?.path;
    const result = { status, expected: test.expectedStatus, retry, worker: workerIndex, errors: errors.map(describe), trace };
    this.wire.send({ type: 'ended', test: test.id, result });
  }

  /** @type {(error: any) => void} */
  onError(error) {
    this.wire.send({ type: 'error', text: describe(error) });
  }

  async onExit() {
    this.ended = true;
    this.wire.send({ type: 'finished' });
    await new Promise((resolve) => this.wire.socket.end(() => resolve(undefined)));
  }
};
