// A stand-in for a real shop: it knows which product is on show and what is in the cart, and tells the lists.
const address = new URLSearchParams(location.search);
const own = document.querySelector('#own');
const lists = document.querySelectorAll('covarec-list');
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

const cart = JSON.parse(localStorage.getItem('example-cart') ?? '[]');
function saveCart(products) {
  localStorage.setItem('example-cart', JSON.stringify(products));
  location.href = 'cart.html';
}

function card({ item, title = item, image }) {
  const link = make('a', { className: 'card', href: `product.html?${new URLSearchParams({ item, title })}` });
  if (image) link.append(make('img', { src: image, alt: '', loading: 'lazy' }));
  link.append(title);
  return link;
}
for (const list of lists) list.renderItem = card;

if (document.body.dataset.page === 'product') {
  const item = address.get('item') ?? lists[0].getAttribute('similar-to');
  const title = address.get('title') ?? item;
  document.title = document.querySelector('h1').textContent = title;
  lists[0].setAttribute('similar-to', item);
  const others = cart.filter((product) => product.item !== item);
  own.append(
    make('button', { textContent: 'Add to cart', onclick: () => saveCart([...others, { item, title }]) }),
  );
}

if (document.body.dataset.page === 'cart') {
  lists[0].setAttribute('bought-together', JSON.stringify(cart.map(({ item }) => item)));
  own.append(
    ...cart.map(card),
    cart.length > 0
      ? make('button', { textContent: 'Empty the cart', onclick: () => saveCart([]) })
      : 'The cart is empty.',
  );
}

// Only now, so that no list is asked about the example product that stands in the HTML.
const { forget } = await import('./element.js');
document.querySelector('#forget').onclick = () => forget();
