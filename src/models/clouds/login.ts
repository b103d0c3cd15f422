import { oneAtATime } from "../../core/async.ts";
import { SetupError } from "../../core/errors.ts";

/** A bearer token, or with `keyId` a key that signs. `expiresAt` is in milliseconds. */
export type CloudCredential = { secret: string; keyId?: string; sessionToken?: string; expiresAt?: number };

const RENEW_EARLY_MS = 300_000;

/** One way of signing in to a cloud. What it obtains stays in this process's memory. */
export class Login {
  /** Set by `ensure`. */
  current: CloudCredential = { secret: "" };
  /** All that it has ever held, for masking. */
  readonly secrets = new Set<string>();
  private readonly inTurn = oneAtATime();

  constructor(
    /** Follows "refused", as in "refused the token in NAME". */
    readonly source: string,
    readonly nextStep: string,
    private readonly obtain: (signal: AbortSignal) => Promise<CloudCredential>,
  ) {}

  /** Signs in, unless the credential will last for another request. */
  ensure(signal: AbortSignal): Promise<void> {
    return this.inTurn(async () => {
      const { secret, expiresAt = Number.POSITIVE_INFINITY } = this.current;
      if (!secret || expiresAt - Date.now() < RENEW_EARLY_MS) await this.replace(signal);
    });
  }

  /** After a refusal, has the next request sign in anew. */
  expire(): void {
    this.current = { ...this.current, expiresAt: 0 };
  }

  private async replace(signal: AbortSignal): Promise<void> {
    const credential = await this.obtain(signal);
    const values = [credential.secret, credential.keyId, credential.sessionToken].filter((it) => it !== undefined);
    if (values.some((value) => !/^[!-~]+$/.test(value)))
      throw new SetupError(`Something that no credential has is in ${this.source}.`, this.nextStep);
    for (const value of values) this.secrets.add(value);
    this.current = credential;
  }
}

export function tokenLogin(variable: string, value: string): Login {
  const nextStep = "Set a fresh token, of an account that may use this model.";
  return new Login(`the token in ${variable}`, nextStep, async () => ({ secret: value }));
}
