// Makes the shop example a whole site in the folder that is named: its page, the element, the catalog and a model.
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';

const [folder] = process.argv.slice(2);
const [orders, products] = ['orders.csv', 'products.csv'].map((name) => `public/sample/${name}`);

cpSync('examples/shop', folder, { recursive: true });
for (const path of ['dist/element.js', 'dist/element-catalog.js', products])
  cpSync(path, join(folder, basename(path)));
execFileSync(
  process.execPath,
  ['dist/cli.js', 'train', orders, products, '-o', join(folder, 'shop.covarec')],
  {
    stdio: 'inherit',
  },
);
