import type { Host } from './context.ts';

const { port1, port2 } = new MessageChannel();
const callbacks: (() => void)[] = [];
port1.onmessage = () => callbacks.shift()?.();

export const browserHost: Host = {
  // A message, because nested timers are clamped to 4 ms.
  nextTurn: () =>
    new Promise((resolve) => {
      callbacks.push(resolve);
      port2.postMessage(0);
    }),
};
