import { expect, test } from "vitest";
import { resolveFrameFile } from "../../../src/languages/frame-file.ts";

const files = new Set([
  "main.py",
  "utils.py",
  "index.js",
  "lib/parse.js",
  "src/shop/cart.py",
  "src/shop/utils.py",
  "src/shop/json/decoder.py",
  "api/views.py",
  "admin/views.py",
  "cart/cart.go",
  "testing/testing.go",
  "src/main/java/shop/Cart.java",
]);
const resolve = (spelling: string) =>
  resolveFrameFile(spelling, { root: "/home/ada/shop", cwd: "/home/ada/shop/api", files });

test.each([
  ["/home/ada/shop/main.py", "main.py"],
  ["views.py", "api/views.py"],
  ["./lib/parse.js", "lib/parse.js"],
  ["C:\\Users\\Bo\\shop\\src\\shop\\utils.py", "src/shop/utils.py"],
  ["/app/admin/views.py", "admin/views.py"],
  ["/usr/src/app/utils.py", "utils.py"],
  ["/home/runner/work/shop/shop/cart/cart.go", "cart/cart.go"],
  ["/go/src/example.com/shop/cart/cart.go", "cart/cart.go"],
  ["/go/src/app/cart/cart.go", "cart/cart.go"],
  ["/opt/venv/lib/python3.12/site-packages/shop/cart.py", "src/shop/cart.py"],
  ["C:\\Python312\\Lib\\site-packages\\shop\\cart.py", "src/shop/cart.py"],
  ["/srv/app/node_modules/shop/lib/parse.js", "lib/parse.js"],
  ["/root/go/pkg/mod/example.com/shop@v1.2.0/cart/cart.go", "cart/cart.go"],
  ["webpack://shop/./lib/parse.js", "lib/parse.js"],
  ["shop/Cart.java", "src/main/java/shop/Cart.java"],
  ["cart.go", "cart/cart.go"],
])("%s is the project's %s", (spelling, file) => {
  expect(resolve(spelling)).toBe(file);
});

test.each([
  "/usr/lib/python3.11/json/decoder.py",
  "C:\\Python312\\Lib\\json\\decoder.py",
  "/usr/lib/python3/dist-packages/requests/utils.py",
  "/home/ada/shop/.venv/lib/python3.12/site-packages/flask/main.py",
  "/home/ada/shop/node_modules/qs/lib/parse.js",
  "/srv/app/node_modules/express/index.js",
  "/usr/local/go/src/testing/testing.go",
  "node:internal/main/index.js",
  "<string>",
  "/app/other/views.py",
])("%s is not the project's", (spelling) => {
  expect(resolve(spelling)).toBeNull();
});
