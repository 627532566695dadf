/** One simulated log under the headers of many tools. A column is `Name=cell`, and with no cell it is empty. */
import { describe, expect, test } from 'vitest';
import { loadModel, readRatings, train } from '../../../src/index.ts';
import { formatShopCsv, generateOrderLines } from '../shops.ts';
import { createRandomTools, readFiles } from '../support.ts';

const random = createRandomTools(5);
const LINES = generateOrderLines({ ...random, pick: (list) => list[0] });
const formatIso = ({ order }) => new Date(order.time * 1000).toISOString();
const CELLS = {
  user: ({ order }) => 500 + 3 * order.customer.id,
  hash: ({ order }) => `c${(2654435761 * order.customer.id).toString(16)}`,
  email: ({ order }) => order.customer.email,
  person: ({ order }) => order.customer.name,
  city: ({ order }) => order.customer.city,
  age: ({ order }) => 20 + (order.customer.id % 30),
  order: ({ order }) => order.id,
  nth: ({ order }) => 1 + (order.id % 4),
  item: ({ product }) => product.id,
  sku: ({ product }) => product.sku,
  name: ({ product }) => product.name,
  group: ({ product }) => product.name.split(' ')[0],
  price: ({ product }) => product.price,
  paid: ({ product, quantity }) => `$${(product.price * quantity).toFixed(2)}`,
  sum: ({ product, quantity }) => (product.price * quantity).toFixed(2),
  qty: ({ quantity }) => quantity,
  stars: ({ key }) => 1 + (((key * key) % 7) % 5),
  votes: ({ key }) => key % 3,
  key: ({ key }) => key,
  lineIndex: ({ lineIndex }) => lineIndex + 1,
  iso: formatIso,
  day: (line) => formatIso(line).slice(0, 10),
  clock: (line) => formatIso(line).slice(11, 19),
  ms: ({ order }) => order.time * 1000,
  act: ({ key }) => ['view', 'view', 'cart', 'purchase'][key % 4],
  text: ({ key }) => `Remark number ${key}`,
};

/** `Name=^cell` is filled on an order's first line only, and `Name='text` never changes. */
function createCsv(header, hasHeader = true) {
  const columns = header.split('|').map((column) => {
    const [name, cell = "'"] = column.split('=');
    if (cell[0] === "'") return [name, () => cell.slice(1)];
    return [
      name,
      cell[0] === '^' ? (line) => (line.lineIndex ? '' : CELLS[cell.slice(1)](line)) : CELLS[cell],
    ];
  });
  return formatShopCsv(columns, LINES).replace(hasHeader ? '' : /.*\n/, '');
}

const countDistinct = (...cells) =>
  new Set(LINES.map((line) => cells.map((cell) => CELLS[cell](line)).join())).size;

// prettier-ignore
const TOOLS = {
  Square: ['counts', "Date=day|Time=clock|Category=group|Item=name|Qty=qty|Price Point Name='Regular|SKU|Gross Sales=paid|Transaction ID=order|Payment ID=order|Device Name='iPad|Event Type='Payment|Location='Main St|Customer ID=hash|Customer Name=person|Customer Reference ID|Count=qty|Itemization Type='Physical Good"],
  Squarespace: ['counts', "Order ID=order|Email=^email|Financial Status='PAID|Created at=^iso|Lineitem quantity=qty|Lineitem name=name|Lineitem sku=sku|Lineitem variant|Billing Name=^person"],
  eBay: ['counts', "Sales Record Number=order|Order Number=order|Buyer Username=hash|Buyer Name=person|Buyer Email|Buyer City=city|Item Number=item|Item Title=name|Custom Label|Quantity=qty|Sold For=paid|Sale Date=day|Transaction ID=key"],
  BigCommerce: ['counts', "Order ID=order|Customer ID=user|Customer Group Name='Retail|Order Date=day|Total Quantity=nth|Product ID=item|Product Qty=qty|Product SKU=sku|Product Name=name|Product Weight=price"],
  Wix: ['counts', "Order number=order|Date created=day|Time=clock|Total order quantity=nth|Contact email=email|Item=name|Variant|SKU=sku|Qty=qty|Quantity refunded='0|Price=price|Recipient name=person"],
  PrestaShop: ['counts', 'id_order_detail=key|id_order=order|id_customer=user|product_id=item|product_attribute_id=\'0|product_name=name|product_quantity=qty|date_add=iso'],
  Odoo: ['counts', 'Order Reference=^order|Customer=^person|Order Date=^iso|Order Lines/Product=name|Order Lines/Quantity=qty|Order Lines/Unit Price=price'],
  QuickBooks: ['counts', "Date=day|Transaction Type='Invoice|Num=order|Customer=person|Product/Service=name|Memo/Description=name|Qty=qty|Sales Price=price|Amount=sum"],
  Xero: ['counts', "ContactName=person|EmailAddress=email|InvoiceNumber=order|InvoiceDate=day|DueDate=day|InventoryItemCode=sku|Description=name|Quantity=qty|UnitAmount=price|AccountCode='200"],
  Superstore: ['counts', "Row ID=key|Order ID=order|Order Date=day|Ship Date=day|Customer ID=hash|Customer Name=person|Segment=city|Product ID=sku|Category=group|Product Name=name|Sales=sum|Quantity=qty|Profit=sum"],
  Olist: ['events', 'order_id=order|order_item_id=lineIndex|product_id=sku|seller_id=group|customer_id=order|customer_unique_id=hash|price=price|freight_value=sum|order_purchase_timestamp=iso'],
  Instacart: ['events', 'order_id=order|product_id=item|add_to_cart_order=lineIndex|reordered=votes|user_id=user|order_number=nth|order_dow=nth'],
  'H&M': ['events', 't_dat=day|customer_id=hash|article_id=item|price=price|sales_channel_id=nth'],
  Dunnhumby: ['counts', 'household_key=user|BASKET_ID=order|DAY=nth|PRODUCT_ID=item|QUANTITY=qty|SALES_VALUE=sum|STORE_ID=nth'],
  Groceries: ['events', 'Member_number=user|Date=day|itemDescription=name'],
  RetailRocket: ['counts', 'timestamp=ms|visitorid=user|event=act|itemid=item|transactionid'],
  REES46: ['counts', 'event_time=iso|event_type=act|product_id=item|category_id=nth|brand=group|price=price|user_id=user|user_session=order'],
  Mixpanel: ['counts', 'event=act|time=ms|distinct_id=hash|$insert_id=key|$city=city|properties.sku=sku'],
  Amplitude: ['counts', 'amplitude_id=user|user_id|device_id=hash|event_type=act|event_time=iso|event_properties.product_id=item|session_id=order'],
  Reviews: ['ratings', 'reviewerID=hash|asin=sku|reviewerName=person|helpful=votes|reviewText=text|overall=stars|summary=text|unixReviewTime=ms'],
  'Food reviews': ['ratings', 'Id=key|ProductId=sku|UserId=hash|ProfileName=person|HelpfulnessNumerator=votes|Score=stars|Time=ms|Summary=text'],
  Yelp: ['ratings', 'review_id=key|user_id=hash|business_id=sku|stars=stars|useful=votes|funny=votes|text=text|date=iso'],
  'Judge.me': ['ratings', 'title=text|body=text|rating=stars|review_date=iso|reviewer_name=person|reviewer_email=email|product_id=item|product_handle=sku'],
  Beers: ['ratings', 'brewery_id=nth|review_time=ms|review_overall=stars|review_aroma=votes|review_profilename=hash|beer_name=name|beer_abv=price|beer_beerid=item'],
  Library: ['events', 'Loan ID=key|Card Number=user|Title=name|Checkout Date=day|Branch=city'],
  Scrobbles: ['events', 'username=hash|artist=group|track=name|date=iso'],
  German: ['counts', 'Belegnummer=order|Belegdatum=day|Artikelnummer=sku|Bezeichnung=name|Menge=qty|Einzelpreis=price|Kunden-Nr.=user'],
  French: ['counts', 'N° de commande=order|Date de commande=day|Référence produit=sku|Nom du produit=name|Qté=qty|Prix unitaire=price|E-mail du client=email'],
  Portuguese: ['counts', 'Número do Pedido=order|Data=day|Nome do Produto=name|Quantidade Comprada=qty|Valor do Produto=price|E-mail=email'],
  Russian: ['counts', 'Номер заказа=order|Дата заказа=day|Артикул=sku|Наименование=name|Кол-во=qty|Покупатель=person'],
  Japanese: ['counts', '注文番号=order|注文日時=iso|商品コード=sku|商品名=name|個数=qty|単価=price|会員番号=user'],
  Chinese: ['counts', '订单号=order|下单时间=iso|商品名称=name|购买数量=qty|买家会员名=hash'],
  Turkish: ['counts', 'Sipariş No=order|Ürün Adı=name|Stok Kodu=sku|Adet=qty|Müşteri Adı=person|Sipariş Tarihi=day'],
  Finnish: ['ratings', 'Asiakas=user|Tuote=name|Arvosana=stars'],
};

test.each(Object.entries(TOOLS))('%s', async (_, [kind, header]) => {
  const { summary, rows } = await readFiles(createCsv(header));
  expect(summary, summary.notes[0]).toMatchObject({
    users: countDistinct('user'),
    items: countDistinct('item'),
    ratings: countDistinct('user', 'item'),
    skipped: 0,
    kind,
  });
  if (/=\^?(day|iso|ms)/.test(header)) expect(rows[0][3], summary.notes[0]).toBeGreaterThan(1.7e9);
});

test('with no customer, the orders are the users', async () => {
  const { summary } = await readFiles(
    createCsv('amazon-order-id=order|purchase-date=iso|sku=sku|quantity=qty|ship-city=city'),
  );
  expect(summary).toMatchObject({ users: countDistinct('order'), ratings: LINES.length });
});

describe('an ambiguity error', () => {
  const readError = (...args) =>
    readFiles(...args).then(
      ({ summary }) => ({ message: summary.notes[0] }),
      (error) => error,
    );

  test.each([
    ['two columns of users', 'UNCLEAR_COLUMNS', 'user_id=user|customer_id=votes|sku=sku'],
    ['a customer under an unknown name', 'UNCLEAR_COLUMNS', 'order_id=order|Asiakas=user|sku=sku'],
    ['two ratings', 'UNCLEAR_COLUMNS', 'user=user|item=item|taste=stars|look=votes'],
    ['an empty column of users', 'UNCLEAR_COLUMNS', 'user_id|item=item|device=hash'],
    ['many unknown names', 'UNCLEAR_COLUMNS', 'Tilaus=order|Asiakas=user|Tuote=name|Määrä=qty'],
    ['items that never repeat', 'NOTHING_SHARED', 'user_id=user|item_id=key|thing=name'],
    ['users who never repeat', 'NOTHING_SHARED', 'user_id=key|item_id=item'],
    ['one item', 'ONE_ITEM', "user_id=key|item_id='x"],
    ['few ratings', 'MOST_ROWS_SKIPPED', 'user=user|item=item|rating=^stars'],
  ])('about %s has suggestions that work', async (_, code, header) => {
    const error = await readError(createCsv(header));
    expect(error, error.message).toMatchObject({ code: 'AMBIGUOUS_FILE', note: { code } });
    expect(error.details.columns).toHaveLength(header.split('|').length);
    expect(error.details.preview).toHaveLength(8);
    for (const { options } of error.note.params.remedies)
      expect((await readFiles(createCsv(header), options)).summary.ratings).toBeGreaterThan(9);
  });

  const createPanel = (header, getPeriod) =>
    [
      header,
      ...['Aland', 'Borea', 'Cory', 'Dunn'].flatMap((country, row) =>
        [0, 1, 2, 3].map((index) => [country, getPeriod(index), 5e6 + 1e5 * row + 71 * index]),
      ),
    ]
      .join('\n')
      .trim();

  test.each([
    createPanel('country,year,population', (index) => 2000 + index),
    createPanel('maa,vuosi,väestö', (index) => 2000 + index),
    createPanel('', (index) => 2000 + index),
    createPanel('maa,jakso,väestö', (index) => `Q${index}`),
    createCsv('date=day|city=city|temperature=price'),
    createCsv('length=price|width=sum|species=group'),
    createCsv('age=age|city=city|income=sum'),
  ])('is thrown for statistics %#', async (text) => {
    const error = await readError(text);
    expect(error.code, error.message).toBe('AMBIGUOUS_FILE');
  });

  test('is ONE_PERSON for a single user', async () =>
    expect(await readError(createCsv("user='me|item=item|rating=stars"))).toMatchObject({
      code: 'ONE_PERSON',
      details: { header: true },
    }));
});

test('a last row of totals changes nothing', async () => {
  const file = 'Name,Email,Lineitem sku,Lineitem quantity\n#1001,a,x,1\n#1001,,y,2\n#1002,b,x,1';
  expect((await readFiles(`${file}\nTotal,,,4`)).text).toBe('a x 1; a y 2; b x 1');
});

test('a grid of one row is a single user', () =>
  expect(readFiles('user,x,y,z,w\nme,4,2,1,5')).rejects.toMatchObject({ code: 'ONE_PERSON' }));

test.each([
  ['id,title', '$id,$name'],
  ['Code,Product name', '$id,$name'],
  ['', '$id,$name'],
  [
    'ID,Type,SKU,Name,Published,Stock,Regular price,Categories,Parent,Position',
    '$id,simple,$sku,$name,1,4,$price,Home,,0',
  ],
])('a file of one row an item under "%s" is the catalog, in either order', async (header, row) => {
  const products = [...new Set(LINES.map(({ product }) => product))];
  const rows = products.map((product) =>
    row.replace(/\$(\w+)/g, (_, field) => product[field].replace(/[",]/g, '')),
  );
  const catalog = [header, ...rows].join('\n').trim();
  for (const log of [
    createCsv('u=user|i=item', false),
    createCsv('order_id=order|email=email|product_id=item'),
  ])
    for (const files of [
      { a: log, b: catalog },
      { b: catalog, a: log },
    ]) {
      const { summary, items } = await readFiles(files);
      expect(summary).toMatchObject({ users: countDistinct('user'), catalogItems: products.length });
      expect(items.every(({ title }) => title)).toBe(true);
    }
  expect((await readFiles(catalog)).summary).toMatchObject({ users: 0, catalogItems: products.length });
});

describe('non-product lines', () => {
  const lines = [
    '1,a,line_item,M1,Mug',
    '1,a,shipping,S,Flat rate',
    '2,b,line_item,M1,Mug',
    '2,b,line_item,,Tray',
    '2,b,fee,F,Gift wrap',
  ];

  test('are skipped if a line type marks them, or if they have no product code', async () => {
    expect((await readFiles(`order_id,customer,item_type,sku,item_name\n${lines.join('\n')}`)).text).toBe(
      'a M1 1; b M1 1; b Tray 1',
    );
    const { text } = await readFiles(
      'order_id,customer,sku,item_name\n1,a,M1,Mug\n1,a,,Shipping (express)\n2,b,M1,Mug\n2,b,T,Tray\n2,b,C,Cup',
    );
    expect(text).toBe('a M1 1; b C 1; b M1 1; b T 1');
  });

  test('are never recommended if their names consist only of charge terms, unless a catalog lists them', async () => {
    const names = ['Versandkosten DHL', 'Overseas postage', 'Tip 104', 'Shipping box', 'Mug'];
    const lines = Array.from({ length: 20 }, (_, n) => names.map((name, k) => `${n},c${n},s${k},${name}`));
    const orders = new Blob([['order,customer,sku,description', ...lines.flat()].join('\n')]);
    const listRecommended = async (...files) => {
      const model = await train(await readRatings(files));
      expect((await model.explain('c1', 's4')).map(({ item }) => item)).not.toContain('s0');
      const lists = [model, await loadModel(await model.save())].map((variant) =>
        variant.boughtTogether(['s4']),
      );
      return (await Promise.all(lists)).map((list) =>
        list
          .map(({ item }) => item)
          .sort()
          .join(' '),
      );
    };
    expect(await listRecommended(orders)).toEqual(['s2 s3', 's2 s3']);
    const catalog = new Blob([
      ['sku,name', ...names.slice(1).map((name, k) => `s${k + 1},${name}`)].join('\n'),
    ]);
    expect(await listRecommended(orders, catalog)).toEqual(['s1 s2 s3', 's1 s2 s3']);
  });

  test('are otherwise listed in a note, with a suggestion that removes them', async () => {
    const file =
      'user,sku,description\na,POST,POSTAGE\na,1,Carriage clock\nb,POST,POSTAGE\nb,1,Carriage clock';
    const { params } = (await readFiles(file)).summary.codedNotes.find(
      ({ code }) => code === 'MAYBE_CHARGES',
    );
    expect(params.items).toEqual(['POST']);
    expect((await readFiles(file, params.remedies[0].options)).text).toBe('a 1 1; b 1 1');
  });

  test('include checkout add-ons, which are only reported if they have a product code', async () => {
    const lines = [
      '1,Gift wrap paper',
      ',Red gift wrap',
      ',Gift wrap',
      '2,Shipping Protection',
      '3,Mug',
      '4,Cup',
    ];
    const rows = lines.flatMap((line) => [`1,a,${line}`, `2,b,${line}`]);
    const { items, summary } = await readFiles(
      ['order_id,customer,product_id,product_name', ...rows].join('\n'),
    );
    expect(items.map(({ item }) => item)).toEqual(['1', '2', '3', '4', 'Red gift wrap']);
    expect(summary.codedNotes.find(({ code }) => code === 'MAYBE_CHARGES').params.items).toEqual(['2']);
  });

  test("include the child of a configurable product's line", async () => {
    const file =
      'item_id,order_id,parent_item_id,email,product_id,qty\n1,1,,a,7,2\n2,1,1,a,71,2\n3,2,,b,7,1\n4,2,3,b,72,1';
    expect((await readFiles(file)).text).toBe('a 7 2; b 7 1');
  });
});

test('any id that corresponds to a title column is the item', async () => {
  const rows = Array.from({ length: 12 }, (_, n) => `u${n % 4},k${n % 3},Lesson ${'ABC'[n % 3]}`);
  expect((await readFiles(['learner,lesson_id,title', ...rows].join('\n'))).text).toContain('u0 k0');
});

test("a listening log's items are its episodes, under their own titles", async () => {
  const rows = ['a', 'b', 'c'].flatMap((user) =>
    [1, 2, 3, 4].map((k) => `${user},Show ${k % 2},e${k},Part ${k},${10 * k}`),
  );
  const { items, summary } = await readFiles(
    ['listener_id,show_name,episode_id,episode_title,seconds_listened', ...rows].join('\n'),
  );
  expect(items.map(({ item, title }) => `${item} ${title}`)).toEqual(
    [1, 2, 3, 4].map((k) => `e${k} Part ${k}`),
  );
  expect(summary.kind).toBe('counts');
});

test('300 daily files give a few notes, with totals, and agree on the order of day and month', async () => {
  const days = Array.from({ length: 300 }, (_, day) => new Date(Date.UTC(2024, 0, 1 + day)));
  const files = days.map((date, day) => {
    const dateText = date.toLocaleDateString('en-GB', { timeZone: 'UTC' });
    return [
      `day${day}.csv`,
      `customer,sku,qty,date\nu${day},x,1,${dateText}\nu${day},y,1,${dateText}\n,x,1,\nu1,x,,`,
    ];
  });
  const { summary, rows } = await readFiles(Object.fromEntries(files));
  expect(summary.notes.length).toBeLessThan(8);
  expect(summary.notes).toContain('Skipped 600 in all.');
  expect(rows.filter(([user, , , time]) => time * 1000 !== +days[user.slice(1)])).toEqual([]);
});
