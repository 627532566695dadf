/** The messages between the client and a worker. */
import { CovarecError } from '../errors.ts';
import { createOutOfMemoryError } from '../runtime/heap.ts';
import type { Progress } from '../types/common.ts';

export interface CallRequest {
  callId: number;
  /** The name of the operation. */
  name: string;
  args: unknown[];
  threads?: number;
  reportsProgress?: boolean;
}

/** An error is sent as data, because a thrown one would lose its class and code. */
export interface CallReply {
  value?: unknown;
  error?: Pick<CovarecError, 'code' | 'message' | 'details' | 'note'>;
}

/** Posted on the same channel as Comlink's messages, so that none arrives after its call's reply. */
export interface CallUpdate {
  callId: number;
  progress?: Progress;
  partial?: unknown;
}

/** What Comlink exposes. */
export interface WorkerApi {
  /** Makes this worker the leader, which holds the data. Each port leads to a pool thread. */
  start(ports: MessagePort[]): void;
  /** Makes this worker a pool thread, and resolves once it has joined. */
  joinPool(port: MessagePort): Promise<void>;
  call(request: CallRequest): Promise<CallReply>;
  cancel(callId: number): void;
}

function toCovarecError(error: unknown): CovarecError {
  if (error instanceof CovarecError) return error;
  if (error instanceof RangeError && /alloc|memory/i.test(error.message)) return createOutOfMemoryError();
  return new CovarecError('INTERNAL', `Internal error in covarec: ${error}`, (error as Error).stack);
}

export function createErrorReply(error: unknown): CallReply {
  const { code, message, details, note } = toCovarecError(error);
  return { error: { code, message, details, note } };
}
