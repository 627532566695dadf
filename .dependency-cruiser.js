/** Each may import only those before it. */
const LAYERS = [
  'runtime',
  'linalg',
  'data',
  'io',
  'models',
  'pipeline',
  'evaluation',
  'training',
  'storage',
  'publishing',
  'worker',
  'client',
];

const matchDirectories = (names) => `^src/(${names.join('|')})/`;
const createRule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    createRule('no-cycles', {}, { circular: true }),
    ...LAYERS.map((layer, index) =>
      createRule(
        'imports-run-one-way',
        { path: matchDirectories([layer]) },
        { path: matchDirectories([...LAYERS.slice(index + 1), 'ui', 'element', 'cli']) },
      ),
    ),
    createRule(
      'only-the-public-interface',
      { path: matchDirectories(['ui', 'element', 'cli']) },
      { path: matchDirectories(LAYERS) },
    ),
    createRule(
      'only-registries-import-a-model',
      { path: '^src/', pathNot: '^src/(models|worker/builds)/' },
      { path: '^src/models/(?!shared/|spark/)[^/]+/' },
    ),
    createRule(
      'no-model-imports-another',
      { path: '^src/models/([^/]+)/' },
      { path: '^src/models/(?!shared/)[^/]+/', pathNot: '^src/models/$1/' },
    ),
  ],
  options: {
    includeOnly: '^src/',
    // Imports of types count too.
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { conditionNames: ['import', 'default'], exportsFields: ['exports'] },
  },
};
