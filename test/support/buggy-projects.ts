import { spawnSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Files, plainFolder, repository } from "./project.ts";
import type { Tool } from "./tools.ts";

/**
 * One bug in each language: `larger` returns the smaller number. Of its two tests, the one on different numbers fails.
 * Each builder makes a git repository, with `files` laid over it, and readies the user's caches as a first run would.
 */
export type BuggyProject = {
  root: string;
  check: string[];
  /** The arguments of a `patch_file` that repairs it. */
  fix: { path: string; old: string; new: string };
};

export const BUGGY_PROJECTS = {
  Python: { build: pythonProject, tools: ["pytest"] },
  JavaScript: { build: javascriptProject, tools: [] },
  TypeScript: { build: typescriptProject, tools: [] },
  Go: { build: goProject, tools: ["go"] },
  Rust: { build: rustProject, tools: ["cargo"] },
  Java: { build: javaProject, tools: ["maven"] },
  Ruby: { build: rubyProject, tools: ["ruby"] },
} satisfies Record<string, { build: (files?: Files) => BuggyProject; tools: Tool[] }>;

function buggy(path: string, check: string, files: Files): BuggyProject {
  return { root: repository(files), check: check.split(" "), fix: { path, old: "a < b", new: "a > b" } };
}

function pythonProject(files: Files = {}) {
  return buggy("larger.py", "python3 -m pytest", {
    "larger.py": "def larger(a, b):\n    return a if a < b else b\n",
    "test_larger.py": `from larger import larger

def test_different():
    assert larger(2, 7) == 7

def test_equal():
    assert larger(3, 3) == 3
`,
    ...files,
  });
}

function javascriptProject(files: Files = {}) {
  return buggy("larger.js", "npm test", {
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
    "larger.js": "export function larger(a, b) {\n  return a < b ? a : b;\n}\n",
    "larger.test.js": `import assert from "node:assert";
import { test } from "node:test";
import { larger } from "./larger.js";

test("different", () => assert.equal(larger(2, 7), 7));
test("equal", () => assert.equal(larger(3, 3), 3));
`,
    ...files,
  });
}

function typescriptProject(files: Files = {}) {
  const project = buggy("larger.ts", "npm test", {
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify({ type: "module", scripts: { test: "vitest run" } }),
    "larger.ts": "export function larger(a: number, b: number): number {\n  return a < b ? a : b;\n}\n",
    "larger.test.ts": `import { expect, test } from "vitest";
import { larger } from "./larger.ts";

test("different", () => expect(larger(2, 7)).toBe(7));
test("equal", () => expect(larger(3, 3)).toBe(3));
`,
    ...files,
  });
  lendPackages(project.root);
  return project;
}

/** Installs darn's own packages, Vitest, Jest and Mocha among them, into a project. */
export function lendPackages(root: string) {
  symlinkSync(resolve(import.meta.dirname, "../../node_modules"), join(root, "node_modules"));
  return root;
}

export function goProject(files: Files = {}) {
  const base = {
    "go.mod": "module example.com/larger\n\ngo 1.20\n",
    "larger.go": "package larger\n\nfunc Larger(a, b int) int {\n\tif a < b {\n\t\treturn a\n\t}\n\treturn b\n}\n",
    "larger_test.go": `package larger

import "testing"

func TestDifferent(t *testing.T) {
	if got := Larger(2, 7); got != 7 {
		t.Errorf("got %d, want 7", got)
	}
}

func TestEqual(t *testing.T) {
	if got := Larger(3, 3); got != 3 {
		t.Errorf("got %d, want 3", got)
	}
}
`,
  };
  warmOnce("go test -run TestEqual", base);
  return buggy("larger.go", "go test ./...", { ...base, ...files });
}

export function rustProject(files: Files = {}) {
  return buggy("src/lib.rs", "cargo test", {
    ".gitignore": "target\n",
    "Cargo.toml": '[package]\nname = "larger"\nversion = "0.1.0"\nedition = "2021"\n',
    "Cargo.lock": 'version = 3\n\n[[package]]\nname = "larger"\nversion = "0.1.0"\n',
    "src/lib.rs": `pub fn larger(a: i32, b: i32) -> i32 {
    if a < b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different() {
        assert_eq!(larger(2, 7), 7);
    }

    #[test]
    fn equal() {
        assert_eq!(larger(3, 3), 3);
    }
}
`,
    ...files,
  });
}

const plugin = (name: string, version: string) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

export function javaProject(files: Files = {}) {
  const base = {
    ".gitignore": "target\n",
    // Runs this short never win back the time that the optimising compiler takes.
    ".mvn/jvm.config": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n",
    "pom.xml": `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>larger</artifactId><version>1</version>
  <properties><maven.compiler.release>11</maven.compiler.release><argLine>-XX:TieredStopAtLevel=1</argLine></properties>
  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version><scope>test</scope>
    </dependency>
  </dependencies>
  <build><plugins>
    ${plugin("resources", "3.3.1")}
    ${plugin("compiler", "3.13.0")}
    ${plugin("surefire", "3.2.5")}
  </plugins></build>
</project>
`,
    "src/main/java/example/Larger.java": `package example;

public class Larger {
    public static int larger(int a, int b) {
        return a < b ? a : b;
    }
}
`,
    "src/test/java/example/LargerTest.java": `package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class LargerTest {
    @Test
    void different() {
        assertEquals(7, Larger.larger(2, 7));
    }

    @Test
    void equal() {
        assertEquals(3, Larger.larger(3, 3));
    }
}
`,
  };
  // The last thing that Maven fetches for this project.
  const launcher =
    ".m2/repository/org/junit/platform/junit-platform-launcher/1.10.2/junit-platform-launcher-1.10.2.jar";
  if (!existsSync(join(homedir(), launcher))) warmOnce("mvn --batch-mode --quiet test -Dtest=LargerTest#equal", base);
  return buggy("src/main/java/example/Larger.java", "mvn --batch-mode --offline test", { ...base, ...files });
}

const warmed = new Set<string>();

/** Runs outside the sandbox, which can neither download nor keep what it builds. */
function warmOnce(line: string, files: Files) {
  if (warmed.has(line)) return;
  const { status, stdout, stderr } = spawnSync(line, { shell: true, cwd: plainFolder(files), encoding: "utf8" });
  if (status !== 0) throw new Error(`\`${line}\` could not fill the caches:\n${stdout}${stderr}`);
  warmed.add(line);
}

export function rubyProject(files: Files = {}) {
  return buggy("lib/larger.rb", "rspec", {
    "lib/larger.rb": "def larger(a, b)\n  a < b ? a : b\nend\n",
    "spec/larger_spec.rb": `require "larger"

RSpec.describe "larger" do
  it("takes the larger") { expect(larger(2, 7)).to eq 7 }
  it("takes either of two equals") { expect(larger(3, 3)).to eq 3 }
end
`,
    ...files,
  });
}
