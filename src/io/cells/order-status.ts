/** Classifies the order statuses of shop platforms. Every status that is not listed here counts as a sale. */

/** Final states: the order was canceled or fully refunded. An export may have a return line for it too. */
const CANCELED =
  /^(cancell?ed|(fully )?(refunded|returned)|void(ed)?|(payment |paypal )?reversed|charged ?back|storniert|erstattet|annul[ée]e?|rembours[ée]e?|cancelad[oa]|reembolsad[oa]|annullato|rimborsato|geannuleerd|отмен[её]н|キャンセル|已取消|已退款)$/;

/** Final states in which no payment succeeded, so that no return can refer to the order. */
const FAILED =
  /^((payment )?(failed|declined|denied|rejected|expired)|payment error|(suspected )?fraud|trash(ed)?|fehlgeschlagen|[ée]chou[ée]e?|fallido|fallito|mislukt)$/;

/**
 * Initial states: no payment was made, but one may follow. A bare "pending" and "on hold" are not among them, because
 * Shopify, Magento and WooCommerce give those to placed orders that are paid on delivery or by bank transfer.
 */
const UNPAID =
  /^((pending|awaiting|waiting for) (payment|paypal)|payment (pending|awaited)|unpaid|not paid|incomplete|abandoned|((checkout|auto) )?draft|zahlung ausstehend|unbezahlt|(en )?attente (de )?paiement|pendiente de pago|pagamento pendente|aguardando pagamento|in attesa di pagamento|wachtend op betaling|ожидает(ся)? оплат[аы]|支払い待ち|待付款|未付款)$/;

/** WooCommerce's stored name of "Pending payment". */
const WOOCOMMERCE_PENDING = 'wc pending';

/** Of two statuses of one order, the higher code applies. */
export const STATUS_CODES = { sale: 0, unpaid: 1, failed: 2, canceled: 3 };

export function classifyStatus(cell: string): keyof typeof STATUS_CODES {
  const words = cell
    .replace(/(?<=[a-z])(?=[A-Z])|[\s_-]+/g, ' ')
    .trim()
    .toLowerCase();
  const name = words.replace(/^wc /, '');
  if (CANCELED.test(name)) return 'canceled';
  if (FAILED.test(name)) return 'failed';
  return words === WOOCOMMERCE_PENDING || UNPAID.test(name) ? 'unpaid' : 'sale';
}
