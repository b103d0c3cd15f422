/** The modules of each standard library that programs use most, with the names that are usually imported from them. */
export const STANDARD_NAMES: Record<string, Record<string, string>> = {
  python: {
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
  },
  javascript: {
    fs: "readFileSync writeFileSync existsSync readdirSync mkdirSync statSync",
    path: "join resolve basename dirname extname",
    util: "promisify inspect format",
    events: "EventEmitter",
    crypto: "createHash randomUUID randomBytes",
    child_process: "execSync spawn spawnSync execFile",
    os: "tmpdir homedir",
    url: "fileURLToPath pathToFileURL",
    ...Object.fromEntries(
      "assert http https readline stream zlib querystring".split(" ").map((module) => [module, ""]),
    ),
  },
};

/** The short names under which Python's best-known packages are imported. */
export const CUSTOMARY_ALIASES: Record<string, string> = {
  np: "numpy",
  pd: "pandas",
  plt: "matplotlib.pyplot",
  sns: "seaborn",
  dt: "datetime",
  tk: "tkinter",
};
