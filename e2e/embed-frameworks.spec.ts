/** The packed package in React and in Vue, with the guide's own components. Both are rendered on a server first. */
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { build } from 'rolldown';
import { compileScript, parse } from 'vue/compiler-sfc';
import { loadModel } from '../dist/node.js';
import { documents, install, pack, ROOT, shell } from '../test/package/consumer.ts';
import { LISTEN, heard, inState, problemsOf, shows, waitUntilListsIdle } from './support/element.ts';
import { openSite } from './support/site.ts';

const HISTORY = ['COF-108', 'COF-112'];
const { blocks } = documents().find(({ path }) => path === 'docs/embedding.md');
const blockIn = (language) => blocks.find((block) => block.language === language).code;

let site, model;
test.beforeAll(async () => {
  site = await openSite('wrmf', 'orders.csv products.csv');
  model = await loadModel(join(site.folder, 'shop.covarec'));
  await install(site.folder, await pack(site.folder));
  mkdirSync(join(site.folder, 'node_modules/@types'));
  for (const name of ['react', 'react-dom', '@types/react', 'vue'])
    symlinkSync(join(ROOT, 'node_modules', name), join(site.folder, 'node_modules', name), 'junction');
});
test.afterAll(() => site.close());

/** Shows what `server` prints, and hydrates it with `client`. Development builds report any mismatch. */
async function render(page, { server, client }) {
  for (const [platform, code] of Object.entries({ node: server, browser: client })) {
    site.write(`${platform}.jsx`, code);
    await build({
      cwd: site.folder,
      input: `${platform}.jsx`,
      platform,
      external: platform === 'node' ? /^[a-z][^.]*$/ : [],
      transform: {
        define: {
          'process.env.NODE_ENV': '"development"',
          __VUE_OPTIONS_API__: 'true',
          __VUE_PROD_DEVTOOLS__: 'false',
          __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'true',
        },
      },
      logLevel: 'silent',
      output: { dir: site.folder, chunkFileNames: 'chunk-[hash].js' },
    });
  }
  const problems = problemsOf(page);
  page.on('console', (message) => message.type() === 'warning' && problems.push(message.text()));
  const html = (await shell('node node.js', site.folder)).trim();
  await site.show(
    page,
    `${LISTEN}<div id="app">${html}</div><script type="module" src="browser.js"></script>`,
  );
  return { list: page.locator('covarec-list'), problems };
}

/** In a render loop, each load would start another request. */
async function expectLoads(page, count) {
  await waitUntilListsIdle(page);
  expect(await heard(page, 'load')).toHaveLength(count);
}

const typeCheck = (file) =>
  shell(
    `node "${join(ROOT, 'node_modules/typescript/bin/tsc')}" --noEmit --strict --module nodenext --jsx react-jsx ${file}`,
    site.folder,
  );

test.describe('React', () => {
  function renderReact(page, source) {
    site.write('app.tsx', source);
    const app = `import { StrictMode } from 'react';
      import App from './app.tsx';
      const app = <StrictMode><App /></StrictMode>;`;
    return render(page, {
      server: `${app} import { renderToString } from 'react-dom/server'; console.log(renderToString(app));`,
      // Late, as a streamed part of a page is: the element is defined and has rendered before its hydration.
      client: `${app} import { hydrateRoot } from 'react-dom/client';
        const hydrateWhenRendered = () =>
          document.querySelector('covarec-list[state]')
            ? hydrateRoot(document.getElementById('app'), app)
            : requestAnimationFrame(hydrateWhenRendered);
        requestAnimationFrame(hydrateWhenRendered);`,
    });
  }

  test("the guide's component is personal, and sets state without a loop", async ({ page }) => {
    const { list, problems } = await renderReact(page, blockIn('tsx'));
    await shows(list, model.recommendFor(HISTORY, { count: 4 }), 'a');
    await expect(page.getByRole('heading')).toHaveText('4 picks for you');
    await expectLoads(page, 1);
    expect(problems).toEqual([]);
  });

  test('a template is filled, with the component and with the bare tag', async ({ page }) => {
    const { list, problems } = await renderReact(
      page,
      `import { useEffect, useState } from 'react';
      import { CovarecList } from 'covarec/react';
      const template = <template><b data-field="title" /></template>;
      export default function App() {
        const [loads, setLoads] = useState(-1);
        useEffect(() => setLoads(0), []);
        return <>
          <CovarecList className="wide" model="shop.covarec" history={${JSON.stringify(HISTORY)}}>{template}</CovarecList>
          {loads >= 0 && <covarec-list model="shop.covarec" history={['TEA-101']} oncovarec-load={() => setLoads(loads + 1)}>{template}</covarec-list>}
        </>;
      }`,
    );
    await shows(page.locator('.wide'), model.recommendFor(HISTORY), 'div > b');
    await shows(list.last(), model.recommendFor(['TEA-101']), 'div > b');
    await expectLoads(page, 2);
    expect(problems).toEqual([]);
  });

  test("a keyboard choice among React's own items keeps the focus", async ({ page }) => {
    const { list, problems } = await renderReact(
      page,
      `import { useState } from 'react';
      import { CovarecList } from 'covarec/react';
      export default function App() {
        const [history, setHistory] = useState(${JSON.stringify(HISTORY)});
        return <CovarecList model="shop.covarec" history={history} renderItem={({ title }) => <button>{title}</button>}
          onSelect={({ detail }) => setHistory([...history, detail.item.item])} />;
      }`,
    );
    const [, chosen] = await model.recommendFor(HISTORY);
    await list.getByRole('button').nth(1).press('Enter');
    await shows(list, model.recommendFor([...HISTORY, chosen.item]), 'button');
    await expect(list.getByRole('button').nth(1)).toBeFocused();
    expect(problems).toEqual([]);
  });

  test('TSX takes the guide, the Next.js example and the bare tag, and catches mistakes', async () => {
    site.write('guide.tsx', blockIn('tsx'));
    cpSync(join(ROOT, 'examples/next/app/page.tsx'), join(site.folder, 'next.tsx'));
    site.write(
      'mistakes.tsx',
      `import { CovarecList } from 'covarec/react';
      <covarec-list className="wide" model="m" history='["8"]' similar-to="8" count={4} include-seen
        oncovarec-load={({ detail }) => detail.items[0].score.toFixed()}><p slot="error" /></covarec-list>;
      // @ts-expect-error A server would drop it.
      <covarec-list history={['8']} />;
      // @ts-expect-error And this.
      <covarec-list similarTo="8" />;
      // @ts-expect-error
      <CovarecList history={5} />;`,
    );
    expect(await typeCheck('guide.tsx next.tsx mistakes.tsx')).toBe('');
  });
});

test.describe('Vue', () => {
  function renderVue(page, source, create) {
    const compilerOptions = { isCustomElement: (tag) => tag === 'covarec-list' };
    const { descriptor } = parse(source, { templateParseOptions: compilerOptions });
    const options = { id: 'app', inlineTemplate: true, templateOptions: { compilerOptions } };
    site.write('app.ts', compileScript(descriptor, options).content);
    const app = `import { ${create} as create } from 'vue'; import App from './app.ts';`;
    return render(page, {
      server: `${app} import { renderToString } from 'vue/server-renderer';
        ${create === 'createSSRApp' ? 'console.log(await renderToString(create(App)))' : ''}`,
      client: `${app} create(App).mount('#app');`,
    });
  }

  for (const create of ['createApp', 'createSSRApp']) {
    test(`the guide's component is personal, fills its template and does not loop, by ${create}`, async ({
      page,
    }) => {
      const { list, problems } = await renderVue(page, blockIn('vue'), create);
      await shows(list, model.recommendFor(HISTORY, { count: 4 }), '[slot^=item] > a');
      await expect(page.getByRole('heading')).toHaveText('4 picks for you');
      await expectLoads(page, 1);
      expect(problems).toEqual([]);
    });
  }

  test('a template is filled, a reactive history is followed, and a number can be unset', async ({
    page,
  }) => {
    const { list, problems } = await renderVue(
      page,
      `<script setup>
        import { reactive, ref } from 'vue';
        import 'covarec/element';
        const [history, count] = [reactive([{ item: 'COF-108' }]), ref(2)];
        const choose = ({ detail }) => (history.push(detail.item.item), (count.value = undefined));
      </script>
      <template>
        <covarec-list model="shop.covarec" :history="[...history]" :count="count" @covarec-select="choose">
          <template><b data-field="title" /></template>
        </covarec-list>
      </template>`,
      'createApp',
    );
    await inState(list, 'ready');
    const [chosen] = await model.recommendFor(['COF-108']);
    await list.getByRole('listitem').first().click();
    await shows(list, model.recommendFor(['COF-108', chosen.item]), 'div > b');
    expect(problems).toEqual([]);
  });

  test("the tag is among Vue's typed components", async () => {
    site.write(
      'typed.ts',
      `import type { GlobalComponents } from 'vue';
      import 'covarec/element';
      type Props = InstanceType<GlobalComponents['covarec-list']>['$props'];
      export const right: Props = { history: ['8'], onCovarecLoad: ({ detail }) => detail.items[0].score.toFixed() };
      // @ts-expect-error
      export const wrong: Props = { history: 5 };`,
    );
    expect(await typeCheck('typed.ts')).toBe('');
  });
});
