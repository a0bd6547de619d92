/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Zoom, search and keys for a picture. Each group says which part of the width it covers, so a zoom only has
 * to stretch those parts. Names are only ever read and written as text. */

(() => {
  'use strict';

  const SVG = 'http://www.w3.org/2000/svg';
  const HTML = 'http://www.w3.org/1999/xhtml';
  const PADDING = 4;
  const MIN_GAPPED = 3;
  const MIN_LABELLED = 26;
  const MIN_READABLE = 60;
  const ROW = 18;
  const BASELINE = 12;
  const TICK_SPACING = 32;

  const settings = document.currentScript.dataset;
  const root = document.currentScript.ownerSVGElement;
  const left = Number(settings.left);
  const right = Number(settings.right);
  const isChart = settings.startNs !== undefined;
  const ruler = document.createElementNS(HTML, 'canvas').getContext('2d');
  const number = (element, name) => Number(element.getAttribute(name));

  const shortForms = new Map();

  let groups = null;
  let ticks = [];
  let current = null; /* the box that the keyboard is on */

  function create(namespace, tag, attributes, parent) {
    const element = document.createElementNS(namespace, tag);

    for (const [name, value] of Object.entries(attributes))
      element.setAttribute(name, value);
    return parent.appendChild(element);
  }

  function readGroup(element) {
    const rects = [...element.querySelectorAll('rect:not(.hatch):not(.edge)')];
    const x = Number(element.dataset.x);
    const width = Number(element.dataset.width);
    const name = element.querySelector('title')?.textContent.split('\n')[0];

    /* In a graph the parts share what the gap leaves of a box. In a chart they are at their times. */
    const stretch = !isChart && width >= MIN_GAPPED ? width / (width - 1) : 1;
    const parts = rects.map((rect) => {
      const start = x + (number(rect, 'x') - x) * stretch;

      return { rect, start, end: start + number(rect, 'width') * stretch };
    });

    if (name !== undefined && parts.length > 0) {
      parts[0].start = x;
      parts.findLast((part) => !part.rect.matches('.found, .strip')).end = x + width;
    }

    const top = rects.length > 0 ? number(rects[0], 'y') : 0;
    const shapes = [...element.children].filter((child) => child.tagName !== 'title');
    const outline = element.querySelector('.edge');
    const wasAncestor = element.classList.contains('ancestor');

    /* The first box of a function has the shorter forms of its name, the longest first. */
    const { function: id, decorated, plain, owned, own } = element.dataset;

    if (id !== undefined && !shortForms.has(id))
      shortForms.set(id, { decorated, forms: [plain, owned, own].filter((form) => form !== undefined) });

    return { element, x, width, name, top, parts, shapes, outline, wasAncestor, copies: [] };
  }

  function getBoxes() {
    return [...getGroups().values()].filter((group) => group.name !== undefined);
  }

  function getGroups() {
    groups ??= new Map([...root.querySelectorAll('g[data-x]')].map((element) => [element, readGroup(element)]));
    return groups;
  }

  function fit(text, width) {
    const characters = [...text];
    const cut = (count) => characters.slice(0, count).join('') + '…';
    let low = 0;

    if (ruler.measureText(text).width <= width)
      return text;

    for (let high = characters.length; low < high;) {
      const middle = Math.ceil((low + high) / 2);

      if (ruler.measureText(cut(middle)).width <= width)
        low = middle;
      else
        high = middle - 1;
    }
    return low > 0 ? cut(low) : '';
  }

  /* As in the picture itself: the longest form of the name that fits, or else the shortest, cut. */
  function fitName({ element, name }, width) {
    const mark = element.dataset.mark ?? '';
    const { decorated, forms = [] } = shortForms.get(element.dataset.function) ?? {};
    const labels = (decorated && forms.length > 0 ? forms : [name, ...forms]).map((form) => mark + form);

    return labels.find((label) => ruler.measureText(label).width <= width) ?? fit(labels.at(-1), width);
  }

  /* A zoom shows copies, so that the picture itself can come back unchanged. */
  function copyShapes(group, map) {
    const start = Math.max(map(group.x), left);
    const end = Math.min(map(group.x + group.width), right);
    const edge = group.name !== undefined && end - start >= MIN_GAPPED ? end - 1 : end;
    const copies = [];

    for (const part of group.parts) {
      const x = Math.max(map(part.start), start);
      const width = Math.min(map(part.end), edge) - x;

      if (width <= 0)
        continue;

      const rect = part.rect.cloneNode();

      rect.setAttribute('x', x);
      rect.setAttribute('width', width);
      copies.push(rect);

      if (rect.classList.contains('cold')) {
        const stripes = rect.cloneNode();

        stripes.setAttribute('class', 'hatch');
        stripes.setAttribute('fill', 'url(#stripes)');
        copies.push(stripes);
      }
    }

    if (group.outline !== null) {
      for (const [x, y, width, height] of [[start, 0, 2, ROW], [edge - 2, 0, 2, ROW],
        [start, 0, edge - start, 2], [start, ROW - 2, edge - start, 2]]) {
        const place = { x, y: group.top + y, width, height, fill: group.outline.getAttribute('fill') };

        copies.push(create(SVG, 'rect', { ...place, class: 'edge' }, group.element));
      }
    }

    if (group.name !== undefined && edge - start >= MIN_LABELLED) {
      const label = create(SVG, 'text', { x: start + PADDING, y: group.top + BASELINE }, group.element);

      label.textContent = fitName(group, edge - start - 1.5 * PADDING);
      copies.push(label);
    }
    return copies;
  }

  function zoomGroup(group, target, map) {
    const { element, x, width } = group;
    const slack = target.width * 1e-3;
    const isTick = width === 0;
    const isOutside = isTick || x + width <= target.x + slack || x >= target.x + target.width - slack;
    const isAncestor = !isOutside && group.name !== undefined && width > target.width + slack;

    element.style.display = isOutside ? 'none' : '';
    element.classList.toggle('ancestor', isAncestor);

    /* In a graph the parts of a box are proportions, not places, so an ancestor keeps them all. */
    if (isAncestor && !isChart)
      map = (position) => left + (position - x) * (right - left) / width;

    if (isOutside)
      return;

    group.copies = copyShapes(group, map);
    group.shapes.forEach((shape) => shape.remove());
    element.append(...group.copies);
  }

  function restoreGroup(group) {
    group.element.style.display = '';
    group.element.classList.toggle('ancestor', group.wasAncestor);

    if (group.shapes.length > 0 && !group.shapes[0].isConnected) {
      group.copies.forEach((copy) => copy.remove());
      group.element.append(...group.shapes);
    }
  }

  function formatTime(time, step) {
    const decimals = Math.max(settings.unitNs.length - String(step).length, 0);

    return settings.tick.replace('%s', (time / settings.unitNs).toFixed(decimals).replace('.', settings.point));
  }

  /* As in the picture itself: 1, 2 or 5 times a power of ten, with room for each label. */
  function chooseStep(end, pixelsPerNs) {
    for (let power = 1; ; power *= 10) {
      const step = [power, 2 * power, 5 * power].find((candidate) =>
        candidate * pixelsPerNs >= ruler.measureText(formatTime(end, candidate)).width + TICK_SPACING);

      if (step !== undefined)
        return step;
    }
  }

  /* The picture's own ticks are too far apart for a zoom. Returns the grid and the axis that replace them. */
  function drawTicks(target) {
    const nsPerPixel = (settings.endNs - settings.startNs) / (right - left);
    const start = Number(settings.startNs) + (target.x - left) * nsPerPixel;
    const length = target.width * nsPerPixel;
    const step = chooseStep(start + length, (right - left) / length);
    const top = Number(settings.top);
    const grid = create(SVG, 'g', { class: 'ticks', 'fill-opacity': 0.6 }, root);
    const axis = create(SVG, 'g', { class: 'ticks' }, root);

    root.querySelector('g[data-x]').before(grid);
    for (let offset = (step - start % step) % step; offset < length; offset += step) {
      const x = left + offset * (right - left) / length;
      const label = formatTime(start + offset, step);

      create(SVG, 'rect', { x, y: top, width: 1, height: settings.height }, grid);
      create(SVG, 'rect', { x, y: top, width: 1, height: ROW }, axis);
      if (x + PADDING + ruler.measureText(label).width <= right)
        create(SVG, 'text', { x: x + PADDING, y: top + BASELINE + 1 }, axis).textContent = label;
    }
    return [grid, axis];
  }

  function zoom(target) {
    const isZoomed = target !== null && target.width < right - left - 1e-3;
    const map = (x) => left + (x - target.x) * (right - left) / target.width;

    for (const group of getGroups().values()) {
      restoreGroup(group);
      if (isZoomed)
        zoomGroup(group, target, map);
    }

    ticks.forEach((element) => element.remove());
    ticks = isZoomed && isChart ? drawTicks(target) : [];
    reset.hidden = !isZoomed;
  }

  /* A name such as "operator[]" is no valid expression, and "f(x)" means another thing: text matches too. */
  function makeTest(text) {
    const holdsText = (name) => name.toLowerCase().includes(text.toLowerCase());

    try {
      const pattern = new RegExp(text, 'i');

      return (name) => holdsText(name) || pattern.test(name);
    } catch {
      return holdsText;
    }
  }

  /* The share of the width that has a match, however many lie above each other. */
  function measureShare(matches) {
    let covered = 0;
    let end = left;

    for (const { x, width } of matches.sort((a, b) => a.x - b.x)) {
      covered += Math.max(x + width - Math.max(x, end), 0);
      end = Math.max(end, x + width);
    }
    return covered / (right - left);
  }

  /* Returns the boxes that match. */
  function search(text, test = makeTest(text)) {
    const boxes = getBoxes();
    const is = (box, kind) => box.element.classList.contains(kind);
    const matches = new Set(boxes.filter((box) => text !== '' && !is(box, 'nameless') && test(box.name)));
    const isLowerBound = settings.partial !== undefined || boxes.some((box) => is(box, 'many'));
    const share = `${isLowerBound ? '≥ ' : ''}${(100 * measureShare([...matches])).toFixed(1)}%`;

    for (const box of boxes) {
      box.element.classList.toggle('match', matches.has(box));
      box.element.classList.toggle('miss', text !== '' && !matches.has(box));
    }
    root.classList.add('searched');
    result.textContent = text === '' ? '' : settings.matched.replace('%s', share);
    return [...matches];
  }

  function findWidest(boxes) {
    return boxes.reduce((widest, box) => (box.width > (widest?.width ?? 0) ? box : widest), null);
  }

  function setCurrent(box) {
    current?.element.classList.remove('current');
    current = box;
    current?.element.classList.add('current');
    current?.element.scrollIntoView({ block: 'nearest' });
  }

  /* The shown box that an arrow key leads to, or null. */
  function findNeighbor(key) {
    const shown = getBoxes().filter((box) => box.element.style.display !== 'none');

    if (!shown.includes(current))
      return shown[0] ?? null;

    if (key === 'ArrowLeft' || key === 'ArrowRight') {
      const row = shown.filter((box) => box.top === current.top).sort((a, b) => a.x - b.x);

      return row[row.indexOf(current) + (key === 'ArrowLeft' ? -1 : 1)] ?? null;
    }

    const direction = key === 'ArrowUp' ? -1 : 1;
    const overlap = (box) => Math.min(box.x + box.width, current.x + current.width) - Math.max(box.x, current.x);
    const distance = (box) => (box.top - current.top) * direction;
    const beyond = shown.filter((box) => distance(box) > 0 && overlap(box) > 1e-3);
    const least = beyond.reduce((nearest, box) => Math.min(nearest, distance(box)), Infinity);

    return findWidest(beyond.filter((box) => distance(box) === least));
  }

  function move(key) {
    const box = findNeighbor(key);

    if (box === null)
      return;

    setCurrent(box);
    result.textContent = box.element.querySelector('title').textContent.split('\n').slice(0, 2).join(', ');
  }

  /* Highlights the boxes of exactly that name, and zooms to the widest if its label cannot be read. */
  function show(name) {
    const widest = findWidest(search(name, (other) => other === name));

    entry.value = name;
    zoom(widest !== null && widest.width < MIN_READABLE ? widest : null);
    if (widest === null)
      result.textContent = settings.absent;

    root.focus({ preventScroll: true });
    root.scrollIntoView();
    setCurrent(widest);
  }

  const frame = create(SVG, 'foreignObject', {
    x: right - settings.controlsWidth,
    y: settings.controlsTop,
    width: settings.controlsWidth,
    height: settings.controlsHeight,
  }, root);
  const bar = create(HTML, 'div', {
    class: 'controls',
    style: 'display: flex; gap: 8px; height: 100%; align-items: center; justify-content: end; white-space: nowrap',
  }, frame);
  const result = create(HTML, 'output', { style: 'overflow: hidden; text-overflow: ellipsis' }, bar);
  const reset = create(HTML, 'button', { hidden: '', style: 'font: inherit' }, bar);
  const entry = create(HTML, 'input', {
    type: 'search',
    placeholder: settings.search,
    'aria-label': settings.search,
    style: 'font: inherit; width: 130px; flex: none',
  }, bar);

  ruler.font = `${root.getAttribute('font-size')}px ${root.getAttribute('font-family')}`;
  reset.textContent = settings.reset;
  root.classList.add('live');
  root.setAttribute('tabindex', 0);

  /* A page around the picture sends this, with a name as its detail. */
  root.addEventListener('show-function', (event) => show(event.detail));

  root.addEventListener('keydown', (event) => {
    if (event.target !== root || event.altKey || event.ctrlKey || event.metaKey)
      return;

    if (event.key.startsWith('Arrow')) {
      event.preventDefault();
      move(event.key);
    } else if (event.key === 'Enter') {
      zoom(current);
    }
  });

  reset.addEventListener('click', () => zoom(null));
  entry.addEventListener('input', () => search(entry.value));

  root.addEventListener('click', (event) => {
    const box = event.target.closest('.box');

    if (box !== null) {
      setCurrent(null);
      zoom(getGroups().get(box));
    }
  });

  document.addEventListener('keydown', (event) => {
    /* In a page, the browser's own search is of use for the other text. */
    const isFind = event.key === 'f' && (event.ctrlKey || event.metaKey) && root === document.documentElement;

    if (event.target === entry)
      return;

    if (event.key === 'Escape') {
      zoom(null);
    } else if (event.key === '/' || isFind) {
      event.preventDefault();
      entry.focus();
    }
  });
})();
