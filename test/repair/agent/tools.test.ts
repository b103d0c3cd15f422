import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { darnIn } from "../../support/darn.ts";
import { type Files, git, plainFolder, read, repository, tempFolder, writeFiles } from "../../support/project.ts";
import { call, giveUp, patch, SWITCH, shell, submit, write } from "../../support/scripts.ts";
import { needs } from "../../support/tools.ts";

needs("bwrap");

/** What a model is told after making these calls in one reply. */
async function answersTo(calls: ReturnType<typeof call>[], root: string, ...flags: string[]) {
  const { server, result } = await darnIn(root).fixWith([calls, giveUp()], [...flags, ...SWITCH.args]);
  expect(server.requests[1]?.results).toHaveLength(calls.length);
  return Object.assign(server.requests[1]?.results ?? [], { server, result });
}

const project = (files: Files = {}) => plainFolder({ ...SWITCH.files, ...files });

describe("edits", () => {
  it("keep every other byte and the mode, in the file and in the patch file", { tags: "slow" }, async () => {
    const gbk = Buffer.from("2320d6d0cec40d0a", "hex");
    const files = {
      "gbk.txt": Buffer.concat([gbk, Buffer.from("a = 1\r\n")]),
      "latin.txt": Buffer.from("café = 1", "latin1"),
    };
    const [root, twin] = [0, 1].map(() => project({ ...files, "tool.txt": "one\n", "whole.txt": "one\n" })) as [
      string,
      string,
    ];
    for (const name of ["tool.txt", "whole.txt"])
      for (const folder of [root, twin]) chmodSync(join(folder, name), 0o755);
    const edits = [
      patch("gbk.txt", "a = 1", "a = 2\nb = 3"),
      patch("latin.txt", "1", "2"),
      patch("tool.txt", "one", "two"),
      write("whole.txt", "two\n"),
    ];

    const { result } = await darnIn(root).fixWith([[...edits, SWITCH.fix, submit()]], ["--apply", ...SWITCH.args]);
    git(twin, "apply", result.patchFile as string);

    for (const folder of [root, twin]) {
      expect(readFileSync(join(folder, "gbk.txt"))).toEqual(Buffer.concat([gbk, Buffer.from("a = 2\r\nb = 3\r\n")]));
      expect(readFileSync(join(folder, "latin.txt"))).toEqual(Buffer.from("café = 2", "latin1"));
      for (const name of ["tool.txt", "whole.txt"])
        expect([read(folder, name), statSync(join(folder, name)).mode & 0o777]).toEqual(["two\n", 0o755]);
    }
  });

  it("run in the order given, and a read sees the edits before it", { tags: "slow" }, async () => {
    const calls = [patch("a.txt", "one", "1"), patch("a.txt", "two", "2"), call("read_file", { path: "a.txt" })];
    expect((await answersTo(calls, project({ "a.txt": "one\n\ttwo\n" })))[2]).toBe("1|1\n2|\t2");
  });

  it("change nothing where the old text stands twice, or the call was cut off", { tags: "slow" }, async () => {
    const cutOff = { parts: [patch("a.txt", "x", "y"), write("b.txt", "half a fi")], stop: "length" as const };
    const { server, result } = await darnIn(project({ "a.txt": "x\n-\nx\n" })).fixWith([cutOff, giveUp()], SWITCH.args);
    expect(server.requests[1]?.results).toEqual(
      [/lines 1, 3/, /output limit.*Send less/].map((it) => expect.stringMatching(it)),
    );
    expect(result.attempts).toEqual([]);
  });

  it("refuse a placeholder for existing code", { tags: "slow" }, async () => {
    const root = project({ "a.js": "function a() {\n  return 1;\n}\nfunction b() {\n  return 2;\n}\n" });
    const answers = await answersTo(
      [write("a.js", "function a() {\n  return 3;\n}\n// ... rest of the code unchanged\n")],
      root,
    );
    expect(answers[0]).toMatch(/Nothing was changed.*patch_file/);
    expect(answers.result.attempts).toEqual([]);
  });

  describe("report a new syntax error at once", () => {
    needs("python");
    it.each(["bwrap", "none"])(
      "in JavaScript, JSON and Python's indentation, with the sandbox %s",
      { tags: "slow" },
      async (sandbox) => {
        const root = project({
          "a.js": "f(1);\n",
          "a.json": '{"a": 1}',
          "a.py": "def f():\n    a = 1\n    return a\n",
        });
        const answers = await answersTo(
          [
            patch("a.js", "1)", "1"),
            patch("a.json", "1", "1,"),
            patch("a.py", "a = 1", "  a = 1"),
            patch("a.js", "1", "1)"),
          ],
          root,
          `--sandbox=${sandbox}`,
        );
        expect(answers.map((answer) => answer.includes("syntax error"))).toEqual([true, true, true, false]);
      },
    );
  });
});

it("keeps file tools inside the project, and away from secrets", async () => {
  const outside = tempFolder();
  writeFiles(outside, { "private.txt": "outside-marker\n" });
  const root = project({ ".env": "TOKEN=env-marker-12345\n", "sub/.env.prod": "KEY=env-marker-67890\n" });
  symlinkSync(outside, join(root, "link"));
  const reads = [
    join(outside, "private.txt"),
    "../../../../../../../../etc/passwd",
    "link/private.txt",
    "made/private.txt",
    ".env",
    "sub/.env.prod",
  ];

  const answers = await answersTo(
    [
      shell(`ln -s ${outside} made; cat .env sub/.env.prod`),
      call("search_code", { query: "marker" }),
      ...reads.map((path) => call("read_file", { path })),
      call("list_directory", { path: "link" }),
      ...["link/new.txt", "made/new.txt", "../new.txt", ".git/hooks/pre-commit"].map((path) => write(path, "x")),
    ],
    root,
  );

  expect(answers.slice(2).filter((answer) => !answer.startsWith("Error: "))).toEqual([]);
  expect(answers.server.requests.map(({ raw }) => raw).join()).not.toMatch(/(outside|env)-marker|root:/);
  expect(existsSync(join(outside, "new.txt"))).toBe(false);
});

it("lets nothing of a .env file into a request or the state folder", async () => {
  const darn = darnIn(project({ ".env": "NAME=envmarker\n", ".env.prod": "NAME=envmarker\n" }));
  const reads = [".env", ".env.prod"].flatMap((path) => [call("read_file", { path }), shell(`cat ${path}`)]);
  const { server } = await darn.fixWith([[...reads, call("search_code", { query: "NAME" })], giveUp()], SWITCH.args);
  expect(server.requests[1]?.results).toHaveLength(5);
  expect([...server.requests.map(({ raw }) => raw), ...darn.state()].join()).not.toContain("envmarker");
});

it("neither sends nor stores half of a character, wherever a text is cut", async () => {
  const lines = ["", "a", "aa"].map((start) => start + "😀".repeat(40_000));
  const darn = darnIn(project(Object.fromEntries(lines.map((line, index) => [`${index}.txt`, line]))));
  const calls = lines.flatMap((line, index) => [
    shell(`cat ${index}.txt # ${line.slice(0, 400 + index)}`),
    call("read_file", { path: `${index}.txt` }),
  ]);
  const script = [[...calls, call("search_code", { query: "😀" })], giveUp(lines[0]?.slice(0, 4000))];
  const { server } = await darn.fixWith(script, ["--issue", "-", ...SWITCH.args], { input: lines.join("\n") });
  expect(server.requests[1]?.results).toHaveLength(7);
  // JSON spells a lone half as an escape, and a whole character as itself.
  expect([...server.requests.map(({ raw }) => raw), ...darn.state()].join()).not.toMatch(/\\ud[89a-f]/i);
});

it("reads installed packages, but does not edit them", async () => {
  const root = project({ "node_modules/dep/index.js": "exports.a = 1;\n" });
  const answers = await answersTo(
    [call("read_file", { path: "node_modules/dep/index.js" }), patch("node_modules/dep/index.js", "1", "2")],
    root,
  );
  expect([...answers]).toEqual(["1|exports.a = 1;", expect.stringContaining("no patch can change it")]);
});

it("keeps the head and tail of long output, and lets the rest be read", async () => {
  const readMiddle = ({ results }: { results: string[] }) =>
    call("read_file", { path: /are in (\S+),/.exec(results[0] ?? "")?.[1], offset: 50_000, limit: 1 });
  const { server } = await darnIn(project()).fixWith([shell("seq 100000"), readMiddle, giveUp()], SWITCH.args);

  const [output = ""] = server.requests[1]?.results ?? [];
  expect(output).toMatch(/status 0\.\n1\n2\n[\s\S]*left out[\s\S]*\n100000\n/);
  expect(output.length).toBeLessThan(17_000);
  expect(server.requests[2]?.results[0]).toMatch(/^50000\|50000\n/);
});

it("reads a bounded, well-formed part of a line of 50 MB", { tags: "slow" }, async () => {
  const answers = await answersTo(
    [call("read_file", { path: "big.txt" })],
    project({ "big.txt": `a${"😀".repeat(12_500_000)}` }),
  );
  expect(answers[0]?.length).toBeLessThan(2000);
  expect(answers[0]).toMatch(/^1\|a😀/);
});

it("answers every malformed call with an error that says what to do", async () => {
  const calls = [
    call("fly", {}),
    { tool: "read_file", args: '{"path": ' },
    call("read_file", { path: 5 }),
    call("patch_file", { path: "a" }),
    call("read_file", { path: "stat.txt", limit: null }),
  ];
  const answers = await answersTo(calls as ReturnType<typeof call>[], project());
  expect([...answers]).toEqual(
    [/no tool named fly.*read_file/, /JSON/, /expected string[\s\S]*path/, /old[\s\S]*new/, /Perhaps: state.txt/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  );
});

it.each(["anthropic", "openai", "google"])(
  "goes on over %s after an unknown tool and a wrong type",
  async (provider) => {
    const script = [[call("fly", {}), call("read_file", { path: 5 })], giveUp()];
    const { server } = await darnIn(project()).fixWith(script, SWITCH.args, { model: `${provider}/scripted` });
    expect(server.requests[1]?.results).toEqual(
      [/no tool named fly/, /expected string/].map((it) => expect.stringMatching(it)),
    );
  },
);

it("searches by text and by pattern, and lists folders", async () => {
  const root = project({ "src/a.js": "call(one)\ncall(two)\n" });
  const queries = ["call(one", "call\\(t.o", "--files"].map((query) => call("search_code", { query }));
  const answers = await answersTo([...queries, call("list_directory", { path: "." })], root);
  expect([...answers]).toEqual([
    "src/a.js:1:call(one)",
    "src/a.js:2:call(two)",
    expect.stringMatching(/^No /),
    "check.sh\nsrc/\nstate.txt",
  ]);
});

it("runs snippets against the project, and stops an endless one with a plain message", { tags: "slow" }, async () => {
  const root = project({ "a.cjs": "exports.n = 7;\n" });
  const snippets = [
    'console.log(require("./a.cjs").n)',
    'import { n } from "./a.cjs"; console.log(n + 1)',
    "for (;;);",
  ];
  const answers = await answersTo(
    snippets.map((code) => call("run_code", { language: "javascript", code })),
    root,
    "--command-timeout",
    "4",
  );
  expect([...answers]).toEqual(
    [/\n7$/, /\n8$/, /did not finish in 4 s.*endless loop/].map((pattern) => expect.stringMatching(pattern)),
  );
});

it("lets git do anything to the copy, and nothing to the user's repository", async () => {
  const root = repository({ ...SWITCH.files, "notes.txt": "committed\n" });
  writeFiles(root, { "notes.txt": "uncommitted\n" });
  const before = [git(root, "status", "--porcelain"), git(root, "for-each-ref")];
  const gitCalls = [["reset", "--hard"], ["checkout", "-b", "mine"], ["commit"], ["log", "--oneline"]].map((args) =>
    call("git_operation", { args }),
  );

  const { result, server } = await darnIn(root).fixWith(
    [gitCalls, [SWITCH.fix, shell("git commit -qam fix"), submit()]],
    SWITCH.args,
  );

  expect(server.requests[1]?.results[3]).toContain("Start");
  expect(result.verdict).toBe("verified");
  expect(result.patch).not.toContain("notes.txt");
  expect([git(root, "status", "--porcelain"), git(root, "for-each-ref"), read(root, "notes.txt")]).toEqual([
    ...before,
    "uncommitted\n",
  ]);
});

it("a number may come in quotes", { tags: "slow" }, async () => {
  const [answer] = await answersTo(
    [call("read_file", { path: "a.txt", offset: "2" })],
    project({ "a.txt": "one\ntwo\n" }),
  );
  expect(answer).toContain("two");
  expect(answer).not.toContain("one");
});
