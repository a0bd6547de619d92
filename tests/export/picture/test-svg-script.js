/* SPDX-License-Identifier: GPL-3.0-or-later */
/* eslint-env node */

/* Runs the script of exported SVG pictures in jsdom. The argument is emberline-cli. */

'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');

const { open, run } = require('./run-in-jsdom');

/* With its margins the picture is 1,024 pixels wide, so the boxes lie from 12 to 1,012. */
const LEFT = 12;
const WIDTH = 1000;

const STACKS = 'main;load;parse 300\nmain;load 100\nmain;draw;parse 200\nmain;draw;operator[] 400\n';

class Picture {
  constructor(profile, ...options) {
    const command = ['export', '-', '--width', WIDTH + 2 * LEFT, ...options];
    const svg = execFileSync(process.argv[2], command, { input: profile, stdio: 'pipe' });

    this.errors = [];
    this.window = open(svg, 'image/svg+xml', this.errors);
    this.root = this.window.document.documentElement;
  }

  all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  shown(selector) {
    return this.all(selector).filter((element) => element.closest('g').style.display !== 'none');
  }

  names(selector) {
    return this.shown(selector).map((box) => box.querySelector('title').textContent.split('\n')[0]);
  }

  box(name) {
    return this.shown('.box')[this.names('.box').indexOf(name)];
  }

  /* Where the first part of a box begins and its last one ends, from the left of the graph. */
  span(name) {
    const rects = [...this.box(name).querySelectorAll('rect')].map(readRect);

    return [rects[0].x - LEFT, Math.max(...rects.map(({ x, width }) => x + width)) - LEFT].map(Math.round);
  }

  send(target, event) {
    target.dispatchEvent(event);
    assert.deepEqual(this.errors, []);
  }

  click(element) {
    this.send(element, new this.window.MouseEvent('click', { bubbles: true }));
  }

  press(key) {
    this.send(this.root, new this.window.KeyboardEvent('keydown', { key, bubbles: true }));
  }

  /* Returns what the picture then says about the matches. */
  search(text) {
    const [entry] = this.all('input');

    entry.value = text;
    this.send(entry, new this.window.Event('input'));
    return this.all('output')[0].textContent;
  }
}

function readRect(rect) {
  return { x: Number(rect.getAttribute('x')), width: Number(rect.getAttribute('width')) };
}

function makeTrace(...calls) {
  return JSON.stringify(calls.map(([name, ts, dur]) => ({ ph: 'X', name, ts, dur })));
}

const tests = {
  zoom() {
    const picture = new Picture(STACKS);
    const [reset] = picture.all('button');

    assert.ok(reset.hidden);
    picture.click(picture.box('load').querySelector('rect'));
    assert.deepEqual(picture.names('.box'), ['all', 'main', 'load', 'parse']);
    assert.deepEqual(picture.names('.ancestor'), ['all', 'main']);
    assert.deepEqual(picture.span('main'), [0, WIDTH - 1]);
    assert.deepEqual(picture.span('load'), [0, WIDTH - 1]);
    assert.deepEqual(picture.span('parse'), [0, 0.75 * WIDTH - 1]);
    assert.ok(!reset.hidden);
  },

  labels() {
    const name = `shop::Reader<${'char, '.repeat(300)}int>::parse`;
    const picture = new Picture(`main;load;${name} 15\nmain;load;other 135\nmain;draw;${name} 850\n`);
    const getLabel = () => picture.shown('.box[data-function] text')[0].textContent;

    assert.equal(getLabel(), 'shop::Reader::parse');
    picture.click(picture.box('load'));
    assert.equal(getLabel(), 'Reader::parse');
  },

  reset() {
    const picture = new Picture(STACKS);
    const describe = () => picture.shown('.box').map((box) => [box.getAttribute('class'), box.innerHTML]);
    const before = describe();

    for (const leave of [() => picture.press('Escape'), () => picture.click(picture.all('button')[0]),
      () => picture.click(picture.box('all'))]) {
      picture.click(picture.box('draw'));
      picture.click(picture.box('parse'));
      assert.notDeepEqual(describe(), before);
      leave();
      assert.deepEqual(describe(), before);
    }
  },

  keys() {
    const picture = new Picture(STACKS);
    const visit = (...keys) => keys.map((key) => {
      picture.press(key);
      return picture.names('.current')[0];
    });

    assert.deepEqual(visit('ArrowUp', 'ArrowUp', 'ArrowUp', 'ArrowRight', 'ArrowRight', 'ArrowUp', 'ArrowDown'),
      ['all', 'main', 'draw', 'load', 'load', 'parse', 'load']);
    assert.match(picture.all('output')[0].textContent, /^load, .*400/);
    picture.press('Enter');
    assert.deepEqual(picture.names('.box'), ['all', 'main', 'load', 'parse']);
  },

  selection() {
    const picture = new Picture(STACKS, '--select-path', 'main;load;parse');
    const getEdges = () => [...picture.box('parse').querySelectorAll('.edge')].map((rect) => Math.round(readRect(rect).width));

    assert.ok(picture.all('text').some((text) => text.textContent === 'Selected: parse, 300 (30.0%)'));
    picture.click(picture.box('load'));
    assert.deepEqual(getEdges(), [2, 2, 0.75 * WIDTH - 1, 0.75 * WIDTH - 1]);
  },

  caption() {
    const stacks = 'main,work 1 30\nmain,rest 0 70\n';
    const read = (...options) => new Picture(stacks, ...options).all('text').map((text) => text.textContent).join('|');

    assert.match(read('--hide-idle', '--idle', 'rest'), /time: 30.0.ms\|Idle time hidden: 70.0.ms\|Counted as idle: rest\|/);
    assert.match(read('--own-code', '--own', 'work'), /\|Only own code.*\|Counted as own code: work\|/);
    assert.doesNotMatch(read('--idle', 'rest'), /idle|own code/i);
  },

  'picture-options'() {
    const refuse = (pattern, ...options) => assert.throws(() => new Picture(STACKS, ...options),
      (error) => error.status === 2 && pattern.test(error.stderr));

    assert.deepEqual(new Picture(STACKS, '--max-depth', 1).names('.box'), ['all', 'main']);
    assert.equal(new Picture(STACKS, '--max-depth', 'all').names('.box').length, 7);
    assert.equal(new Picture(STACKS, '--max-depth', 1).search('parse'), 'Matched: ≥ 0.0%');
    refuse(/neither a depth/, '--max-depth', 0);
    refuse(/needs a timeline/, '--timeline');
  },

  'hot-and-cold'() {
    const picture = new Picture('main,wide 1 995\nmain,slim 1 4.5\nmain,slim 0 0.5\n', '--view', 'hotcold');

    picture.click(picture.box('slim'));
    assert.equal(Math.round(readRect(picture.box('slim').querySelector('.hatch')).x), LEFT + 0.9 * WIDTH);
  },

  search() {
    const picture = new Picture(STACKS);

    picture.press('/');
    assert.equal(picture.window.document.activeElement, picture.all('input')[0]);

    assert.equal(picture.search('PARSE'), 'Matched: 50.0%');
    assert.deepEqual(picture.names('.match'), ['parse', 'parse']);
    assert.equal(picture.search('^(load|parse)$'), 'Matched: 60.0%');
    assert.equal(picture.search('tor['), 'Matched: 40.0%');
    assert.equal(picture.search('all'), 'Matched: 0.0%');
    assert.equal(picture.search(''), '');
    assert.deepEqual(picture.names('.match, .miss'), []);
  },

  'narrow-frames'() {
    const stacks = Array.from({ length: 10000 }, (_, i) => `main;${i < 2500 ? 'lock' : 'work'}${i} 1\n`);
    const picture = new Picture(`main;wide 10000\n${stacks.join('')}`, '--search', 'lock');
    const [found] = picture.all('.found');

    assert.equal(Math.round(readRect(found).width), WIDTH / 8);
    picture.click(found);
    assert.equal(Math.round(readRect(picture.all('.found')[0]).width), WIDTH / 4);

    assert.equal(picture.search('narrow'), 'Matched: ≥ 0.0%');
    assert.ok(picture.all('.found')[0].matches('.searched .found'));
  },

  'chart-axis'() {
    const picture = new Picture(makeTrace(['main', 0, 1000000], ['blink', 512250, 2000]), '--view', 'chart');
    const getLabels = () => picture.shown('g:not(.box) > text');
    const before = getLabels().map((label) => label.outerHTML);

    picture.click(picture.box('blink'));
    assert.deepEqual(getLabels().slice(0, 2).map((label) => [label.textContent, Math.round(label.getAttribute('x'))]),
      [['0.5124 s', LEFT + 75 + 4], ['0.5126 s', LEFT + 175 + 4]]);

    picture.press('Escape');
    assert.deepEqual(getLabels().map((label) => label.outerHTML), before);
  },

  'names-stay-text'() {
    const name = '</text><script>x()</script>]]>&amp;$&';
    const picture = new Picture(makeTrace(['main', 0, 10], [name, 1, 1]));

    picture.click(picture.box(name));
    assert.equal(picture.box(name).querySelector('text').textContent, name);
    assert.equal(picture.search('<script>'), 'Matched: 10.0%');
    assert.equal(picture.all('script').length, 1);
  },
};

run('svg-script', tests);
