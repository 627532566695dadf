# Publishes the page, with the shop example under shop/. Set Settings > Pages > Source to "GitHub Actions" first.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          cache: npm
      - run: npm ci --ignore-scripts
      - run: npm run build
      - run: npx tsx scripts/build-shop.ts dist/page/shop
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist/page
      - id: deployment
        uses: actions/deploy-pages@v5
