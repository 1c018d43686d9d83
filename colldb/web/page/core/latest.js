// Work that newer work replaces, such as the requests of a view that the reader has left.

/**
 * Gives `renew()`, which aborts the signal that it returned last, and returns a new one. They also
 * end with the `outer` signal.
 */
export function latest(outer) {
  let controller;
  outer?.addEventListener("abort", () => controller?.abort());
  return function renew() {
    controller?.abort();
    return (controller = new AbortController()).signal;
  };
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
