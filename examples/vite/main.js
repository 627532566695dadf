// Trains in the page with the library, and shows the result with the element. A click adds an item to the history.
import { readRatings, train } from 'covarec';
import 'covarec/element';

const [input, status, list] = ['input', '[role=status]', 'covarec-list'].map((name) =>
  document.querySelector(name),
);

list.renderItem = ({ item, title = item }) =>
  Object.assign(document.createElement('button'), { textContent: title });

list.addEventListener('covarec-select', ({ detail: { item } }) => {
  list.history = [...list.history, item.item];
  status.textContent = `You liked ${item.title ?? item.item}.`;
});

input.addEventListener('change', async () => {
  try {
    const ratings = await readRatings([...input.files]);
    const model = await train(ratings, {
      method: 'wrmf',
      onProgress: ({ stage }) => (status.textContent = stage),
    });
    list.model = URL.createObjectURL(new Blob([await model.save()]));
    list.history = [];
    list.hidden = false;
    status.textContent = `Trained on ${ratings.summary.ratings} ratings.`;
  } catch (error) {
    status.textContent = error.message;
  }
});
