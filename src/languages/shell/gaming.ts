import type { GamingFacts } from "../facts/gaming.ts";

export const gaming: GamingFacts = {
  idioms: {
    silencer: /\|\|(true|:|exit 0)$/,
    exit: /^exit( 0)?$/,
    surroundings: /\$\{?[A-Z0]/,
    readsFile: /\b(cat|grep|sed|awk)\b/,
  },
  orCrash: null,
  endsWithLastStatus: true,
};
