import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const hasSlowTests = ({ moduleId }: TestSpecification): boolean =>
  /@module-tag slow|'slow'|REAL_DATA/.test(readFileSync(moduleId, 'utf8'));

/** Starts the files with slow tests first, so that no core is idle at the end. Without cached durations, Vitest goes by file size. */
class SlowFirstSequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    return [...sorted.filter(hasSlowTests), ...sorted.filter((file) => !hasSlowTests(file))];
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    tags: [{ name: 'slow', description: 'Takes seconds. `npm run test:fast` skips it.' }],
    sequence: { sequencer: SlowFirstSequencer },
    // Node imports the bundled worker faster than Vite transforms it.
    server: { deps: { external: [/\/build\/worker\./] } },
    maxWorkers: '100%',
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
