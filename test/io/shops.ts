/** Simulated orders, in the export formats of six tools. */
import { quoteCell } from './support.ts';

const PRODUCT_NAMES = ['Fern', 'Oak', 'Tin', 'Wool', 'Clay', 'Moss', 'Reed'].flatMap((material) =>
  ['Mug', 'Tray', 'Lamp', 'Vase, tall', 'Print 8"'].map((noun) => `${material} ${noun}`),
);

/** Each line has its order, its product and its quantity. A guest's order has no customer. */
export function generateOrderLines({ below, chance, shuffle, pick }) {
  const products = shuffle(PRODUCT_NAMES)
    .slice(0, 5 + below(25))
    .map((name, index) => ({
      id: `${310 + 7 * index}`,
      sku: `HG-${index}`,
      name,
      price: `${4 + below(30)}.50`,
    }));
  const customers = Array.from({ length: 4 + below(40) }, (_, index) => ({
    id: `${index + 1}`,
    email: `p${index}@example.com`,
    name: `Person ${String.fromCharCode(65 + (index % 26))}${'x'.repeat(index / 26)}`,
    city: pick(['Leeds', 'Ghent', 'Lund']),
  }));
  const guestRate = pick([0, 0, 0.2]);
  let key = 9000;
  return Array.from({ length: chance(0.1) ? 300 : 12 + below(40) }, (_, index) => {
    const time = 1_709_251_200 + 86_400 * index + 60 * below(600);
    const order = {
      id: 1001 + index,
      time,
      customer:
        index > 3 && chance(guestRate) ? undefined : customers[index < 4 ? index : below(customers.length)],
    };
    return shuffle(products)
      .slice(0, 1 + below(4))
      .map((product, lineIndex) => ({ order, product, lineIndex, quantity: 1 + below(3), key: key++ }));
  }).flat();
}

const formatIso = ({ order }) => new Date(order.time * 1000).toISOString();
const formatTimestamp = (line) => formatIso(line).slice(0, 19).replace('T', ' ');
const customerField = (field) => (line) => line.order.customer?.[field] ?? '';
const productField = (field) => (line) => line.product[field];
const onFirstLine = (cell) => (line) => (line.lineIndex === 0 ? cell(line) : '');
const quantity = (line) => line.quantity;
const getTotal = ({ order }) => `${20 + (order.time % 47)}.00`;

/** A cell formatter for each column. The log can be inferred even if the `optional` columns are empty. */
export const SHOP_FORMATS = {
  Shopify: {
    optional: ['Lineitem sku', 'Billing Name', 'Paid at', 'Id', 'Email'],
    columns: {
      Name: ({ order }) => `#${order.id}`,
      Email: onFirstLine(customerField('email')),
      'Financial Status': onFirstLine(() => 'paid'),
      'Paid at': onFirstLine((line) => `${formatTimestamp(line)} +0000`),
      Total: onFirstLine(getTotal),
      'Created at': (line) => `${formatTimestamp(line)} +0000`,
      'Lineitem quantity': quantity,
      'Lineitem name': productField('name'),
      'Lineitem price': productField('price'),
      'Lineitem sku': productField('sku'),
      'Billing Name': onFirstLine(customerField('name')),
      'Billing City': onFirstLine(customerField('city')),
      Id: onFirstLine(({ order }) => 5e12 + order.id),
      'Receipt Number': () => '',
    },
  },
  WooCommerce: {
    optional: ['SKU', 'Item Name', 'Customer User ID', 'Customer Note'],
    columns: {
      'Order Number': ({ order }) => order.id,
      'Order Status': () => 'Completed',
      'Order Date': (line) => formatTimestamp(line).slice(0, 16),
      'Customer Note': ({ order }) => (order.id % 5 ? '' : 'Ring twice,\nthen knock'),
      'Customer User ID': (line) => customerField('id')(line) || 0,
      'Email (Billing)': customerField('email'),
      'City (Billing)': customerField('city'),
      'Order Total Amount': getTotal,
      'Product Id': productField('id'),
      SKU: productField('sku'),
      'Item #': ({ lineIndex }) => lineIndex + 1,
      'Item Name': productField('name'),
      'Quantity (- Refund)': quantity,
      'Item Cost': productField('price'),
    },
  },
  Etsy: {
    optional: ['SKU', 'Listing ID', 'Buyer', 'Date Shipped'],
    columns: {
      'Sale Date': (line) => formatIso(line).replace(/^..(..)-(..)-(..).*/, '$2/$3/$1'),
      'Item Name': productField('name'),
      Buyer: customerField('name'),
      Quantity: quantity,
      Price: productField('price'),
      'Transaction ID': ({ key }) => 3e9 + key,
      'Listing ID': productField('id'),
      'Date Shipped': () => '12/30/25',
      'Ship Name': customerField('name'),
      'Order ID': ({ order }) => 2e9 + order.id,
      'Order Type': () => 'online',
      SKU: productField('sku'),
    },
  },
  Magento: {
    optional: ['sku', 'product_id', 'customer_id', 'qty_shipped'],
    columns: {
      item_id: ({ key }) => key,
      order_id: ({ order }) => order.id,
      parent_item_id: () => 'NULL',
      quote_item_id: ({ key }) => key + 700,
      store_id: () => 1,
      customer_id: (line) => customerField('id')(line) || 'NULL',
      customer_email: customerField('email'),
      created_at: formatTimestamp,
      product_id: productField('id'),
      product_type: () => 'simple',
      weight: productField('price'),
      sku: productField('sku'),
      name: productField('name'),
      qty_shipped: ({ key }) => `${key % 2}.0000`,
      qty_ordered: (line) => `${line.quantity}.0000`,
    },
  },
  Amazon: {
    optional: ['sku', 'buyer-name', 'buyer-email', 'product-name'],
    columns: {
      'order-id': ({ order }) => `112-${4e6 + order.id}-0000001`,
      'order-item-id': ({ key }) => 5e13 + key,
      'purchase-date': (line) => formatIso(line).replace('.000Z', '+00:00'),
      'payments-date': () => '2025-12-30T00:00:00+00:00',
      'buyer-email': customerField('email'),
      'buyer-name': customerField('name'),
      sku: productField('sku'),
      asin: ({ product }) => `B000${product.id}XYZ`,
      'product-name': productField('name'),
      'quantity-to-ship': () => 0,
      'quantity-purchased': quantity,
      'item-price': productField('price'),
      'ship-city': customerField('city'),
    },
  },
  GA4: {
    optional: ['user_id', 'item_id', 'item_category'],
    columns: {
      event_date: (line) => formatIso(line).slice(0, 10).replaceAll('-', ''),
      event_timestamp: ({ order }) => order.time * 1e6,
      event_name: () => 'purchase',
      user_id: (line) => (customerField('id')(line) % 3 === 1 ? customerField('id')(line) : ''),
      user_pseudo_id: (line) =>
        customerField('id')(line) ? `${1840000 + 7919 * customerField('id')(line)}.1709302210` : '(not set)',
      transaction_id: ({ order }) => `T${order.id}`,
      item_id: productField('sku'),
      item_name: productField('name'),
      item_category: ({ product }) => product.name.split(' ')[0],
      quantity,
      price: productField('price'),
    },
  },
};

/** Columns that a plug-in or a user might add. */
export const EXTRA_COLUMNS = {
  Warehouse: ({ key }) => ['North', 'South'][key % 2],
  Flag: () => 0,
  Points: ({ key }) => (key % 9 ? '' : key % 4),
  Margin: productField('price'),
  Tracking: ({ order }) => `ZX${order.id}`,
  Row: ({ key }) => key - 8999,
  Blank: () => '',
};

export const formatShopCsv = (columns, lines, delimiter = ',') =>
  [columns.map(([name]) => name), ...lines.map((line) => columns.map(([, cell]) => String(cell(line))))]
    .map((cells) => cells.map((cell) => (/[",\n]/.test(cell) ? quoteCell(cell) : cell)).join(delimiter))
    .join('\n');
