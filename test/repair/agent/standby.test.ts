import { expect, it } from "vitest";
import { darnIn } from "../../support/darn.ts";
import { plainFolder } from "../../support/project.ts";
import { type call, giveUp, SWITCH, shell, write } from "../../support/scripts.ts";
import { needs } from "../../support/tools.ts";

needs("bwrap");

/** The first command gets a new sandbox, and each later one a sandbox that was waiting for it. */
async function resultsOf(calls: ReturnType<typeof call>[], flags: string[] = []) {
  const { server } = await darnIn(plainFolder(SWITCH.files)).fixWith([calls, giveUp()], [...flags, ...SWITCH.args]);
  return server.requests[1]?.results ?? [];
}

it("gives a waiting sandbox's command the same words, variables, limits and streams as a new one", async () => {
  const probe = shell(
    `echo "it's" '$HOME' 中文 \\\\\necho second >/dev/stderr; env | sort; ulimit -d -f -c; cat; ls /proc/self/fd /proc/sys/net/ipv4/conf; exit 3`,
  );
  const [fresh, waiting] = await resultsOf([probe, probe]);
  expect(fresh).toMatch(/status 3\.\nit's \$HOME 中文 \\\nsecond\n/);
  expect(waiting).toBe(fresh);
});

it("shows it the edits made meanwhile and the same /tmp, but nothing else of the command before", async () => {
  const results = await resultsOf([
    shell("echo kept >/tmp/note; touch ~/lost; sleep 600 &"),
    write("later.txt", "written meanwhile\n"),
    shell("cat /tmp/note later.txt; ls ~/lost; cat /proc/[0-9]*/comm | grep -c sleep"),
  ]);
  expect(results[2]).toMatch(/kept\nwritten meanwhile\n.*No such file.*\n0$/);
});

it("holds it to its time limit, runs no command that holds a NUL, and goes on", { tags: "slow" }, async () => {
  const calls = [shell("true"), shell("sleep 600"), shell("ec\0ho ran"), shell("echo alive")];
  const [, endless, garbled, last] = await resultsOf(calls, ["--command-timeout", "10"]);
  expect([endless, garbled, last]).toEqual([
    expect.stringContaining("10 s"),
    expect.stringMatching(/^Error/),
    expect.stringContaining("alive"),
  ]);
});
