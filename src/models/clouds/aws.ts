import { z } from "zod";
import { SetupError } from "../../core/errors.ts";
import { parseJson } from "../../core/json.ts";
import { type GivenAccount, type ModelAccount, variableIn } from "../account.ts";
import { checkedName } from "../address.ts";
import { type CloudCli, findCli } from "./cli.ts";
import { Login } from "./login.ts";

const NEEDS = "the action bedrock:InvokeModelWithResponseStream on this model";

const exported = z.object({
  AccessKeyId: z.string(),
  SecretAccessKey: z.string(),
  SessionToken: z.string().nullish(),
  Expiration: z.string().nullish(),
});

export async function awsAccount({ env, baseUrl, key }: GivenAccount): Promise<ModelAccount> {
  // The machine's own role is used only where the user has said so, with this variable.
  const cli = findCli("aws", { ...env, AWS_EC2_METADATA_DISABLED: env.AWS_EC2_METADATA_DISABLED || "true" });
  const login = key ? undefined : (keyLogin(env) ?? cliLogin(cli));
  const region = await regionOf(env, cli);
  return { baseUrl: baseUrl ?? `https://bedrock-runtime.${region}.amazonaws.com`, key, login, region };
}

async function regionOf(env: NodeJS.ProcessEnv, cli: CloudCli | null): Promise<string> {
  const named = variableIn(env, "AWS_REGION", "AWS_DEFAULT_REGION");
  if (named) return checkedName(named);
  const value = await cli?.(["configure", "get", "region"], "").catch(() => null);
  if (value) return checkedName({ variable: "The region of the AWS profile", value });
  throw new SetupError("Bedrock needs a region.", "Set AWS_REGION, as in us-east-1.");
}

function keyLogin(env: NodeJS.ProcessEnv): Login | null {
  const [keyId, secret, sessionToken] = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"].map(
    (name) => variableIn(env, name)?.value,
  );
  if (!keyId && !secret) return null;
  if (!keyId || !secret)
    throw new SetupError("Only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set.", "Set both, or neither.");
  const nextStep = `Check that the key is current, has its AWS_SESSION_TOKEN if it is temporary, and is allowed ${NEEDS}.`;
  return new Login("the key in AWS_ACCESS_KEY_ID", nextStep, async () => ({ keyId, secret, sessionToken }));
}

/** The AWS CLI knows profiles, single sign-on, roles and web identities. */
function cliLogin(cli: CloudCli | null): Login {
  if (!cli) {
    throw new SetupError(
      "There are no credentials for Bedrock.",
      "Set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. For a profile or a role, install version 2 of the AWS CLI.",
    );
  }
  const signIn =
    "Run `aws sso login` or `aws configure` (version 2), or set AWS_PROFILE. For an EC2 instance's role, set AWS_EC2_METADATA_DISABLED=false.";
  return new Login("the AWS CLI's credentials", `Check that its profile is allowed ${NEEDS}.`, async (signal) => {
    const printed = await cli(["configure", "export-credentials", "--format", "process"], signIn, signal);
    const { data } = exported.safeParse(parseJson(printed));
    if (!data) throw new SetupError("The AWS CLI printed no credentials.", signIn);
    const { AccessKeyId: keyId, SecretAccessKey: secret, SessionToken, Expiration } = data;
    return { keyId, secret, sessionToken: SessionToken || undefined, expiresAt: Date.parse(Expiration ?? "") };
  });
}
