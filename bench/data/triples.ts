import { readFileSync, writeFileSync } from 'node:fs';

const FIELDS = 3;

/** Ratings as packed (int32 user, int32 item, float32 rating), which NumPy and LIBMF both read as they are. */
export class Triples {
  readonly length: number;
  private readonly floats: Float32Array;

  private constructor(readonly words: Int32Array) {
    this.length = words.length / FIELDS;
    this.floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  }

  static allocate(length: number): Triples {
    return new Triples(new Int32Array(length * FIELDS));
  }

  static load(path: string): Triples {
    const { buffer, byteOffset, length } = readFileSync(path);
    return new Triples(new Int32Array(buffer, byteOffset, length / Int32Array.BYTES_PER_ELEMENT));
  }

  save(path: string): void {
    writeFileSync(path, this.words);
  }

  user(row: number): number {
    return this.words[row * FIELDS];
  }

  item(row: number): number {
    return this.words[row * FIELDS + 1];
  }

  rating(row: number): number {
    return this.floats[row * FIELDS + 2];
  }

  set(row: number, user: number, item: number, rating: number): void {
    this.words[row * FIELDS] = user;
    this.words[row * FIELDS + 1] = item;
    this.floats[row * FIELDS + 2] = rating;
  }

  filter(keep: (row: number) => boolean): Triples {
    const kept = Triples.allocate(this.length);
    let length = 0;
    for (let row = 0; row < this.length; row++)
      if (keep(row)) kept.set(length++, this.user(row), this.item(row), this.rating(row));
    return new Triples(kept.words.subarray(0, length * FIELDS));
  }
}
