/**
 * An init script that keeps the page's unfinished timers, service worker registrations and reloads in
 * `window.pendingTasks`. Once that set is empty, none of them can still have an effect.
 */
export function trackPendingTasks() {
  const pendingTasks = (window.pendingTasks = new Set());
  const { setTimeout, clearTimeout } = window;
  window.setTimeout = (callback, delay, ...args) => {
    const timer = setTimeout(() => (pendingTasks.delete(timer), callback(...args)), delay);
    pendingTasks.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => (pendingTasks.delete(timer), clearTimeout(timer));

  // Error pages and about:blank are not secure contexts, and have no service workers.
  if (!isSecureContext) return;
  const { register } = ServiceWorkerContainer.prototype;
  ServiceWorkerContainer.prototype.register = function (...args) {
    const registration = register.apply(this, args);
    pendingTasks.add(registration);
    return registration.finally(() => pendingTasks.delete(registration));
  };

  // A reload that is not aborted replaces the document, and this set with it.
  navigation.addEventListener('navigate', ({ navigationType, signal }) => {
    if (navigationType !== 'reload') return;
    pendingTasks.add(signal);
    signal.addEventListener('abort', () => pendingTasks.delete(signal));
  });
}
