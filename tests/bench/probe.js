// The part of the benchmark that runs in the page. It is the same for both sides.

/** @typedef {ReturnType<typeof installProbe>} Probe */
/** @typedef {Window & {probe: Probe, offerscope?: {memory: WebAssembly.Memory}}} Probed */

/** Playwright sends this function as text, so it can use nothing outside itself. */
export function installProbe() {
  let longestTask = 0;
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) longestTask = Math.max(longestTask, task.duration);
  }).observe({ type: "longtask", buffered: true });

  /**
   * The page's clock just after the first frame in which `isReady` holds.
   * @type {(isReady: () => boolean) => Promise<number>}
   */
  const painted = (isReady) =>
    new Promise((resolve) => {
      const frame = () => (isReady() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(frame));
      requestAnimationFrame(frame);
    });

  /** @type {(input: HTMLInputElement, text: string, isReady: () => boolean) => Promise<number>} */
  const enter = (input, text, isReady) => {
    input.value = text;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    return painted(isReady);
  };

  const probe = {
    /** @param {string[]} selectors */
    shows: (selectors) => painted(() => selectors.every((selector) => document.querySelector(selector))),

    /**
     * Types one key a frame, and returns the time until the cells show the text and nothing else.
     * @param {{field: string, text: string, cells?: string}} typing
     */
    async type({ field, text, cells }) {
      const input = document.querySelector(field);
      if (!(input instanceof HTMLInputElement)) throw new Error(`there is no ${field}`);
      const isFiltered = () => {
        if (!cells) return true;
        const shown = [...document.querySelectorAll(cells)];
        return shown.length > 0 && shown.every((cell) => cell.textContent?.includes(text));
      };
      const [before, started] = [input.value, performance.now()];
      for (let keys = 1; keys < text.length; keys++) await enter(input, text.slice(0, keys), () => true);
      const ended = await enter(input, text, isFiltered);
      await enter(input, before, () => true);
      return ended - started;
    },

    /**
     * Since the last call. 0 when no task took 50 ms, the least that browsers report. The pause lets the last reports arrive.
     */
    async longestTask() {
      await new Promise((resolve) => setTimeout(resolve, 300));
      const longest = longestTask;
      longestTask = 0;
      return longest;
    },
  };
  Object.assign(window, { probe });
  return probe;
}
