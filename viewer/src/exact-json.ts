declare global {
  interface JSON {
    rawJSON(text: string): object;
  }
}

/**
 * As `JSON.parse`, but a whole number past 2^53 keeps its digits, as an object that `JSON.stringify` writes back.
 * Throws for a number that could not be stored as it is written.
 */
export function parseExactly(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown, { source = '' }: { source?: string } = {}) => {
    if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    const isWhole = /^-?\d+$/.test(source);
    const fits = isWhole ? BigInt(source) >= -(2n ** 63n) && BigInt(source) < 2n ** 64n : Number.isFinite(value);
    if (!fits) throw new RangeError(`${source} is too large a number`);
    return isWhole ? JSON.rawJSON(source) : value;
  });
}
