import { isComment } from '../cells/values.ts';
import { isBlank } from '../formats/table.ts';
import { Ingester, NO_USER } from './ingester.ts';

/** Ingests rows that each hold a basket, or a user followed by that user's items in sequence. */
export class ListIngester extends Ingester {
  /** The code of the order that represents each position in a list, from 1. */
  private readonly orderByPosition = [0];

  addRow(cells: string[], line: number): void {
    const { staging, schema, orderByPosition } = this;
    if (line < schema.firstDataLine || isComment(cells, 1) || isBlank(cells)) return;
    const isBasket = schema.layout === 'baskets';
    const user = staging.users.internId(isBasket ? String(staging.users.ids.length + 1) : cells[0]);
    if (user < 0) return this.rejectRow(line, NO_USER);
    for (let column = isBasket ? 0 : 1; column < cells.length; column++) {
      const item = staging.items.internId(cells[column]);
      if (item < 0) continue;
      const position = isBasket ? 0 : (staging.listLengths[user] = (staging.listLengths[user] ?? 0) + 1);
      while (orderByPosition.length <= position)
        orderByPosition.push(staging.orders.internId(String(orderByPosition.length)));
      staging.setCell('orders', orderByPosition[position]);
      staging.addRow(user, item, 1, line);
    }
  }
}
