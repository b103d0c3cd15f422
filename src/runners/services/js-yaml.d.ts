declare module "js-yaml" {
  const yaml: { safeLoad(text: string, options?: { json?: boolean }): unknown };
  export default yaml;
}
