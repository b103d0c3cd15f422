import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import type { RunEvent } from "../../../src/core/events.ts";
import { fix } from "../../../src/run/fix.ts";
import type { Settings } from "../../../src/run/settings/schema.ts";
import { darnIn } from "../../support/darn.ts";
import { cleanEnvironment } from "../../support/environment.ts";
import { modelServer } from "../../support/model-server.ts";
import { plainFolder, tempFolder } from "../../support/project.ts";
import { call, giveUp, SWITCH, shell } from "../../support/scripts.ts";
import { needs } from "../../support/tools.ts";

needs("bwrap");

/** A run whose model makes `calls`, and whose person gives `answer` to every question. */
async function attended(
  calls: ReturnType<typeof call>[],
  answer: Promise<boolean>,
  settings: Settings = {},
  issue?: string,
) {
  const server = await modelServer([calls, giveUp()]);
  const [events, questions] = [[] as RunEvent[], [] as string[]];
  const result = await fix(
    {
      folder: plainFolder(SWITCH.files),
      ...(issue ? { issue } : { command: SWITCH.args.slice(1) }),
      settings: { model: "compatible/scripted", baseUrl: server.baseUrl, ...settings },
    },
    {
      env: { ...cleanEnvironment(), DARN_HOME: tempFolder() },
      signal: new AbortController().signal,
      emit: (event) => void events.push(event),
      confirm: (question) => {
        questions.push(question);
        return answer;
      },
    },
  );
  const approvals = events.filter(({ type }) => type.startsWith("approval"));
  return { result, questions, approvals, told: server.requests[1]?.results ?? [] };
}

/** A command that reaches a server of this test, which is outside the sandbox. */
async function reachOut() {
  const server = createServer((_, response) => response.end("hello from outside"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return `node -e 'http.get("${url}", (reply) => reply.pipe(process.stdout))'`;
}

/** The scan sees these, and the shell never gets to them. */
const unreached = (command: string) => `true || ${command}`;

it("tells an unattended model of the refusal, runs no part of the command, and names the flag", async () => {
  const calls = [
    shell(`touch ran; ${unreached("pip install left-pad")}`),
    call("git_operation", { args: ["push"] }),
    call("run_code", { language: "python", code: "if False: shutil.rmtree('.')" }),
    shell("mkdir build && rm -rf ./build/ && grep -c 'rm -rf /' check.sh; ls"),
  ];
  const { server, stderr } = await darnIn(plainFolder(SWITCH.files)).fixWith([calls, giveUp()], SWITCH.args);

  expect(server.requests[1]?.results).toEqual([
    expect.stringMatching(/^Refused.*install packages with pip.*give_up/),
    expect.stringMatching(/^Refused.*push commits/),
    expect.stringMatching(/^Refused.*remove the whole project/),
    "The command exited with status 0.\n0\ncheck.sh\nstate.txt",
  ]);
  expect(stderr).toContain("--approve install");
});

it("gives the network to the approved command and to no other", async () => {
  const probe = await reachOut();
  const calls = [shell(`${unreached("curl https://example.invalid")}; ${probe}`), shell(probe)];
  const { told, questions, approvals } = await attended(calls, Promise.resolve(true));

  expect(told).toEqual([expect.stringContaining("hello from outside"), expect.stringContaining("ECONNREFUSED")]);
  expect(questions).toEqual([expect.stringMatching(/reach example\.invalid.*Only this command gets the network/)]);
  expect(approvals).toMatchObject([
    { type: "approval-asked", kinds: ["network"], question: questions[0], thread: "main" },
    { type: "approval", isAllowed: true, by: "host" },
  ]);
});

it("lets settings approve one kind, says what an install cannot do, and still asks about the others", async () => {
  const calls = [shell(unreached("npm install x")), shell(unreached("npm install x && git push"))];
  const { told, questions, approvals } = await attended(calls, Promise.resolve(false), { approve: ["install"] });

  expect(told).toEqual([expect.stringMatching(/status 0.*neither the verifier's/s), expect.stringMatching(/^Refused/)]);
  expect(questions).toEqual([expect.stringContaining("no remote and no token")]);
  expect(approvals[0]).toMatchObject({ isAllowed: true, by: "settings" });
});

it("refuses a check that needs the network without asking, since no approval could last", async () => {
  const calls = [call("reproduce", { command: unreached("curl https://example.invalid") })];
  const { told, questions } = await attended(calls, Promise.resolve(true), {}, "The switch is off.");

  expect(told).toEqual([expect.stringContaining("--allow-network")]);
  expect(questions).toEqual([]);
});

it("ends at the time limit while nobody answers", { tags: "slow" }, async () => {
  const { result } = await attended([shell(unreached("git push"))], new Promise(() => {}), { timeout: 5 });

  expect(result).toMatchObject({ verdict: "not-fixed", reason: expect.stringContaining("--timeout") });
});
