import { SetupError } from "../core/errors.ts";
import type { Fault } from "./faults.ts";
import type { Provider } from "./providers/index.ts";
import type { Endpoint } from "./providers/wire.ts";

/** Words, for the user, a fault that no further try can mend. */
export function setupErrorFor({ kind, detail }: Fault, endpoint: Endpoint, { keyVariables }: Provider): SetupError {
  const { provider, name, baseUrl, key, login } = endpoint;
  const error = (cause: string, nextStep: string): SetupError => new SetupError(`${cause} (${detail}).`, nextStep);
  switch (kind) {
    case "key":
      if (login) return error(`${baseUrl} refused ${login.source}`, login.nextStep);
      return key
        ? error(`${baseUrl} refused the API key in ${key.variable}`, "Check the key, and that it may use this model.")
        : error(`${baseUrl} wants an API key`, `Set ${keyVariables[0]}.`);
    case "quota":
      return error(`The quota or credit at ${baseUrl} is spent`, "Add credit, or choose another --model.");
    case "not-found":
      return error(`${baseUrl} does not serve the model ${name}`, howToName(provider, name));
    case "redirect":
      return error(
        `${baseUrl} redirects, and darn does not follow`,
        "If you trust that address, use it as --base-url.",
      );
    case "certificate":
      return error(
        `No secure connection to ${baseUrl} could be made`,
        "Check the address. For a private certificate authority, set NODE_EXTRA_CA_CERTS.",
      );
    case "tools-refused":
      return error(`${baseUrl} has no native tool calling for ${name}`, "Use the text tool format.");
    case "not-streamed":
      return new SetupError(
        `${baseUrl} sent its reply whole, and darn needs a stream.`,
        "Turn on streaming in the server or gateway.",
      );
    default:
      return error(`${baseUrl} rejected the request`, "Check that --model and --base-url belong together.");
  }
}

function howToName(provider: string, name: string): string {
  switch (provider) {
    case "ollama":
      return `Get it with \`ollama pull ${name}\`, and check that --base-url ends in /v1.`;
    case "azure":
      return "Write azure/DEPLOYMENT with the name of a deployment in this resource, which may differ from its model's.";
    case "bedrock":
      return "Check the region, and name an inference profile, as in bedrock/us.anthropic.claude-sonnet-5-6.";
    case "vertex":
      return "Check the name, that Model Garden has it enabled for this project, and that GOOGLE_CLOUD_LOCATION offers it.";
    default:
      return `Check the name in --model, and that --base-url ends in ${provider === "google" ? "/v1beta" : "/v1"}.`;
  }
}
