// Exact whole numbers, and luck.

/** @param {bigint} number @returns {Whole} */
const narrow = (number) => (Number.isSafeInteger(Number(number)) ? Number(number) : number);

/** @param {Stored} stored @returns {any} */
const exact = (stored) => (typeof stored == "object" ? BigInt(stored.big) : stored);

/**
 * In doubles while they are exact, and otherwise in bigints.
 * @param {(a: any, b: any) => any} operation @returns {(a: Whole, b: Whole) => Whole}
 */
const exactly = (operation) => (a, b) => {
  const result = typeof a == "number" && typeof b == "number" && operation(a, b);
  return Number.isSafeInteger(result) ? result : narrow(operation(BigInt(a), BigInt(b)));
};

const plus = exactly((a, b) => a + b);
const times = exactly((a, b) => a * b);
const truncate = exactly((a, b) => b && (a - (a % b)) / b);

/** Rounds down. @param {Whole} a @param {Whole} b */
function divide(a, b) {
  const quotient = truncate(a, b);
  return b && a < 0 != b < 0 && times(quotient, b) != a ? plus(quotient, -1) : quotient;
}

/** @param {Whole} value @param {Whole} low @param {Whole} high */
const clamp = (value, low, high) => (value < low ? low : value > high ? high : value);

/** @param {bigint} number */
const toWord = (number) => BigInt.asUintN(64, number);

/** The finalizer of SplitMix64. @param {bigint} number */
function mix(number) {
  number = toWord(number);
  number = toWord((number ^ (number >> 30n)) * 0xbf58476d1ce4e5b9n);
  number = toWord((number ^ (number >> 27n)) * 0x94d049bb133111ebn);
  return number ^ (number >> 31n);
}

/** Exactly even: a draw past the last whole multiple of the bound is thrown away. @param {Whole} whole */
function below(whole) {
  const bound = BigInt(whole),
    { clock } = game;
  for (;;) {
    let number = 0n,
      span = 1n;
    for (; span <= bound; span <<= 64n) {
      clock.luck = toWord(clock.luck + 0x9e3779b97f4a7c15n);
      number = (number << 64n) | mix(clock.luck);
    }
    if (number < span - (span % bound)) return narrow(number % bound);
  }
}
