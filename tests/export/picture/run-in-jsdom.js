/* SPDX-License-Identifier: GPL-3.0-or-later */
/* eslint-env node */

/* What the tests of exported scripts share. */

'use strict';

const CHARACTER_WIDTH = 6;

function findJsdom() {
  try {
    return require('jsdom');
  } catch (error) {
    if (error.code !== 'MODULE_NOT_FOUND')
      throw error;
    return null;
  }
}

const jsdom = findJsdom();

/* The window of a document, whose scripts have run if @withScripts. Their errors are added to @errors. */
function open(source, contentType, errors, withScripts = true) {
  const virtualConsole = new jsdom.VirtualConsole().on('jsdomError', (error) => errors.push(error));
  const { window } = new jsdom.JSDOM(source, { contentType, runScripts: 'outside-only', virtualConsole });

  /* jsdom does not measure text, scroll, or run the scripts of an SVG. */
  window.HTMLCanvasElement.prototype.getContext = () => ({
    measureText: (text) => ({ width: CHARACTER_WIDTH * [...text].length }),
  });
  window.Element.prototype.scrollIntoView = () => {};

  for (const script of withScripts ? window.document.querySelectorAll('script') : []) {
    Object.defineProperty(window.document, 'currentScript', { value: script, configurable: true });
    window.eval(script.textContent);
  }
  return window;
}

/* Runs the functions of @tests, and reports in TAP. */
function run(suite, tests) {
  console.log(`1..${Object.keys(tests).length}`);
  Object.entries(tests).forEach(([name, test], index) => {
    const line = `ok ${index + 1} /${suite}/${name}`;

    try {
      if (jsdom !== null)
        test();
      console.log(jsdom !== null ? line : `${line} # SKIP jsdom is not installed`);
    } catch (error) {
      console.log(`not ${line}`);
      console.error(error);
    }
  });
}

module.exports = { open, run };
