// The error on hidden ratings, computed the same way for covarec and for LIBMF.

export interface Hidden {
  user: number;
  item: number;
  rating: number;
}

/** From the packed form of triples.ts. */
export function unpack(bytes: ArrayBufferLike): Hidden[] {
  const [words, floats] = [new Int32Array(bytes), new Float32Array(bytes)];
  return Array.from({ length: words.length / 3 }, (_, row) => ({
    user: words[3 * row],
    item: words[3 * row + 1],
    rating: floats[3 * row + 2],
  }));
}

export function rmse(hidden: Hidden[], predict: (pair: Hidden, row: number) => number): number {
  return Math.sqrt(
    hidden.reduce((sum, pair, row) => sum + (predict(pair, row) - pair.rating) ** 2, 0) / hidden.length,
  );
}
