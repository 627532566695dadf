// @module-tag slow
/** What can be checked of the documents' commands that need a clone, a registry or Spark. */
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { commandsOf, documents, ROOT, runsAlone, shell } from './consumer.ts';

const readManifest = (directory) => JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));

/** The script exists, as do the scripts and the files that it names. */
function checkScript(name, directory) {
  const script = readManifest(directory).scripts[name];
  expect(script, name).toBeTypeOf('string');
  for (const [, inner] of script.matchAll(/npm run (\S+)/g)) checkScript(inner, directory);
  for (const [file] of script.matchAll(/\S+\.(ts|js|csv)\b/g))
    expect(existsSync(join(directory, file)), file).toBe(true);
}

async function checkNpm(line, directory) {
  const [, name, flags] = /^npm (?:run )?(\S+)(?: -- (.*))?/.exec(line);
  if (name === 'install') {
    const { dependencies, devDependencies } = readManifest(directory);
    const { covarec } = { ...dependencies, ...devDependencies };
    return expect(resolve(directory, covarec.replace('file:', ''))).toBe(ROOT);
  }
  checkScript(name, directory);
  if (!flags) return;
  // npm gives the flags to the script's last command. The earlier ones would rewrite build/ under other tests.
  const command = readManifest(directory).scripts[name].split('&&').at(-1);
  // The first unknown flag is reported before any work starts.
  await expect(shell(`npx ${command} ${flags} --no-such-flag`, directory)).rejects.toThrow(
    "unknown option '--no-such-flag'",
  );
}

function checkSpark([file, ...words]) {
  const job = readFileSync(join(ROOT, file), 'utf8');
  for (const flag of words.filter((word) => word.startsWith('--')))
    expect(job).toContain(`add_argument("${flag}"`);
}

const blocks = documents().flatMap(({ path, blocks }) =>
  blocks
    .filter(({ language }) => language === 'console')
    .map(({ code }) => commandsOf(code.replace(/ +#.*/g, '')).filter((line) => !runsAlone(line)))
    .filter((lines) => lines.length > 0)
    .map((lines) => ({ path, lines })),
);

test.each(blocks)('$path: $lines.0', async ({ lines }) => {
  let directory = ROOT;
  for (const line of lines) {
    const [program, ...words] = line.split(' ');
    expect(['cd', 'npm', 'spark-submit'], line).toContain(program);
    if (program === 'cd') directory = join(directory, words[0]);
    else if (program === 'npm') await checkNpm(line, directory);
    else checkSpark(words);
  }
});
