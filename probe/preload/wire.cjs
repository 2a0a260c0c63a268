// @ts-check
// JSON lines to darn, over its private socket.
const net = require('node:net');
const readline = require('node:readline');

/**
 * @param {(message: any) => void} onMessage
 * @param {() => void} onClose
 * @returns {{ send: (message: object) => void, socket: net.Socket }}
 */
exports.connect = (onMessage, onClose) => {
  const socket = net.connect(/** @type {string} */ (process.env.DARN_PROBE_SOCKET));
  socket.on('close', onClose);
  readline.createInterface({ input: socket }).on('line', (line) => onMessage(JSON.parse(line))).on('error', () => {});
  socket.on('error', () => {});
  return { send: (message) => void socket.write(JSON.stringify(message) + '\n'), socket };
};
