export const list = (page) => page.getByRole('list', { name: 'Recommendations' });
export const titles = (page) => list(page).locator('.title').allInnerTexts();
export const picks = (page) => page.getByRole('list', { name: 'Your picks' }).getByRole('listitem');
export const loaded = (page) => page.getByRole('group', { name: 'What is loaded' });
export const slider = (page) => page.getByRole('slider', { name: 'nᵤ' });
export const figure = (page, name) => page.getByRole('figure', { name });
export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });
export const method = (page) => page.getByRole('combobox', { name: 'Method' });

/** The rows of the table behind a chart. */
export async function numbers(chart) {
  if ((await chart.getByRole('table').count()) === 0) await button(chart, 'Table').click();
  return chart
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));
}
