/* SPDX-License-Identifier: GPL-3.0-or-later */
/* eslint-env node */

/* Opens exported web pages in jsdom. The argument is emberline-cli. */

'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');

const { open, run } = require('../picture/run-in-jsdom');

const STACKS = 'main;shop::Cart<int>::load(int);parse 30\nmain;shop::Cart<int>::load(int) 100\nmain;draw 9\n';

class Page {
  constructor(profile, options = [], withScripts = true) {
    this.source = execFileSync(process.argv[2], ['export', '-', '--format', 'html', ...options],
      { input: profile, encoding: 'utf8', maxBuffer: Infinity, stdio: 'pipe' });
    this.errors = [];
    this.window = open(this.source, 'text/html', this.errors, withScripts);
  }

  all(selector) {
    return [...this.window.document.querySelectorAll(selector)];
  }

  texts(selector) {
    return this.all(selector).map((element) => element.textContent.replaceAll('\u00a0', ' '));
  }

  boxes(selector) {
    return this.texts(`${selector} > title`).map((tooltip) => tooltip.split('\n')[0]);
  }

  names() {
    return this.texts('tbody th span:first-child');
  }

  click(selector, text) {
    this.all(selector)[this.texts(selector).findIndex((other) => other.includes(text))].click();
    assert.deepEqual(this.errors, []);
  }
}

function makeTrace(...calls) {
  return JSON.stringify(calls.map(([name, ts, dur]) => ({ ph: 'X', name, ts, dur })));
}

const tests = {
  'without-scripts'() {
    const page = new Page(STACKS, ['--title', 'Checkout', '--note', 'Look at load.\nThanks!'], false);

    assert.equal(page.window.document.title, 'Checkout');
    assert.deepEqual(page.texts('h1'), ['Checkout']);
    assert.equal(page.all('#note')[0].innerHTML, 'Look at load.<br>Thanks!');
    assert.deepEqual(page.boxes('.box'), ['all', 'main', 'shop::Cart<int>::load(int)', 'draw', 'parse']);
    assert.deepEqual(page.texts('tbody tr:first-child > *'), ['load shop::Cart', '100 71.9%', '130 93.5%']);
    assert.deepEqual(page.texts('tbody th .dim'), ['shop::Cart']);
    assert.deepEqual(page.all('button, input'), []);
  },

  offline() {
    const page = new Page(STACKS);
    const policy = page.all('meta[http-equiv="Content-Security-Policy"]')[0].content;
    const digests = page.all('script').map((script) => createHash('sha256').update(script.textContent).digest('base64'));

    assert.match(policy, /^default-src 'none';/);
    assert.deepEqual(policy.match(/script-src ([^;]*)/)[1].split(' ').sort(),
      digests.map((digest) => `'sha256-${digest}'`).sort());
    assert.deepEqual(page.all('[src], link, [href]:not([href^="#"])'), []);
    assert.doesNotMatch(page.source, /@import|url\((?!#)/);
  },

  dark() {
    const page = new Page(STACKS);
    const dark = execFileSync(process.argv[2], ['export', '-', '--theme', 'dark'], { input: STACKS });
    const darkRects = open(dark, 'image/svg+xml', [], false).document.querySelectorAll('.box rect');
    const [rules] = page.texts('#graph .card > style');

    assert.match(rules, /prefers-color-scheme: dark/);
    assert.equal(darkRects.length, 5);
    page.all('.box rect').forEach((rect, index) => assert.ok(
      rules.includes(`[fill="${rect.getAttribute('fill')}"] { fill: ${darkRects[index].getAttribute('fill')} }`)));
  },

  sort() {
    const page = new Page(STACKS);

    assert.deepEqual(page.names(), ['load', 'parse', 'draw', 'main']);
    page.click('thead button', 'Total');
    assert.deepEqual(page.names(), ['main', 'load', 'parse', 'draw']);
    assert.deepEqual(page.texts('[aria-sort="descending"]'), ['Total']);
    page.click('thead button', 'Total');
    assert.deepEqual(page.names(), ['draw', 'parse', 'load', 'main']);
    page.click('thead button', 'Function');
    assert.deepEqual(page.names(), ['draw', 'load', 'main', 'parse']);
    assert.deepEqual(page.texts('[aria-sort]'), ['Function']);
  },

  links() {
    const page = new Page('main;load 9000\nmain;loader 900\nmain;slim 100\nmain;speck 0.01\n');

    page.click('tbody a', 'load');
    assert.deepEqual(page.boxes('.match'), ['load']);
    assert.equal(page.window.document.activeElement, page.all('svg')[0]);
    assert.deepEqual(page.boxes('.ancestor'), []);

    page.click('tbody a', 'slim');
    assert.deepEqual(page.boxes('.current'), ['slim']);
    assert.deepEqual(page.boxes('.ancestor'), ['all', 'main']);

    page.click('tbody a', 'speck');
    assert.deepEqual(page.texts('output'), ['Too narrow or too deep to be drawn']);
  },

  overview() {
    const page = new Page('main;load;parse 900\nmain;load 20\nmain;draw 80\n');

    assert.match(page.texts('#overview dd')[0], /parse/);
    page.click('#overview a', 'parse');
    assert.deepEqual(page.boxes('.match'), ['parse']);
  },

  'marker-is-no-link'() {
    const markers = [1, 1, 1, 1, 1, 30].flatMap((length, id) => [
      { ph: 'b', name: 'request', id, ts: 10 * id },
      { ph: 'e', name: 'request', id, ts: 10 * id + length },
    ]);
    const page = new Page(JSON.stringify([{ ph: 'X', name: 'serve', ts: 0, dur: 100 }, ...markers]));

    assert.ok(page.texts('#overview dd').some((text) => text.includes('request')));
    assert.deepEqual(page.all('#overview a').map((link) => link.title), ['serve']);
  },

  'row-limit'() {
    const page = new Page(Array.from({ length: 2001 }, (_, i) => `f${i} ${i + 1}\n`).join(''), [], false);

    assert.equal(page.names().length, 2000);
    assert.ok(!page.names().includes('f0'));
    assert.match(page.texts('#table p')[0], /^The first 2000 of 2001 rows, by “Self”/);
  },

  comparison() {
    const page = new Page('main;parse 9000 1000\nmain;draw 1000 2000\n');

    assert.deepEqual(page.texts('#headline'), ['10000 → 3000, −70%']);
    assert.deepEqual(page.names(), ['parse', 'draw', 'main']);
    assert.ok(page.texts('tbody tr:first-child .shrank').includes('−8000'));
    assert.ok(page.texts('tbody tr:nth-child(2) .grew').includes('+1000'));
  },

  'slow-calls'() {
    const calls = Array.from({ length: 10 }, (_, i) => ['serve', 100 * i, i === 9 ? 50 : 10]);
    const page = new Page(makeTrace(...calls, ['retry', 905, 40]), ['--function', 'serve', '--slowest', '10%', '--timeline']);

    assert.deepEqual(page.texts('#headline'), ['Typical 10.0 µs → Slow 50.0 µs, +400%']);
    assert.deepEqual(page.texts('.caption li').slice(0, 3), ['Calls of serve', 'Typical: 9 calls', 'Slow: 1 call']);
    assert.match(page.texts('.caption li')[4], /^Range: .*950/);
    assert.equal(page.names()[0], 'retry');
  },

  'names-stay-text'() {
    const names = ['</script><script>x()</script>', '<img src=x onerror=x()>', '"\'><b onclick="x()', ']]>&amp;<!--',
      '</title></svg></style>', 'a\x01\x1b\u202eb'];
    const text = names.join(' ');
    const page = new Page(makeTrace(...names.map((name, i) => [name, 10 * i, 10])),
      ['--title', text, '--note', text, '--select', names[0], '--hide', 'x{9}<img>', '--timeline']);
    const shown = [...names.slice(0, -1), 'a␁␛\ufffdb'];

    assert.equal(page.all('script').length, 2);
    assert.deepEqual(page.all('img, b, [onerror], [onclick]'), []);
    assert.ok(!['\x01', '\x1b', '\u202e'].some((character) => page.source.includes(character)));
    assert.deepEqual(page.texts('h1, #note'), [shown.join(' '), shown.join(' ')]);
    assert.deepEqual(page.all('tbody a').map((link) => link.title).sort(), shown.sort());

    for (const link of page.all('tbody a')) {
      link.click();
      assert.deepEqual(page.boxes('.match'), [link.title]);
    }
    assert.deepEqual(page.errors, []);
  },
};

run('web-page', tests);
