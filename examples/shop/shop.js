// Stands in for the shop's own product pages and cart.
import { forget, remember } from './element.js';

const byId = (id) => document.getElementById(id);
const cart = new Set();
let product = byId('similar').similarTo;

// A list takes its card from a template child. These four share one.
const card = document.querySelector('template');
for (const list of document.querySelectorAll('covarec-list')) list.append(card.cloneNode(true));

function update() {
  byId('similar').similarTo = product;
  byId('together').boughtTogether = [...new Set([...cart, product])];
}

document.addEventListener('covarec-select', ({ detail: { item } }) => {
  product = item.item;
  for (const [id, text] of Object.entries({ title: item.title, ...item.attributes }))
    if (['title', 'brand', 'description'].includes(id)) byId(id).textContent = text;
  byId('title').focus();
  update();
});

byId('add').addEventListener('click', () => {
  cart.add(product);
  byId('cart').textContent = `${cart.size} in your cart`;
  remember({ item: product, event: 'add_to_cart' });
  update();
});

byId('forget').addEventListener('click', () => forget());
