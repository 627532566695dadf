import type { CallReply, CallRequest } from '../worker/protocol.ts';
import { Connection } from './connection.ts';
import type { Platform } from './platform.ts';

/**
 * The element's connection. Its worker has one kind of message and replies in request order, so a queue pairs them.
 * Comlink would be in the element's download twice, and take a twentieth of it.
 */
export class SerialConnection extends Connection {
  private readonly resolvers: ((reply: CallReply) => void)[] = [];

  constructor(spawn: Platform['spawn'], workerUrl?: string) {
    super(spawn, workerUrl, "If the page's security policy forbids blob: workers, name a workerUrl.");
    const onReply = (event: Event): void => this.resolvers.shift()!((event as MessageEvent).data);
    this.workers[0].endpoint.addEventListener('message', onReply);
  }

  protected send(request: CallRequest): Promise<CallReply> {
    return new Promise((resolve) => {
      // Posted first, because it throws if an argument cannot be cloned.
      this.workers[0].endpoint.postMessage(request);
      this.resolvers.push(resolve);
    });
  }
}
