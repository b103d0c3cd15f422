import { type SecretStorage, window } from "vscode";
import type { ProviderName } from "../../src/models/providers/index.ts";

const VARIABLES: Record<ProviderName, string> = {
  anthropic: "ANTHROPIC_API_KEY",
  openai: "OPENAI_API_KEY",
  google: "GEMINI_API_KEY",
  azure: "AZURE_OPENAI_API_KEY",
  bedrock: "AWS_BEARER_TOKEN_BEDROCK",
  vertex: "GOOGLE_VERTEX_API_KEY",
  ollama: "OLLAMA_API_KEY",
  compatible: "DARN_API_KEY",
};

/** The stored keys, as the variables in which darn looks for them. */
export async function storedKeys(secrets: SecretStorage): Promise<Record<string, string>> {
  const entries = await Promise.all(Object.values(VARIABLES).map(async (name) => [name, await secrets.get(name)]));
  return Object.fromEntries(entries.filter(([, key]) => key));
}

export async function askForKey(secrets: SecretStorage): Promise<void> {
  const stored = await storedKeys(secrets);
  const choices = Object.entries(VARIABLES).map(([label, variable]) => ({
    label,
    variable,
    description: stored[variable] ? "stored" : "",
  }));
  const provider = await window.showQuickPick(choices, { title: "darn: Set API Key", placeHolder: "Whose key is it?" });
  if (!provider) return;
  const typed = await window.showInputBox({
    title: `darn: the key for ${provider.label}`,
    prompt: "It is kept in the editor's secret storage. Leave it empty to remove a stored key.",
    password: true,
    ignoreFocusOut: true,
  });
  if (typed === undefined) return;
  const key = typed.trim();
  await (key ? secrets.store(provider.variable, key) : secrets.delete(provider.variable));
  void window.showInformationMessage(`The key for ${provider.label} is ${key ? "stored" : "removed"}.`);
}
