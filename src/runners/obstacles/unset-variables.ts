import { type Command, quoteWord, showCommand } from "../../core/command.ts";
import { listOf, unique } from "../../core/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { CI_FILE } from "../services/declared.ts";
import { errorWords } from "./obstacle.ts";
import type { Suspicion } from "./suspicion.ts";

const SAMPLE_FILE = /^\.?env\.(example|sample|template|dist|ci|test(ing)?)$/;
/** `NAME: value`, `NAME=value`, `export NAME=value` and `- NAME=value`. */
const SETTING = /^[ \t]*(?:export |- )?([A-Z][A-Z\d_]{2,})(?:: +|=)(.*)$/gm;
/** For one that is left blank, or that CI takes from its own secrets. */
const ANY_VALUE = "1";

type Setting = { file: string; name: string; value: string };

/** Variables that nobody has set here, and that the project's CI or its sample `.env` sets. */
export function unsetVariables(workspace: Pick<Workspace, "snapshot" | "environment">, check: Command): Suspicion {
  const { snapshot, environment } = workspace;
  const files = [CI_FILE, SAMPLE_FILE].flatMap((pattern) => [...snapshot.files].filter((path) => pattern.test(path)));
  const settings = files
    .flatMap((file) => settingsIn(file, snapshot.text(file) ?? ""))
    .filter(({ name }) => !(name in environment) && !showCommand(check).includes(`${name}=`));
  const settingsOf = (names: readonly string[]): Setting[] =>
    names.flatMap((name) => settings.find((each) => each.name === name) ?? []);
  return {
    namedIn: (text) => errorWords(text).filter((word) => settings.some(({ name }) => name === word)),
    unnamed: [],
    placeholdersFor: (names) => () => ({
      env: Object.fromEntries(settingsOf(names).map(({ name, value }) => [name, value])),
    }),
    obstacle(names) {
      const wanted = settingsOf(names);
      const sources = listOf(unique(wanted.map(({ file }) => file)));
      const words = wanted.map(({ name, value }) => `${name}=${quoteWord(value)}`);
      return {
        cause: `fails without the variable ${listOf(names)}, which ${sources} sets.`,
        nextStep: `Put \`env ${words.join(" ")}\` before the check.`,
      };
    },
  };
}

function settingsIn(file: string, text: string): Setting[] {
  return [...text.matchAll(SETTING)].map(([, name = "", rest = ""]) => {
    const value = /^(["'])(.*?)\1/.exec(rest)?.[2] ?? rest.replace(/(^|\s)#.*/, "").trim();
    return { file, name, value: value && !value.includes("$") ? value : ANY_VALUE };
  });
}
