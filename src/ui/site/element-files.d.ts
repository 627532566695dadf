/** Made by scripts/element-bundle.ts. */
declare module 'virtual:element-files' {
  const files: Record<string, string> & { 'element.js': string };
  export default files;
}
