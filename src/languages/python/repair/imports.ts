import { dirname, relative } from "node:path";
import { escapeRegExp } from "../../../core/text.ts";
import type { CrashSite } from "../../facts/repair.ts";
import { homesOf } from "../../repair-helpers.ts";

export const STANDARD_NAMES: Record<string, string> = {
  collections: "Counter defaultdict deque OrderedDict namedtuple ChainMap",
  typing:
    "List Dict Set Tuple Optional Union Any Callable Iterable Iterator Sequence Mapping TypeVar Generic Literal NamedTuple TypedDict Deque DefaultDict",
  itertools:
    "accumulate chain combinations combinations_with_replacement count cycle groupby islice pairwise permutations product repeat starmap takewhile dropwhile zip_longest",
  functools: "cache cached_property cmp_to_key lru_cache partial reduce wraps total_ordering",
  math: "sqrt ceil floor gcd lcm inf pi log log2 log10 exp sin cos tan comb factorial isqrt hypot prod isclose radians degrees",
  heapq: "heappush heappop heapify heapreplace heappushpop nlargest nsmallest",
  bisect: "bisect_left bisect_right insort",
  datetime: "datetime date timedelta timezone",
  random: "randint choice shuffle sample randrange uniform seed",
  statistics: "mean median mode stdev variance",
  dataclasses: "dataclass field asdict",
  operator: "itemgetter attrgetter add mul xor",
  string: "ascii_lowercase ascii_uppercase ascii_letters digits punctuation",
  copy: "deepcopy",
  pathlib: "Path",
  enum: "Enum auto IntEnum",
  abc: "ABC abstractmethod",
  decimal: "Decimal",
  fractions: "Fraction",
  time: "sleep perf_counter",
  pprint: "pprint",
  io: "StringIO BytesIO",
  contextlib: "contextmanager suppress",
  queue: "Queue PriorityQueue",
  threading: "Thread Lock",
  "urllib.parse": "urlparse urlencode urljoin",
  ...Object.fromEntries(
    "os sys re json csv glob shutil subprocess logging argparse asyncio hashlib base64 pickle sqlite3 struct tempfile textwrap traceback unittest uuid warnings calendar socket inspect platform secrets unicodedata"
      .split(" ")
      .map((module) => [module, ""]),
  ),
};

/** The short names under which the best-known packages are imported. */
const CUSTOMARY_ALIASES: Record<string, string> = {
  np: "numpy",
  pd: "pandas",
  plt: "matplotlib.pyplot",
  sns: "seaborn",
  dt: "datetime",
  tk: "tkinter",
};

/** From a file that defines the name or is called by it, as another file imports it, or from a library. */
export function importsFor({ source, subject }: CrashSite, files: readonly [string, string][]): string[] {
  const name = escapeRegExp(subject);
  const defines = new RegExp(`^(async )?(def|class) ${name}\\b|^${name} =`, "m");
  const imports = new RegExp(`^import ([\\w.]+ as )?${name}$`, "m");
  const from = (module: string): string => `from ${module} import ${subject}`;
  const dotted = (path: string): string => path.replace(/(\/__init__)?\.py$/, "").replaceAll("/", ".");
  const own = files.flatMap(([path, text]) => {
    const route = relative(dirname(source.path), path);
    const nearby = route.startsWith("..") ? [] : [`.${dotted(route)}`, dotted(route)];
    if (defines.test(text)) return [dotted(path).replace(/^src\./, ""), ...nearby].map(from);
    return route === `${subject}.py` ? `import ${subject}` : (imports.exec(text)?.[0] ?? []);
  });
  const isCalled = source.text.includes(`${subject}(`) && !source.text.includes(`${subject}.`);
  return [
    ...own,
    ...(Object.hasOwn(STANDARD_NAMES, subject) ? [isCalled ? from(subject) : `import ${subject}`] : []),
    ...homesOf(subject, STANDARD_NAMES).map(from),
    ...(Object.hasOwn(CUSTOMARY_ALIASES, subject) ? [`import ${CUSTOMARY_ALIASES[subject]} as ${subject}`] : []),
  ];
}
