/** Preserves the keyboard focus while a list's rows are replaced. */

/** The focusable elements of a row, in the element's own card or the page's markup. */
function findControls(row: Element): HTMLElement[] {
  const selector = 'a[href], button:enabled, input:enabled, select:enabled, textarea:enabled, [tabindex]';
  return (row.firstChild as HTMLSlotElement)
    .assignedElements({ flatten: true })
    .flatMap((assigned) => [assigned, ...assigned.querySelectorAll('*')] as HTMLElement[])
    .filter((element) => element.matches(selector));
}

/**
 * Call this before the rows change, and what it returns afterwards. If the focus was in a row and has been lost, that
 * moves it to the same item's new row, or else to the row at the same index, or else to `fallback`.
 */
export function captureFocus(list: HTMLElement, fallback: HTMLElement): () => void {
  const getRows = (): HTMLElement[] => [...list.children] as HTMLElement[];
  const hasFocus = (element: Element): boolean => element.matches(':focus-within');
  const rowIndex = getRows().findIndex((row) => hasFocus(row) || findControls(row).some(hasFocus));
  if (rowIndex < 0) return () => {};
  const previousRow = getRows()[rowIndex];
  const controlIndex = findControls(previousRow).findLastIndex(hasFocus);

  function restore(): void {
    if (document.activeElement !== document.body) return;
    const rows = getRows();
    const row =
      rows.find(({ dataset }) => dataset.item === previousRow.dataset.item) ?? rows[rowIndex] ?? rows.at(-1);
    const controls = row ? findControls(row) : [];
    const target = controls[controlIndex] ?? controls[0] ?? Object.assign(row ?? fallback, { tabIndex: -1 });
    target.focus({ preventScroll: true });
  }
  return () => {
    restore();
    // A framework that fills the rows' slots replaces its own nodes a moment later.
    requestAnimationFrame(restore);
  };
}
