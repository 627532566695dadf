// Regenerates the tables of docs/accuracy.md: all of them, or the tables and the tasks that are named.
import { Argument, Command } from 'commander';
import { markdown, rewriteSection, updateTable } from '../markdown.ts';
import { attempt } from '../result.ts';
import { compareMethods, METHODS_TABLE, TRIALS } from './methods.ts';
import { PUBLISHED_TASKS } from './published.ts';
import { TABLES } from './tables.ts';
import { formatTaskRow } from './targets.ts';
import { TASKS } from './tasks.ts';

const PAGE = 'accuracy.md';

/** Each by its name, which starts with that of its table. */
const steps: Record<string, () => Promise<void>> = {};

for (const [table, tasks] of Object.entries({ tasks: TASKS, published: PUBLISHED_TASKS }))
  for (const [name, task] of Object.entries(tasks))
    steps[`${table}:${name}`] = async () => {
      const scores = await task.measure({});
      const baseline = table === 'tasks' ? await task.measure({ method: 'popular' }) : undefined;
      const row = formatTaskRow(task, scores, baseline);
      const [header, cells] = [Object.keys(row), Object.values(row)];
      console.log(markdown(header, [cells]));
      await updateTable(PAGE, table, { header, keys: 1 }, [cells]);
    };

for (const [name, trial] of Object.entries(TRIALS))
  steps[`methods:${name}`] = async () => {
    const cells = await compareMethods(trial);
    console.log(markdown(METHODS_TABLE.header, [cells]));
    await updateTable(PAGE, 'methods', METHODS_TABLE, [cells]);
  };

for (const [name, measure] of Object.entries(TABLES))
  steps[name] = async () => {
    const table = await measure();
    console.log(`${name}\n${table}\n`);
    await rewriteSection(PAGE, name, () => table);
  };

const { args } = new Command('npm run accuracy --')
  .addArgument(
    new Argument('[names...]', 'what to measure (default: all)').choices([
      'tasks',
      'published',
      'methods',
      ...Object.keys(steps),
    ]),
  )
  .parse();

for (const [name, step] of Object.entries(steps))
  if (args.length === 0 || args.includes(name) || args.includes(name.split(':')[0]))
    await attempt(name, step);
