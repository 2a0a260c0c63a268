// @ts-check
/// <reference lib="dom" />
// Functions that run in the page. Each is sent as text, so it can use nothing from outside itself.
// None changes the document, and a snapshot holds nothing that was typed into a field.

/**
 * Lists the document's elements with their accessible signals, through open shadow roots. Roles and names follow
 * Playwright's reading where it differs from Chrome's.
 * @param {Element[]} roots none if the frame is not there, and Playwright has fallen back on the one around it
 * @returns {string} JSON, which crosses the wire many times faster than objects do
 */
exports.read = (roots) => {
  const [MAX_ELEMENTS, MAX_TEXT] = [100_000, 300];
  const [VISIBLE, UNSPOKEN, DISABLED, EDITABLE, CHECKED, POINTER, BLOCK, SHADOW] = [1, 2, 4, 8, 16, 32, 64, 128];
  const SKIPPED = new Set(['head', 'script', 'style', 'noscript', 'template', 'link', 'meta']);
  const NAMED_BY_CONTENT = new Set(['button', 'cell', 'checkbox', 'columnheader', 'gridcell', 'heading', 'link', 'menuitem',
    'menuitemcheckbox', 'menuitemradio', 'option', 'radio', 'row', 'rowheader', 'switch', 'tab', 'tooltip', 'treeitem']);
  /** @type {Record<string, string>} */
  const ROLES = {
    article: 'article', aside: 'complementary', blockquote: 'blockquote', button: 'button', caption: 'caption', code: 'code',
    dd: 'definition', details: 'group', dialog: 'dialog', dt: 'term', em: 'emphasis', fieldset: 'group', figure: 'figure',
    h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading', hr: 'separator', li: 'listitem',
    main: 'main', menu: 'list', meter: 'meter', nav: 'navigation', ol: 'list', optgroup: 'group', option: 'option',
    output: 'status', p: 'paragraph', progress: 'progressbar', search: 'search', strong: 'strong', svg: 'img', table: 'table',
    tbody: 'rowgroup', textarea: 'textbox', tfoot: 'rowgroup', thead: 'rowgroup', tr: 'row', ul: 'list',
  };
  /** @type {Record<string, string>} */
  const INPUT_ROLES = {
    button: 'button', checkbox: 'checkbox', file: 'button', hidden: '', image: 'button', number: 'spinbutton', radio: 'radio',
    range: 'slider', reset: 'button', search: 'searchbox', submit: 'button',
  };
  const memory = (/** @type {any} */ (window)[Symbol.for('darn')] ??= { ids: new WeakMap(), next: 1 });
  /** @type {(element: Element) => number} */
  const idOf = (element) => memory.ids.get(element) ?? (memory.ids.set(element, memory.next), memory.next++);
  /** @type {(text: string | null | undefined) => string} */
  const tidy = (text) => (text ? text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').slice(0, MAX_TEXT) : '');
  // Each reading of these makes the browser check its layout.
  const { scrollX, scrollY, innerWidth, innerHeight } = window;
  const FIELDS = new Set(['input', 'select', 'textarea']);

  /** @type {(el: any) => string} */
  function roleOf(el) {
    const explicit = el.getAttribute('role')?.trim().split(' ')[0];
    if (explicit) return explicit === 'none' || explicit === 'presentation' ? '' : explicit;
    switch (el.localName) {
      case 'a': return el.hasAttribute('href') ? 'link' : '';
      case 'img': return el.getAttribute('alt') === '' ? '' : 'img';
      case 'input': return el.list ? 'combobox' : INPUT_ROLES[el.type] ?? 'textbox';
      case 'select': return el.multiple || el.size > 1 ? 'listbox' : 'combobox';
      case 'td': return el.closest('table')?.matches('[role=grid], [role=treegrid]') ? 'gridcell' : 'cell';
      case 'th': return el.scope === 'row' ? 'rowheader' : 'columnheader';
      case 'form': case 'section':
        return el.matches('[aria-label], [aria-labelledby]') ? (el.localName === 'form' ? 'form' : 'region') : '';
      case 'header': case 'footer':
        return el.parentElement?.closest('article, aside, main, nav, section') ? '' : el.localName === 'header' ? 'banner' : 'contentinfo';
      default: return ROLES[el.localName] ?? '';
    }
  }

  /** @type {(el: Element, pseudo: string) => string} */
  const drawn = (el, pseudo) => /^"(.*)"$/.exec(getComputedStyle(el, pseudo).content)?.[1] ?? '';
  /** @type {Map<Element, string>} */
  const spoken = new Map();
  /** @type {(el: any) => string} what an element adds to the name of one around it */
  function speak(el) {
    if (SKIPPED.has(el.localName) || el.getAttribute('aria-hidden') === 'true') return '';
    const { display, visibility } = getComputedStyle(el);
    if (display === 'none' || visibility === 'hidden') return '';
    const field = FIELDS.has(el.localName);
    const text = el.getAttribute('aria-label') || el.getAttribute('alt') || (field ? '' : content(el)) || el.getAttribute('title') || '';
    return display === 'inline' && el.localName !== 'br' ? text : ` ${text} `;
  }
  /** @type {(el: any) => string} */
  function content(el) {
    let text = spoken.get(el);
    if (text !== undefined) return text;
    if (el.localName === 'svg') return el.querySelector('title')?.textContent ?? '';
    text = drawn(el, '::before');
    for (const node of el.assignedNodes?.().length ? el.assignedNodes() : (el.shadowRoot ?? el).childNodes) {
      if (text.length > MAX_TEXT) break;
      text += node.nodeType === Node.TEXT_NODE ? tidy(node.data) : node.nodeType === Node.ELEMENT_NODE ? speak(node) : '';
    }
    spoken.set(el, (text += drawn(el, '::after')));
    return text;
  }

  // Asking each control for its labels would scan the document each time.
  /** @type {Map<Element | null, Element[]>} */
  const labels = new Map();
  /** @type {(root: Document | ShadowRoot) => void} */
  const findLabels = (root) => root.querySelectorAll('label').forEach((l) => labels.set(l.control, [...(labels.get(l.control) ?? []), l]));
  /** @type {(el: any) => string} */
  function labelOf(el) {
    if (!el.hasAttributes() && !labels.has(el)) return '';
    const references = el.getAttribute('aria-labelledby')?.split(/\s+/).map((/** @type {string} */ id) => el.getRootNode().getElementById(id));
    /** @type {(sources: Element[] | undefined) => string} */
    const join = (sources) => (sources ?? []).filter(Boolean).map(content).join(' ').trim();
    return join(references) || el.getAttribute('aria-label')?.trim() || join(labels.get(el));
  }
  /** @type {(el: any, role: string) => string} the name of an element that has no label */
  function nameOf(el, role) {
    if (el.localName === 'input' && role === 'button') return el.getAttribute('value') ?? el.alt;
    const caption = (role === 'table' || role === 'group' || role === 'figure') && el.querySelector(':scope > :is(caption, legend, figcaption)');
    const own = NAMED_BY_CONTENT.has(role) || el.localName === 'svg' ? content(el) : caption ? content(caption) : '';
    return el.getAttribute('alt') || own.trim() || el.getAttribute('title') || el.getAttribute('placeholder') || '';
  }

  /** @type {(el: Element, style: CSSStyleDeclaration) => string} how a reader would say that it is drawn */
  function lookOf(el, style) {
    const traits = [Number(style.fontWeight) >= 600 && 'bold', style.fontStyle === 'italic' && 'italic',
      style.textDecorationLine.includes('line-through') && 'struck'];
    if (el.localName === 'li') {
      const custom = [el, el.firstElementChild].map((part) => part && getComputedStyle(part, '::before').content).find((c) => c && c !== 'none');
      const marker = style.listStyleType === 'none' || style.display !== 'list-item' ? custom ?? '' : style.listStyleType;
      traits.push(/counter|decimal|alpha|roman/.test(marker) ? 'numbered' : /disc|circle|square|[•◦▪]/.test(marker) ? 'bulleted' : marker.replace(/\s/g, ''));
    }
    return traits.filter(Boolean).join(' ');
  }

  /** @type {(el: any, box: DOMRect) => number | undefined} the element that would take a click meant for this one */
  function coverOf(el, box) {
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const top = x >= 0 && y >= 0 && x < innerWidth && y < innerHeight && el.getRootNode().elementFromPoint(x, y);
    // What a component's slot shows is its own label.
    return top && !el.contains(top) && !top.contains(el) && !el.getRootNode().host?.contains(top) ? idOf(top) : undefined;
  }

  /** @type {any[]} */
  const elements = [];
  /** @type {(el: any, parent: number, inherited: number) => any} */
  function visit(el, parent, inherited) {
    const style = getComputedStyle(el);
    const { display } = style;
    const [tag, attributes] = [el.localName, el.getAttributeNames()];
    const box = el.getBoundingClientRect();
    const role = roleOf(el);
    const label = tidy(labelOf(el)).trim();
    const shown = display === 'contents' || (box.width > 0 && box.height > 0 && el.checkVisibility?.() !== false);
    const field = FIELDS.has(tag) && el.matches('input:not([type=checkbox], [type=radio], [type=submit], [type=button], [type=reset]), textarea');
    const flags = inherited | (shown && style.visibility === 'visible' ? VISIBLE : 0)
      | (display === 'none' || el.getAttribute('aria-hidden') === 'true' ? UNSPOKEN : 0)
      | (el.matches(':disabled, [aria-disabled=true]') ? DISABLED : 0) | ((field && !el.readOnly) || (attributes.includes('contenteditable') && el.isContentEditable) ? EDITABLE : 0)
      | (el.checked || el.getAttribute('aria-checked') === 'true' ? CHECKED : 0) | (style.cursor === 'pointer' ? POINTER : 0)
      | (display.startsWith('inline') && tag !== 'br' && display !== 'inline-block' ? 0 : BLOCK);
    /** @type {any} */
    const row = { id: idOf(el), parent, tag, flags, box: [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round) };
    if (role) row.role = role;
    if (label) row.label = label;
    row.name = label || (role && tidy(nameOf(el, role)).trim()) || undefined;
    row.look = lookOf(el, style) || undefined;
    if (flags & VISIBLE && el.matches('a, button, input, select, textarea, [role], [tabindex]')) row.cover = coverOf(el, box);
    for (const name of attributes) {
      if (name !== 'style' && !name.startsWith('on') && !(field && name === 'value')) (row.attrs ??= {})[name] = el.getAttribute(name)?.slice(0, MAX_TEXT) ?? '';
    }
    const index = elements.push(row) - 1;
    if (tag === 'svg' || (tag === 'textarea' && !el.readOnly)) return row;
    if (el.shadowRoot) findLabels(el.shadowRoot);
    for (const from of el.shadowRoot ? [el.shadowRoot, el] : [el]) {
      let previous;
      for (let node = from.firstChild; node && elements.length < MAX_ELEMENTS; node = node.nextSibling) {
        if (node.nodeType === Node.TEXT_NODE) {
          const [owner, key] = previous ? [previous, 'tail'] : [row, 'lead'];
          owner[key] = tidy((owner[key] ?? '') + node.data);
        } else if (node.nodeType === Node.ELEMENT_NODE && !SKIPPED.has(node.localName)) {
          previous = visit(node, index, (flags & (UNSPOKEN | SHADOW)) | (from === el ? 0 : SHADOW));
        }
      }
    }
    return row;
  }
  findLabels(document);
  if (roots.length) visit(document.documentElement, -1, 0);
  return JSON.stringify({ url: location.href, elements });
};

/**
 * @param {Element[]} matches
 * @returns {number[]} their ids in the last snapshot, or 0 for one that has come since
 */
exports.identify = (matches) => matches.map((match) => /** @type {any} */ (window)[Symbol.for('darn')]?.ids.get(match) ?? 0);

/** @returns {string} the document without its scripts, metadata and field values */
exports.markup = () => {
  // An inert document loads nothing and runs no custom element.
  const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  copy.querySelectorAll('script, noscript, template, meta, input[type=hidden]').forEach((el) => el.remove());
  copy.querySelectorAll('input:not([type=submit], [type=button])').forEach((el) => el.removeAttribute('value'));
  copy.querySelectorAll('textarea').forEach((el) => el.replaceChildren());
  return copy.outerHTML;
};

/**
 * Scrolls to the first match.
 * @param {Element[]} matches
 * @returns {{ boxes: number[][], framed: boolean }} where the first few then lie in their frame, and whether that is an iframe
 */
exports.reveal = (matches) => {
  const MOST = 30;
  matches[0]?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const boxes = matches.slice(0, MOST).map((match) => match.getBoundingClientRect()).map((box) => [box.x, box.y, box.width, box.height]);
  return { boxes, framed: window !== window.top };
};

/** @returns {{ text: string, box: number[] }[]} each text in view, and what fields show, with its box in the frame */
exports.shown = () => {
  /** @type {{ text: string, box: number[] }[]} */
  const all = [];
  /** @type {(el: any) => void} */
  function visit(el) {
    const own = [...el.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : '')).join('').trim();
    const text = el.matches('input, textarea') ? el.type !== 'password' && (el.value || el.placeholder) : own;
    const box = text && el.getBoundingClientRect();
    if (box?.width && box.bottom > 0 && box.top < innerHeight) all.push({ text, box: [box.x, box.y, box.width, box.height] });
    for (const child of [...el.children, ...(el.shadowRoot?.children ?? [])]) visit(child);
  }
  if (document.body) visit(document.body);
  return all;
};

/** @returns {{ stored: string[][], embedded: string[][] }} the names and values in which a token may lie */
exports.holdings = () => {
  /** @type {string[][]} */
  const embedded = [];
  /** @type {string[][]} */
  const stored = [];
  for (const el of /** @type {NodeListOf<any>} */ (document.querySelectorAll('*'))) {
    if (el.matches('input[type=password]')) embedded.push(['password', el.value]);
    else if (el.matches('input[type=hidden], meta[name]')) embedded.push([el.name, el.value ?? el.content]);
    for (const { name, value } of el.attributes) if (value.length > 11 && !['class', 'style', 'd', 'href', 'src'].includes(name)) embedded.push([name, value]);
  }
  try {
    stored.push(...Object.entries(localStorage), ...Object.entries(sessionStorage));
  } catch {
    // A blank or sandboxed page has no storage.
  }
  return { stored, embedded };
};
