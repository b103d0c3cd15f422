import { join } from "node:path";

/**
 * zod exports its messages in dozens of languages, which every start would read. darn shows only the English ones,
 * so the list of languages resolves to that one file.
 * @type {import("esbuild").Plugin}
 */
export const englishOnly = {
  name: "english-only",
  setup({ onResolve }) {
    onResolve({ filter: /^\.\.\/locales\/index\.js$/ }, ({ resolveDir }) =>
      /node_modules.zod.v4/.test(resolveDir) ? { path: join(resolveDir, "../locales/en.js") } : null,
    );
  },
};
