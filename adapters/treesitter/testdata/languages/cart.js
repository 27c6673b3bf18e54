import { EventEmitter } from 'node:events';

export const TAX_RATE = 0.2, CURRENCY = 'EUR';
const { round, max: larger } = Math;

/** A shopping cart. */
export class Cart extends EventEmitter {
  static empty = new Cart();
  #lines = [];
  onChange = (line) => {
    this.emit('change', line);
  };

  constructor(owner) {
    super();
  }

  get total() {
    const sum = (a, b) => a + b.price;
    return this.#lines.reduce(sum, 0);
  }

  async *[Symbol.asyncIterator]() {}

  #recount() {}
}

export const discount = (cart, percent = 10) => {
  const factor = 1 - percent / 100;
  return cart.total * factor;
};

const api = {
  base: '/api',
  async load(id) {},
  save: function (cart) {},
  admin: {
    purge: () => null,
  },
};

function* ids() {}

function Legacy() {}
Legacy.prototype.describe = function (verbose) {};
module.exports.version = () => 1;

const Receipt = class {
  print() {}
};

export default function () {}
