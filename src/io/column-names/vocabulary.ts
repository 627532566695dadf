/**
 * Patterns for normalized column names (lower case, no spaces or punctuation). `VOCABULARY` scores them, to rank the
 * candidates for a role. `NAME_LISTS` holds the yes-or-no facts that decide how rows are read, and has no scores.
 */
const ID =
  '(id|ids|idx|no|nr|num|number|nummer|numero|n|key|code|codigo|codice|cod|ref|reference|uuid|guid|index|hash|kodu?|код|номер|号|编号|编码|番号|コード|번호|코드)';
const NAME =
  '(name|title|naam|nom|nombre|nome|nazwa|adı|bezeichnung|libelle|название|наименование|名称|名|명)';
const EMAIL = '(e?mail(address|adresse)?|courriel|correo(electronico)?|邮箱|メールアドレス|이메일)';
const USER_NOUN =
  '(user|customer|cust|client|member|reviewer|listener|visitor|person|account|reader|player|buyer|shopper|purchaser|rater|viewer|student|learner|critic|profile|subscriber|patron|borrower|household|' +
  'kunden?|käufer|benutzer|nutzer|utilisateur|acheteur|usuario|cliente|comprador|utente|klant(en)?|gebruiker|klienta?|użytkownika?|müşteri|kullanıcı|kund|пользовател[ья]|клиента?|покупател[ья]|用户|客户|顾客|买家|会员|ユーザー?|顧客|会員|사용자|고객|회원)';
const ITEM_NOUN =
  '(item|movie|film|product|prod|book|track|song|game|anime|article|business|restaurant|place|hotel|recipe|course|video|show|joke|beer|wine|app|content|post|stock|stok|goods|' +
  'artikel|produktu?|produit|producto|articulo|produto|prodotto|articolo|pelicula|filme|towaru?|ürün|товара?|фильма?|商品|产品|物品|电影|製品|상품|제품)';
const GROUP_NOUN = '(artist|album|variant|variation|listing|venue|page|news|job|repo)';
const ORDER =
  '((sales?)?order|invoice|receipt|bill|bestell(ung)?|auftrags?|rechnungs?|belegs?|commande|facture|pedido|factura|fatura|ordine|fattura|bestelling|factuur|zamówieni[ae]|sipariş|заказа?|чека?|订单|注文|주문)';
const QUANTITY =
  '(quantity|qty|menge|anzahl|quantite|qte|cantidad|quantidade|qtd|quantita|aantal|antal|ilość|adet|miktar|количество|колво|数量|個数|수량)';
const DATE =
  '(timestamp|time|date|datetime|datum|zeit|zeitstempel|fecha|data|tarihi?|дата|время|日期|时间|时间戳|日時|日付|日|날짜|일시)';
const SESSION = `(.*session|visit)${ID}|session`;
const TIME_UNIT = '(ms|millis|s|sec|(milli)?seconds)';

/** Matches both word orders: "Customer ID" and "código de cliente". */
const combineWords = (noun: string, suffix: string): string =>
  `${noun}${suffix}|${suffix}(de|del|dela|do|da|du|di|of)?${noun}`;
/** A bare "episode" is only a number within a show, so it is not in `ITEM_NOUN`. */
const ITEM_NAME = `(line|order)?(${combineWords(ITEM_NOUN, NAME)})|episode${NAME}`;
/** Excludes the ids and email addresses of anyone but the customer. */
const NOT_STAFF = '(?!.*(seller|vendor|merchant|staff|admin|employee|agent|owner|creat|updat|modif|market))';
const ORDER_STATUS = `${combineWords(ORDER, '(status|state|statut|estado|stato|статус|状态)')}|(financial|payment)status`;

const USER_KEYS = {
  id: `${combineWords(USER_NOUN, ID)}|uid`,
  noun: `${USER_NOUN}s?`,
  email: `(${USER_NOUN}|billing|contact)?${EMAIL}|username`,
  prefixedId: `${NOT_STAFF}.+(user|customer|visitor|client)id|${USER_NOUN}(pseudo|unique)id|(anonymous|distinct|cookie|device)id`,
  name: combineWords(USER_NOUN, `(full|user)?${NAME}`),
  prefixedContact: `${NOT_STAFF}(.+email|.+(user|profile)name|${USER_NOUN}{2}${NAME}|${EMAIL}(de|do|du|del)${USER_NOUN})`,
};
const ITEM_KEYS = {
  id: `(?!item)(${combineWords(ITEM_NOUN, ID)})|iid`,
  genericId: `item${ID}`,
  nounOrCode: `${ITEM_NOUN}s?|isbn(10|13)?|(parent)?asin|(product|item|lineitem|variant|seller)?sku(id)?|артикул`,
  groupId: `${GROUP_NOUN}${ID}`,
  prefixedId: '(?!order|line|parent|quoteText).+(item|product|movie)id',
  name: ITEM_NAME,
  label: `${GROUP_NOUN}(name)?|title|ean|upc|gtin|barcode|(item|product)description`,
};

export const NAME_LISTS = {
  /** A status of the entire order. Any other status column applies only to its own line. */
  orderStatus: [ORDER_STATUS],
  session: [SESSION],
  /** The time since the start of a session, in milliseconds unless it is also in `inSeconds`. */
  timeOffset: [
    `timeframe|(timeframe|(time|session)?offset|elapsed(time)?)${TIME_UNIT}|${TIME_UNIT}since(session)?start`,
  ],
  inSeconds: ['(?!.*(ms|milli)).*(s|sec.*)'],
  /** JSON fields that identify a user or an item. A list that supplies a missing key is unnested. */
  userKey: Object.values(USER_KEYS),
  itemKey: Object.values(ITEM_KEYS),
};

/** For each meaning, patterns by score, from 4 for a hint up to 10. */
export const VOCABULARY = {
  user: {
    10: USER_KEYS.id,
    9: USER_KEYS.noun,
    8.5: USER_KEYS.email,
    8: USER_KEYS.prefixedId,
    7: USER_KEYS.name,
    6: USER_KEYS.prefixedContact,
    5: '(bill|billing|billto|ship|shipping|shipto|recipient|full)name',
  },
  order: {
    10: combineWords(ORDER, ID),
    9: `${ORDER}|.+order(id|number)|incrementid|ordername`,
    8: `(basket|cart|transaction|trans|txn|ticket|sale|purchase|checkout)${ID}|basket|cart|transaction`,
    6: SESSION,
  },
  item: {
    10: ITEM_KEYS.id,
    9.5: ITEM_KEYS.genericId,
    9: ITEM_KEYS.nounOrCode,
    8.5: ITEM_KEYS.groupId,
    8: ITEM_KEYS.prefixedId,
    7.5: ITEM_KEYS.name,
    6: ITEM_KEYS.label,
    4: '(page)?(url|path)|description',
  },
  rating: {
    10: `(user|my|your|review|star|overall|${ITEM_NOUN})?(ratings?|stars?|score)(value)?|ratingoutof\\d+|rating[01]\\d+`,
    9.5: '(review)?overall|rate|grade|vote|preference|liked?|(is)?recommended|bewertung|sterne|calificacion|valoracion|puntuacion|avaliacao|valutazione|voto|beoordeling|ocena|puan|оценка|рейтинг|评分|評価|평점',
    6: 'note|nota',
  },
  count: {
    9: `(line|lineitem|orderitem|item|product|order|net)?${QUANTITY}(ordered|purchased|sold)?`,
    8: '(num|n|total|numberof)?(plays?|listens?|clicks?|views?|purchases?|visits?|downloads?)(count)?|(items|units)(purchased|sold|ordered)',
    7: '(event)?counts?|cnt|units|frequency|playtime(forever)?|(hours|minutes)(played|listened|watched)?|(seconds|ms)(played|listened|watched)|items(viewed|addedtocart)',
    5: `weight|(?!.*(refund|return|cancel|stock|invent|total|back|toship|avail))(.+${QUANTITY}|${QUANTITY}.+)`,
  },
  time: {
    9: `(unix|rating|review|event|sale|purchase|transaction|${ORDER})*${DATE}(ms|utc|gmt)?|${combineWords(ORDER, DATE)}|ts|(created|rated|watched|purchased|played|ordered|placed)(at|on)`,
    6: '(?!.*(ship|deliver|birth|releas|publi|expir|cancel|refund))(.+(date|timestamp)|date.+|(updated|paid|processed)(at|on))',
  },
  event: {
    9: '(event|action|behaviou?r|interaction|activity)(type|name)?|ereignis|evento|evenement|событие|行为(类型)?',
    5: '(transaction)?type',
  },
  status: { 9: ORDER_STATUS, 5: '(line|item|lineitem|orderitem)?status' },
  title: {
    9: ITEM_NAME,
    8: 'title|titel|titre|titulo|titolo',
    6: `${NAME}|${ITEM_NOUN}`,
    5: `${ITEM_NOUN}?(description|descripcion|descricao|descrizione|beschreibung|omschrijving)|designation`,
  },
  category: { 9: `${ITEM_NOUN}?(genres?|category|categories)(name)?|kategorie|categori[ae]|категория` },
  url: { 9: `${ITEM_NOUN}?(url|link|permalink)` },
  image: { 9: `${ITEM_NOUN}?(image|img|poster|cover|picture|photo|thumbnail)(url|link|src)?[lms]?|imurl` },
  year: { 9: '(release|(original)?publication)?year(of.+|published)?|jahr|annee|ano|anno|год' },
  imdb: { 9: 'imdb(title)?id|t?const' },
  goodreads: { 9: 'goodreads(book)?id' },
  /** Aggregates over all users. */
  total: {
    9: '(avg|average|mean|num|total|n|numberof)(ratings?|votes|reviews|score)|(ratings?|votes?|reviews?)(count|avg|average|mean)',
  },
  /** Columns typical of one user's personal export. */
  personalExport: { 9: '(my|your)(rating|score)|date|timestamp|(date)?(rated|watched|read)(at|on|date)?' },
  lineType: { 9: '(line|item|lineitem|orderitem|row|product)?(type|kind)' },
  /** The parent of a child line, which Magento writes for the chosen variant of a product. */
  parentLine: { 9: 'parent(item|line)id' },
  index: { 9: '|unnamed\\d*|index|row(id|num|number)?' },
  /** Any identifier. */
  key: { 9: `.*(id|number|nummer|code|key)|${ID}` },
  /** An attribute of a user, an item or an order, which is neither a key nor a rating. */
  attribute: {
    9:
      '.*(price|cost|amount|total|discount|revenue|tax|fee|currency|zip|postal|postcode|phone|rank|position|duration|status|country|city|address|province|method|preis|prix|precio|preco|prezzo|цена|价格).*|' +
      '.*(state|region|gender|brand|vendor|channel|colou?r|size|tags?|comments?|notes)|(user|customer)?age|sex|month|day|shipping|land|pays|pais',
  },
} satisfies Record<string, Record<number, string>>;
