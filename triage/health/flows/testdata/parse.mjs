// Parses the diagrams on stdin with Mermaid, and prints for each its number of boxes, or its error.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const modules = process.argv[2];
const { JSDOM } = createRequire(`${modules}/`)('jsdom');
const { window } = new JSDOM('');
Object.assign(globalThis, { window, document: window.document });
const { default: mermaid } = await import(pathToFileURL(`${modules}/mermaid/dist/mermaid.esm.min.mjs`).href);

const results = [];
for (const text of JSON.parse(readFileSync(0, 'utf8'))) {
  try {
    await mermaid.parse(text);
    results.push(String((await mermaid.mermaidAPI.getDiagramFromText(text)).db.getVertices().size));
  } catch (error) {
    results.push(String(error));
  }
}
console.log(JSON.stringify(results));
