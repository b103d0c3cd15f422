import fc from "fast-check";

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const DIGITS = "0123456789";
const BASE62 = LOWER + LOWER.toUpperCase() + DIGITS;

/** Made-up secrets, the same for one seed. None is written out, so that no scanner takes these tests for a leak. */
export function secretMaker(seed: number) {
  const numbers = fc.sample(fc.noBias(fc.nat(1_000_000)), { seed, numRuns: 8000 });
  const from = (alphabet: string, length: number) =>
    Array.from({ length }, () => alphabet[(numbers.pop() as number) % alphabet.length]).join("");
  const mixed = (length: number) =>
    `${from(LOWER, 1)}${from(DIGITS, 1)}${from(LOWER, 1)}${from(DIGITS, 1)}${from(BASE62, length - 4)}`;
  const hex = (length: number) => from(`abcdef${DIGITS}`, length);
  /** Shapes that only their place gives away. */
  const passwords = [
    () => mixed(12),
    () => mixed(40),
    () => hex(32),
    () => [8, 4, 4, 4, 12].map(hex).join("-"),
    () => `${mixed(6)}!${from(BASE62, 5)}`,
    () => `W${from(LOWER, 6)}${from(DIGITS, 4)}`,
    () => `${from(LOWER, 5)}-${from(LOWER, 6)}-${from(DIGITS, 3)}`,
  ];
  /** Shapes that give themselves away. */
  const tokens = [
    () => `ghp_${mixed(36)}`,
    () => `glpat-${mixed(20)}`,
    () => `sk-ant-api03-${mixed(93)}AA`,
    () => `AKIA${mixed(16).toUpperCase()}`,
    () => `AIza${mixed(35)}`,
    () => `sk_live_${mixed(24)}`,
    () => `xoxb-${from(DIGITS, 12)}-${from(DIGITS, 12)}-${mixed(24)}`,
    () => `npm_${mixed(36)}`,
    () => `gsk_${mixed(52)}`,
    () => `shpat_${hex(32)}`,
    () => `lin_api_${mixed(40)}`,
    () => `dckr_pat_${mixed(27)}`,
    () => `SG.${mixed(22)}.${mixed(43)}`,
    () => `acme_live_${mixed(38)}Q7`,
    () => btoa(`-----BEGIN RSA PRIVATE KEY-----\n${mixed(64)}`),
    () => `hvs.${mixed(95)}`,
    () => `eyJ${mixed(30)}.eyJ${mixed(60)}.${mixed(43)}`,
  ];
  return {
    mixed,
    passwords,
    tokens,
    password: () => passwords[(numbers.pop() as number) % passwords.length]?.() ?? "",
  };
}

/** Places that say what stands at the `§`. */
export const PLACES = [
  'DB_PASSWORD = "§"',
  "const clientSecret = '§';",
  'password: str = "§"',
  'apiKey := "§"',
  'const API_TOKEN: &str = "§";',
  'private static final String SECRET_KEY = "§";',
  '{"user": "ada", "password": "§", "port": 1}',
  '"{\\"access_token\\":\\"§\\"}"',
  "'smtp_pass' => '§',",
  'config["SECRET_KEY"] = "§"',
  'os.environ.get("DB_PASSWORD", "§")',
  'process.env.JWT_SECRET || "§"',
  'client.setPassword("§");',
  "define('DB_PASSWORD', '§');",
  '#define WIFI_PASSWORD "§"',
  'SECRET_KEY = (\n    "§"\n)',
  'const secret =\n  "§";',
  'ENCRYPTION_KEY = Buffer.from("§", "hex")',
  "password: |\n  §",
  "deploy --token §",
  "<password>§</password>",
  '<add key="ApiKey" value="§" />',
  "  password: §",
  "12|spring.datasource.password=§",
  "- name: DB_PASSWORD\n  value: §",
  "export PGPASSWORD=§ && psql",
  "ENV ADMIN_PASSWORD §",
  "${REDIS_PASSWORD:-§}",
  "Server=db;User Id=sa;Password=§;",
  "postgres://app:§@db.example.invalid:5432/shop",
  "redis://:§@cache",
  "app:§@tcp(db:3306)/shop",
  "https://api.example.invalid/v1?api_key=§&page=2",
  "deploy --password §",
  "deploy --access-token=§ --fast",
  '["deploy", "--client-secret", "§"]',
  "mysql -u root -p§ shop",
  "curl -s -u ada:§ https://example.invalid",
  "sshpass -p '§' ssh host",
  "machine example.invalid login ada password §",
  "CREATE USER app IDENTIFIED BY '§';",
  'requests.get(url, auth=("ada", "§"))',
  'password: str = Field(default="§")',
  'parser.add_argument("--password", type=str, default="§")',
  'env::var("DB_PASSWORD").unwrap_or("§".into())',
  'System.getenv("DB_PASSWORD") ?: "§"',
  '{"name": "DB_PASSWORD", "value": "§"}',
  'variable "db_password" {\n  type = string\n  default = "§"\n}',
  '<string name="api_key">§</string>',
  "<key>APIKey</key>\n\t<string>§</string>",
  "| password | § |",
  "# The password for staging is §",
  "Authorization: SSWS §",
  "jdbc:oracle:thin:scott/§@db:1521:xe",
  'new PDO("mysql:host=db", "app", "§")',
  "mysql -u root \\\n  -p§ shop",
  '["curl", "-u", "ada:§"]',
  "sqlcmd -U sa -P § -Q go",
  "echo § | docker login -u ada --password-stdin",
];
