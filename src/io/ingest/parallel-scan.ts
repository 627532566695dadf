/**
 * Reads one delimited file on every thread. Partitions are read speculatively, on the assumption that each begins with
 * a new row, and are merged in file order. The engine never waits for one: if it is late, misaligned or has failed, the
 * engine reads it sequentially, as a single thread would.
 */
import type { Job } from '../../runtime/job.ts';
import type { TaskRunner } from '../../runtime/executor.ts';
import { RowSplitter } from '../formats/row-splitter.ts';
import type { Table } from '../formats/table.ts';
import { decodeChunk, type TextChunk } from '../formats/text.ts';
import type { Ingester } from './ingester.ts';
import { PartitionMerger, PartitionReader, type Partition, type PartitionConfig } from './partition.ts';

/** A smaller file is read before another thread has warmed up. */
const MIN_PARALLEL_BYTES = 2_000_000;
const CHUNKS_PER_PARTITION = 3;
/** Per thread: the partitions that it is sent at a time, and those that may be queued for merging. */
const MAX_IN_FLIGHT = 3;
const MAX_QUEUED = 8;
/** A reader is replaced once it holds this many ids and texts, or each thread would eventually hold all of them. */
const MAX_READER_CODES = 250_000;

let lastReaderKey = 0;

/** The engine's proxy of one reader, which is on the thread of `runTask`, or else on the engine's. */
class ReaderProxy {
  inFlightCount = 0;
  /** The partitions whose new ids are not yet interned, in the order in which they were read. */
  private readonly uninterned: Partition[] = [];
  private key = 0;
  private localReader?: PartitionReader;

  constructor(
    private readonly job: Job,
    readonly merger: PartitionMerger,
    private readonly config: PartitionConfig,
    readonly runTask?: TaskRunner,
  ) {}

  async readPartition(chunks: TextChunk[]): Promise<Partition> {
    this.inFlightCount++;
    const partition = this.runTask
      ? await this.readRemotely(chunks)
      : (this.localReader ??= new PartitionReader(this.config)).readPartition(chunks);
    this.inFlightCount--;
    this.uninterned.push(partition);
    return partition;
  }

  /** Earlier partitions may have arrived too late to be merged, but this one refers to their ids. */
  mergePartition(partition: Partition): void {
    const count = this.uninterned.indexOf(partition) + 1;
    for (const earlier of this.uninterned.splice(0, count)) this.merger.internNewIds(earlier);
    this.merger.mergePartition(partition);
  }

  close(): void {
    if (this.key) void this.runTask!('dropReader', this.key);
  }

  /** The bytes go through the shared memory, because a browser maps new memory for each large message. */
  private async readRemotely(chunks: TextChunk[]): Promise<Partition> {
    const config = this.key ? undefined : this.config;
    this.key ||= ++lastReaderKey;
    const copies = chunks.map(({ bytes, encoding }) => ({
      bytes: this.job.copy(Uint8Array, bytes),
      encoding,
    }));
    const partition = await this.runTask!('readPartition', this.key, copies, config);
    this.job.release(copies);
    return partition as Partition;
  }
}

interface QueueEntry {
  chunks: TextChunk[];
  reader: ReaderProxy;
  partition?: Partition;
  hasFailed?: boolean;
}

class ParallelScan {
  readonly splitter: RowSplitter;
  private readonly queue: QueueEntry[] = [];
  /** One per thread. The engine's is the last. */
  private readers: ReaderProxy[] = [];
  /** After a misaligned partition, the engine reads this many sequentially, and twice as many after the next. */
  private backoff = 4;
  private sequentialCount = 0;

  constructor(
    private readonly job: Job,
    private readonly ingester: Ingester,
    private readonly config: PartitionConfig,
  ) {
    this.splitter = new RowSplitter(config.name, config.delimiter, ingester);
  }

  /** Submits the file's next partition. Other threads may read it only if `isParallel`. */
  async submitPartition(chunks: TextChunk[], isParallel: boolean): Promise<void> {
    await this.drainQueue(MAX_QUEUED * this.readers.length);
    const reader = isParallel && --this.sequentialCount < 0 ? this.selectReader() : undefined;
    if (reader && (reader.runTask || this.queue.length > 0)) {
      const entry: QueueEntry = { chunks, reader };
      this.queue.push(entry);
      reader.readPartition(chunks).then(
        (partition) => (entry.partition = partition),
        () => (entry.hasFailed = true),
      );
      await this.job.yieldControl(!reader.runTask);
    } else {
      await this.drainQueue(0);
      await this.readSequentially(chunks, reader && !reader.runTask);
    }
  }

  /** Merges the partitions that are ready, and reads late ones sequentially until at most `maxLength` remain. */
  async drainQueue(maxLength: number): Promise<void> {
    const { queue } = this;
    while (queue.length > maxLength || queue[0]?.partition) {
      const { chunks, reader, partition, hasFailed } = queue.shift()!;
      if (this.splitter.pendingText !== '' || hasFailed) {
        // The ids that the readers have interned since are invalid too.
        this.closeReaders();
        this.sequentialCount = this.backoff *= 2;
        for (const entry of [{ chunks }, ...queue.splice(0)]) await this.readSequentially(entry.chunks);
      } else if (partition) {
        reader.mergePartition(partition);
        if (partition.usedFallback) chunks[0].onFallback?.();
      } else await this.readSequentially(chunks, true);
    }
  }

  closeReaders(): void {
    for (const reader of this.readers.splice(0)) reader.close();
  }

  private selectReader(): ReaderProxy {
    const createReader = (runTask?: TaskRunner): ReaderProxy =>
      new ReaderProxy(this.job, new PartitionMerger(this.ingester, this.splitter), this.config, runTask);
    if (this.readers.length === 0)
      this.readers = [...this.job.createTaskRunners(), undefined].map(createReader);
    const index = this.readers.findIndex(
      ({ inFlightCount, runTask }) => inFlightCount < MAX_IN_FLIGHT || !runTask,
    );
    const reader = this.readers[index];
    if (reader.merger.codeCount < MAX_READER_CODES) return reader;
    reader.close();
    return (this.readers[index] = createReader(reader.runTask));
  }

  private readSequentially(chunks: TextChunk[], mustYield?: boolean): Promise<void> {
    for (const chunk of chunks) this.splitter.push(decodeChunk(chunk));
    return this.job.yieldControl(mustYield);
  }
}

/** Passes every row of `table` to `ingester`, as the progress stage `stage`. */
export async function scanInParallel(
  job: Job,
  stage: string,
  table: Table,
  ingester: Ingester,
): Promise<void> {
  const { chunks, getProgress } = table.rawText!;
  // Partitions follow the header, so all their lines are data.
  const schema = { ...ingester.schema, firstDataLine: 0 };
  const config = { name: table.name, delimiter: table.delimiter!, schema, options: ingester.options };
  const scan = new ParallelScan(job, ingester, config);
  const pending: TextChunk[] = [];
  let byteCount = 0;
  const submitPending = (): Promise<void> => {
    // The sample's chunks, which are already decoded, may hold the header.
    const isParallel = pending[0]?.text === undefined && byteCount > MIN_PARALLEL_BYTES * getProgress();
    return scan.submitPartition(pending.splice(0), isParallel);
  };
  try {
    for await (const chunk of chunks) {
      byteCount += chunk.bytes.length;
      if (pending.push(chunk) < CHUNKS_PER_PARTITION) continue;
      await submitPending();
      job.reportProgress(stage, getProgress());
    }
    await submitPending();
    await scan.drainQueue(0);
    scan.splitter.end();
  } finally {
    scan.closeReaders();
  }
}
