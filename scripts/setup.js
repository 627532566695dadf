// Installs the dependencies when they are absent or older than the lock file. Plain JavaScript: it runs first.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changed('node_modules/.package-lock.json') < changed('package-lock.json')) {
  execSync('npm ci --ignore-scripts --include=dev', { stdio: 'inherit' });
}
