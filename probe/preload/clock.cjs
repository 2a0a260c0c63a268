// @ts-check
// Stops a test's clock while darn holds it.

const A_DAY = 24 * 60 * 60 * 1000;
/** @type {WeakMap<object, { holds: number, since: number, charged: number, left: number }>} */
const stopped = new WeakMap();

/**
 * @param {any} info the running test's TestInfo
 * @returns {{ left: number, resume: (charge: number) => void }} the milliseconds left (0 for no limit), and the way
 * back, which counts `charge` milliseconds of the pause as the test's own
 */
exports.stop = (info) => {
  const manager = info._timeoutManager;
  const running = manager._running;
  if (!running?.slot.timeout) return { left: 0, resume: () => {} };
  const pause = stopped.get(running) ?? { holds: 0, since: performance.now(), charged: 0, left: 0 };
  stopped.set(running, pause);
  if (pause.holds++ === 0) {
    running.slot.elapsed -= A_DAY;
    manager._updateTimeout(running);
    // Playwright's clock has an origin of its own, so the time left is read off its timer.
    pause.left = running.timer ? Math.max(1, running.timer._idleTimeout - A_DAY) : 0;
  }
  return {
    left: pause.left,
    resume(charge) {
      pause.charged = Math.max(pause.charged, charge);
      if (--pause.holds > 0) return;
      stopped.delete(running);
      running.slot.elapsed += A_DAY - Math.max(0, performance.now() - pause.since - pause.charged);
      if (manager._running === running) manager._updateTimeout(running);
    },
  };
};
