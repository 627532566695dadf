/** A partition is a run of a delimited file's text. It is staged apart, and then merged into the file's ingester. */
import { listColumns } from '../../data/events/event-table.ts';
import type { ReadOptions } from '../../types/ratings.ts';
import { RowSplitter } from '../formats/row-splitter.ts';
import { decodeChunk, type TextChunk } from '../formats/text.ts';
import { ProblemLog, type Problem } from '../problems.ts';
import { FIELDS, type Field, type TableSchema } from '../schema/table-schema.ts';
import { createIngester } from './create-ingester.ts';
import type { Ingester } from './ingester.ts';
import { DICTIONARY_COLUMNS, mapFields, STAGED_COLUMNS, type StagedChunk } from './staged-chunk.ts';
import { StagingTable } from './staging.ts';

/** How the partitions of one file are read, as serializable data. */
export interface PartitionConfig {
  name: string;
  delimiter: string;
  schema: TableSchema;
  options: ReadOptions;
}

/** Line numbers start at 1, and codes are those of the partition's reader. */
export interface Partition extends Pick<Ingester, 'undatedRowCount' | 'eventWeights'> {
  chunks: StagedChunk[];
  /** The ids of each of `DICTIONARY_COLUMNS`, and the texts, that the reader's earlier partitions did not have. */
  newIds: unknown[][];
  newTexts: Record<Field, { items: number[]; texts: string[] }>;
  problems: Problem[];
  dateOrders: Ingester['timeParser']['dateOrders'];
  lineCount: number;
  /** Whether text with no declared encoding was not valid UTF-8. */
  usedFallback: boolean;
  /** The start of a row that ends in a later partition. */
  pendingText: string;
}

/** Reads some of a file's partitions, in order, each as if it began with a new row. */
export class PartitionReader {
  private readonly ingester: Ingester;
  private readonly splitter: RowSplitter;
  private readonly sentCounts = new Map<unknown[], number>();

  constructor({ name, delimiter, schema, options }: PartitionConfig) {
    this.ingester = createIngester(new StagingTable(), schema, options);
    this.splitter = new RowSplitter(name, delimiter, this.ingester);
  }

  readPartition(textChunks: TextChunk[]): Partition {
    const { ingester, splitter } = this;
    const { staging } = ingester;
    staging.problems = new ProblemLog();
    ingester.undatedRowCount = 0;
    splitter.line = 1;
    splitter.pendingText = '';
    let usedFallback = false;
    for (const chunk of textChunks)
      splitter.push(decodeChunk({ ...chunk, onFallback: () => (usedFallback = true) }));
    staging.flushRows();
    return {
      chunks: staging.chunks.splice(0),
      newIds: DICTIONARY_COLUMNS.map((name) => this.sliceUnsent<unknown>(staging[name].ids)),
      newTexts: mapFields((field) => ({
        items: this.sliceUnsent(staging.texts[field].items, 1),
        texts: this.sliceUnsent(staging.texts[field].texts, 1),
      })),
      problems: staging.problems.list,
      dateOrders: new Set(ingester.timeParser.dateOrders),
      undatedRowCount: ingester.undatedRowCount,
      eventWeights: new Map(ingester.eventWeights),
      lineCount: splitter.line - 1,
      usedFallback,
      pendingText: splitter.pendingText,
    };
  }

  /** The elements from `start` on that no earlier call has returned, so that each crosses threads once. */
  private sliceUnsent<T>(list: T[], start = 0): T[] {
    const unsent = list.slice(this.sentCounts.get(list) ?? start);
    this.sentCounts.set(list, list.length);
    return unsent;
  }
}

/** Merges the partitions of one reader into the file's ingester and splitter. */
export class PartitionMerger {
  /** For each coded column, the file's code for each code of the reader. */
  private readonly codeMaps: Record<string, number[]> = mapFields(() => [0]);

  constructor(
    private readonly ingester: Ingester,
    private readonly splitter: RowSplitter,
  ) {}

  /** The number of ids and texts that the reader holds. */
  get codeCount(): number {
    return Object.values(this.codeMaps).reduce((sum, { length }) => sum + length, 0);
  }

  /** Interns a partition's new ids and texts. Call it for each partition of the reader in order, merged or not. */
  internNewIds({ newIds, newTexts }: Partition): void {
    const {
      codeMaps,
      ingester: { staging },
    } = this;
    for (const [column, name] of DICTIONARY_COLUMNS.entries()) {
      const codes = (codeMaps[name] ??= []);
      for (const id of newIds[column]) codes.push(staging[name].internId(id as never));
    }
    for (const field of FIELDS)
      for (const [index, text] of newTexts[field].texts.entries())
        codeMaps[field].push(
          staging.texts[field].internText(codeMaps.items[newTexts[field].items[index]], text),
        );
  }

  /** Leaves the ingester and the splitter in the same state as if they had read the partition. */
  mergePartition(partition: Partition): void {
    const { ingester, splitter } = this;
    const { staging } = ingester;
    const lineOffset = splitter.line - 1;
    for (const chunk of partition.chunks) {
      for (const name of ['users', 'items'] as const)
        chunk[name] = new (staging.getCodeType(name))(chunk[name]);
      for (const [name, column] of listColumns(STAGED_COLUMNS, chunk)) {
        const codes = this.codeMaps[name];
        for (let index = 0; codes && index < column.length; index++) column[index] = codes[column[index]];
      }
      staging.appendChunk({ ...chunk, firstLine: chunk.firstLine + lineOffset, problems: staging.problems });
    }
    staging.problems.appendProblems(partition.problems, lineOffset);
    for (const order of partition.dateOrders) ingester.timeParser.dateOrders.add(order);
    ingester.undatedRowCount += partition.undatedRowCount;
    for (const [name, weight] of partition.eventWeights) ingester.recordEventWeight(name, weight);
    splitter.line += partition.lineCount;
    splitter.pendingText = partition.pendingText;
  }
}
