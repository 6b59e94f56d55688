// The stacks that a flame graph carries, and other ways to group them. Nothing here touches the picture.
// This file, flame-parts.js and flame.js are joined into one script, in that order.
/* exported Tree, NONE, part, percent */
"use strict";

/**
 * What engine/draw/flame_data.c says about the boxes.
 * @typedef {object} Key
 * @property {number} fields how many of depth, frame, weight, self, samples and weight before each box has
 * @property {number} whole the weight of the profile
 * @property {number} wholeBefore the weight of the base, or 0
 * @property {number} par the weight in the base that is drawn as wide as the whole profile
 * @property {boolean} absolute whether changes are told in weight, not in share
 * @property {boolean} icicle
 * @property {boolean} reversed
 * @property {boolean} focused
 * @property {number} factor a weight times this is in base units
 * @property {[string, number][]} scales units and their sizes, smallest first
 * @property {number[]} steps the changes of share at which red or blue deepens
 * @property {number} narrowest the share of the width under which a box is not drawn
 * @property {number} mostRows
 * @property {boolean} pruned whether the lightest boxes were left out
 * @property {string[]} frames the name and the shade of each frame, in turn
 */
/** @typedef {{name: string, self: number, total: number, before: number}} Cost a function's weights */
/** @typedef {{box: number, weight: number, samples: number}} Strand stacks that go on with the frame of `box` */
/** @typedef {{box: number, row: number, left: number, width: number}} Placed */

const NONE = -1;
/** Reversing shares no work between stacks, so it stops at the depth where it has taken this many steps. */
const MOST_REGROUPING_STEPS = 2e6;

/** @param {Element} svg @param {string} name */
const part = (svg, name) => /** @type {SVGSVGElement} */ (svg.querySelector(`.flame-${name}`));

const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const units = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
/** @param {number} number */
const numeral = (number) => (number < 100 ? digits : units).format(number);

/** @param {number} share */
function percent(share) {
  if (share > 0 && share < 0.0001) return "<0.01%";
  return `${(100 * share).toFixed(share > 0 && share < 0.01 ? 2 : 1)}%`;
}

/** The boxes, depth first: those from `box` up to `end[box]` are its subtree. */
class Tree {
  /** @param {Element} svg */
  static read(svg) {
    /** @type {Key} */
    const key = JSON.parse(part(svg, "key").textContent);
    /** @type {number[]} */
    const numbers = JSON.parse(part(svg, "data").textContent);
    for (let at = key.fields; at < numbers.length; at++) numbers[at] += numbers[at - key.fields];
    /** @type {number[]} */
    const functions = JSON.parse(part(svg, "functions").textContent);
    const costs = [];
    for (let at = 0; at < functions.length; at += 4) {
      const [frame, self, total, before] = functions.slice(at, at + 4);
      costs.push({ name: key.frames[2 * frame], self, total, before });
    }
    return new Tree(key, numbers, costs);
  }

  /** @param {Key} key @param {number[]} numbers the fields of each box, in turn @param {Cost[]} costs */
  constructor(key, numbers, costs) {
    this.key = key;
    this.costs = costs;
    const count = (this.count = numbers.length / key.fields);
    /** @param {number} field */
    const column = (field) => {
      const values = new Float64Array(count);
      for (let box = 0; field < key.fields && box < count; box++) values[box] = numbers[box * key.fields + field];
      return values;
    };
    this.depth = column(0);
    this.frame = column(1);
    this.weight = column(2);
    this.self = column(3);
    this.samples = column(4);
    this.before = column(5);
    this.parent = new Int32Array(count);
    this.end = new Int32Array(count).fill(count);
    for (let box = 0; box < count; box++) {
      let open = box - 1;
      for (; open !== NONE && this.depth[open] >= this.depth[box]; open = this.parent[open]) this.end[open] = box;
      this.parent[box] = open;
    }
  }

  /** @param {number} box */
  name(box) {
    return this.key.frames[2 * this.frame[box]];
  }

  /** Its share of the profile or, if it vanished, of the base. @param {number} box */
  width(box) {
    return this.weight[box] ? this.weight[box] / this.key.whole : this.before[box] / this.key.par;
  }

  /** @param {number} box */
  change(box) {
    return this.weight[box] / this.key.whole - this.before[box] / this.key.par;
  }

  /** @param {number} box */
  shade(box) {
    if (!this.key.wholeBefore) return this.key.frames[2 * this.frame[box] + 1];
    if (!this.weight[box]) return "vanished";
    const change = this.change(box) * Math.min(1, this.key.par / this.key.wholeBefore);
    const step = this.key.steps.filter((least) => Math.abs(change) >= least).length;
    return step ? (change < 0 ? "shrank" : "grew") + step : "same";
  }

  /** A weight with its unit. @param {number} weight */
  amount(weight) {
    const { factor, scales } = this.key;
    const [unit, size] = scales.filter(([, size]) => size <= (weight * factor || 1)).pop() ?? scales[0];
    return `${numeral((weight * factor) / size)}\u00a0${unit}`.trim();
  }

  /** A weight of the base, as a weight or a share. @param {number} before */
  earlier(before) {
    const { absolute, par, whole } = this.key;
    return absolute ? this.amount((before / par) * whole) : percent(before / par);
  }

  /** @param {number} change as a share of the profile */
  signed(change) {
    const size = Math.abs(change);
    const words = this.key.absolute ? this.amount(size * this.key.whole) : `${(100 * size).toFixed(1)} points`;
    return (change < 0 ? "−" : "+") + words;
  }

  /** Its name and its numbers, in the words of the tooltips that it came with. @param {number} box */
  describe(box) {
    const { frames, whole, wholeBefore } = this.key;
    const kind = frames[2 * this.frame[box] + 1];
    const facts = [this.amount(this.weight[box]), percent(this.weight[box] / whole)];
    const samples = this.samples[box];
    if (samples) facts.push(`${numeral(samples)} sample${samples === 1 ? "" : "s"}`);
    if (wholeBefore) facts.push(`was ${this.earlier(this.before[box])} (${this.signed(this.change(box))})`);
    const plain = kind.startsWith("warm") || this.depth[box] === 0;
    return [this.name(box) + (plain ? "" : ` (${kind})`), facts.join(" · ")];
  }

  /**
   * The boxes to draw when `top` fills the width; NONE stands for all the roots.
   * @param {number} top
   */
  place(top) {
    const [first, end] = top === NONE ? [0, this.count] : [top, this.end[top]];
    let across = 0;
    for (let root = first; root < end; root = this.end[root]) across += this.width(root);
    /** @type {Placed[]} */
    const placed = [];
    const nextLeft = [0];
    let tooDeep = false;
    for (let box = first; box < end; ) {
      const row = this.depth[box] - this.depth[first];
      const width = this.width(box) / across;
      const left = (nextLeft[row + 1] = nextLeft[row]);
      nextLeft[row] += width;
      const wide = width >= this.key.narrowest;
      const low = row < this.key.mostRows;
      if (wide && low) placed.push({ box, row, left, width });
      tooDeep ||= wide && !low;
      box = wide && low ? box + 1 : this.end[box];
    }
    return { placed, tooDeep };
  }

  /**
   * For each frame, whether its name contains `query`. If none does, `query` is a regular expression.
   * @param {string} query
   */
  match(query) {
    const names = this.key.frames.filter((_, index) => index % 2 === 0);
    const lowered = query.toLowerCase();
    const literal = names.map((name) => name.toLowerCase().includes(lowered));
    if (literal.includes(true)) return literal;
    try {
      const pattern = new RegExp(query, "i");
      return names.map((name) => pattern.test(name));
    } catch {
      return literal;
    }
  }

  /** The outermost boxes that pass `test`. @param {(box: number) => boolean} test */
  outermost(test) {
    const boxes = [];
    for (let box = 0; box < this.count; ) {
      const passed = this.depth[box] > 0 && test(box);
      if (passed) boxes.push(box);
      box = passed ? this.end[box] : box + 1;
    }
    return boxes;
  }

  /**
   * The share of the profile in stacks with a matching frame, each counted once; null if nothing matches.
   * Where boxes were left out, the costs give it exactly for one function, and a floor for several.
   * @param {boolean[]} matches
   */
  matchedShare(matches) {
    const { frames, pruned, focused, whole } = this.key;
    const boxes = this.outermost((box) => matches[this.frame[box]]);
    const carried = boxes.reduce((sum, box) => sum + this.weight[box], 0);
    if (!pruned || focused) return boxes.length ? { share: carried / whole, exact: !pruned } : null;
    const names = new Set(frames.filter((_, at) => at % 2 === 0 && matches[at / 2]));
    const costs = this.costs.filter(({ name }) => names.has(name));
    if (!boxes.length && !costs.length) return null;
    const own = costs.reduce((sum, { self }) => sum + self, 0);
    const floor = costs.reduce((most, { total }) => Math.max(most, total), Math.max(carried, own));
    return { share: floor / whole, exact: names.size === 1 && costs.length === 1 };
  }

  /** @param {number} box @returns {Strand} */
  strand(box) {
    return { box, weight: this.weight[box], samples: this.samples[box] };
  }

  /** @param {number} box */
  children(box) {
    const children = [];
    for (let child = box + 1; child < this.end[box]; child = this.end[child]) children.push(this.strand(child));
    return children;
  }

  /**
   * A tree in which strands with the same frame are one box, and go on as `follow` says.
   * @param {Strand[]} first @param {(strand: Strand) => Strand[]} follow @param {number} mostDepth
   * @param {boolean} focused whether they are only some of the stacks
   */
  regroup(first, follow, mostDepth, focused) {
    const key = { ...this.key, fields: 5, focused: this.key.focused || focused };
    const numbers = [];
    const pending = [{ depth: 0, frame: 0, strands: first }];
    for (let group; (group = pending.pop()); ) {
      const { depth, frame, strands } = group;
      let [weight, samples] = [0, 0];
      for (const strand of strands) [weight, samples] = [weight + strand.weight, samples + strand.samples];
      numbers.push(depth, frame, weight, 0, samples);
      const next = depth ? strands.flatMap(follow) : first;
      key.pruned ||= depth === mostDepth && next.length > 0;
      if (depth === mostDepth) continue;
      /** @type {Map<number, Strand[]>} */
      const byFrame = new Map();
      for (const strand of next) {
        const frame = this.frame[strand.box];
        if (!byFrame.get(frame)?.push(strand)) byFrame.set(frame, [strand]);
      }
      const lastFirst = [...byFrame].sort(([a], [b]) => (key.frames[2 * a] < key.frames[2 * b] ? 1 : -1));
      for (const [frame, strands] of lastFirst) pending.push({ depth: depth + 1, frame, strands });
    }
    return new Tree(key, numbers, this.costs);
  }

  /** What the function `name` calls, wherever it was called. @param {string} name */
  callees(name) {
    const calls = this.outermost((box) => this.name(box) === name).map((box) => this.strand(box));
    return this.regroup(calls, ({ box }) => this.children(box), Infinity, true);
  }

  /** The stacks backwards: from the innermost call of `name`, or else from their ends. @param {string} [name] */
  callers(name) {
    const starts = new Int32Array(this.count).fill(NONE);
    const strands = [];
    for (let box = 1; box < this.count; box++) {
      starts[box] = name === undefined || this.name(box) === name ? box : starts[this.parent[box]];
      // Where callees were left out, their stacks pass through this box but do not end at it.
      const children = this.children(box);
      const rest = children.reduce((rest, child) => rest - child.weight, this.weight[box]);
      const weight = name === undefined || !this.key.pruned ? this.self[box] : rest;
      if (starts[box] === NONE || weight <= 0) continue;
      const samples = children.reduce((rest, child) => rest - child.samples, this.samples[box]);
      strands.push({ box: starts[box], weight, samples: this.key.pruned && weight !== rest ? 0 : samples });
    }
    /** @param {Strand} strand */
    const down = (strand) => (this.depth[strand.box] > 1 ? [{ ...strand, box: this.parent[strand.box] }] : []);
    return this.regroup(strands, down, Math.ceil(MOST_REGROUPING_STEPS / strands.length), name !== undefined);
  }
}
