import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';

const [version, port] = process.argv.slice(2);
if (!['old', 'new'].includes(version) || !Number(port)) {
  console.error('usage: node serve.mjs old|new PORT');
  process.exit(2);
}
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.json': 'application/json', '.vtt': 'text/vtt', '.wav': 'audio/wav' };
const CSP = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'";
const read = (path) => readFileSync(new URL(path, import.meta.url));

function send(res, status, ext, body, headers = {}) {
  res.writeHead(status, { 'content-type': TYPES[ext], 'content-security-policy': CSP, ...headers });
  res.end(body);
}

// Two minutes of silence as 8-bit mono PCM, which a video element plays without a codec.
function silence(seconds = 120, rate = 8000) {
  const wav = Buffer.alloc(44 + seconds * rate, 128);
  wav.write('RIFF', 0);
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.write('WAVEfmt ', 8);
  [16, 0x10001, rate, rate, 0x80001].forEach((word, i) => wav.writeUInt32LE(word, 16 + 4 * i));
  wav.write('data', 36);
  wav.writeUInt32LE(seconds * rate, 40);
  return wav;
}
const media = silence();

// Seeking needs range requests.
function sendMedia(req, res) {
  const [, from = '0', to] = /^bytes=(\d+)-(\d*)$/.exec(req.headers.range ?? '') ?? [];
  const end = Math.min(Number(to || Infinity), media.length - 1);
  send(res, 206, '.wav', media.subarray(Number(from), end + 1), { 'accept-ranges': 'bytes', 'content-range': `bytes ${from}-${end}/${media.length}` });
}

const vtt = (...cues) => `WEBVTT\n\n${cues.map(([from, to, text]) => `${from}.000 --> ${to}.000\n${text}\n`).join('\n')}`;
const tracks = {
  '/tracks/en.vtt': vtt(['00:00', '02:00', 'Weigh the flour and the water.']),
  '/tracks/de.vtt': vtt(['00:00', '02:00', 'Mehl und Wasser abwiegen.']),
  '/tracks/chapters.vtt': vtt(['00:00', '00:30', 'What you need'], ['00:30', '01:15', 'The method'], ['01:15', '02:00', 'Common mistakes']),
};

const lessons = [
  { id: 1, title: 'Feeding a starter', src: '/media/1.wav' },
  { id: 2, title: 'Mixing the dough', src: '/media/2.wav' },
  { id: 3, title: 'Shaping a loaf', src: '/media/3.wav', resumeAt: 42 },
  { id: 4, title: 'Scoring and baking', src: '/media/unpublished.wav' },
];

const files = {
  '/': 'app/index.html',
  '/course.js': 'app/course.js',
  '/player.js': `app/player-${version}.js`,
  '/vendor/video.js': `node_modules/app-${version}/dist/video.min.js`,
  '/vendor/video.css': `node_modules/app-${version}/dist/video-js.min.css`,
};

createServer((req, res) => {
  const path = req.url.split('?')[0];
  if (req.method !== 'GET' && path.startsWith('/api/')) return req.resume().on('end', () => send(res, 200, '.json', '{"ok":true}'));
  if (path === '/api/lessons') return send(res, 200, '.json', JSON.stringify(lessons));
  if (/^\/media\/\d\.wav$/.test(path)) return sendMedia(req, res);
  if (tracks[path]) return send(res, 200, '.vtt', tracks[path]);
  if (!files[path]) return send(res, 404, '.json', '{"error":"not found"}');
  send(res, 200, extname(files[path]), read(files[path]));
}).listen(Number(port), '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${port}`));
