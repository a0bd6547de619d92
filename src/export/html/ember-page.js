/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sorts the table of an exported page, and leads from names to the graph, which has a script of its own. */

(() => {
  'use strict';

  const graph = document.querySelector('#graph svg');
  const table = document.querySelector('#table table');
  const headings = [...table.tHead.rows[0].cells];

  /* Unknown numbers come last in both directions. */
  function compareNumbers(a, b, direction) {
    const [left, right] = [a.dataset.value, b.dataset.value];

    if (left === undefined || right === undefined)
      return (left === undefined) - (right === undefined);
    return direction * (left - right);
  }

  function compareTexts(a, b, direction) {
    return direction * a.textContent.localeCompare(b.textContent);
  }

  /* At first, names rise and numbers fall. */
  function sortBy(heading) {
    const isText = heading.classList.contains('text');
    const order = heading.getAttribute('aria-sort');
    const isRising = order === null ? isText : order === 'descending';
    const compare = isText ? compareTexts : compareNumbers;
    const [body] = table.tBodies;
    const column = heading.cellIndex;

    body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column], isRising ? 1 : -1)));
    headings.forEach((other) => other.removeAttribute('aria-sort'));
    heading.setAttribute('aria-sort', isRising ? 'ascending' : 'descending');
  }

  for (const heading of headings) {
    const button = document.createElement('button');

    button.append(...heading.childNodes);
    button.addEventListener('click', () => sortBy(heading));
    heading.append(button);
  }

  document.querySelector('#keys').hidden = false;
  graph.setAttribute('role', 'application');
  graph.setAttribute('aria-labelledby', 'graph');
  graph.setAttribute('aria-describedby', 'keys');

  document.addEventListener('click', (event) => {
    const link = event.target.closest('a[href="#graph"]');

    if (link !== null) {
      event.preventDefault();
      graph.dispatchEvent(new CustomEvent('show-function', { detail: link.title }));
    }
  });
})();
