import { type Effort, NEXT_EFFORT } from "./effort.ts";
import type { Fault } from "./faults.ts";

/** How requests are put to one server. It starts from what is best, and gives up what the server refuses. */
export type RequestForm = {
  usesTextTools: boolean;
  limitsOutput: boolean;
  alternates: boolean;
  asksForCache: boolean;
  effort: Effort | null;
  /** Of OpenAI's two formats, Responses is `wanted`, or not needed so far, or `missing` at this address. */
  responses: "wanted" | "unneeded" | "missing";
  /** What becomes of earlier thinking whose conversation has changed, as after an upgrade of darn. */
  staleThinking: "sent" | "dropped-by-server" | "left-out";
};

type ServerState = { mayUseTextTools: boolean; hasAnswered: boolean };

export function firstForm(usesTextTools: boolean, effort: Effort, prefersResponses: boolean): RequestForm {
  const responses = prefersResponses ? "wanted" : "unneeded";
  return {
    usesTextTools,
    limitsOutput: true,
    alternates: false,
    asksForCache: true,
    effort,
    responses,
    staleThinking: "sent",
  };
}

/** The form to try after a fault. It is an equal one once nothing is left to give up. */
export function formAfter(form: RequestForm, { kind }: Fault, server: ServerState): RequestForm {
  switch (kind) {
    case "tools-refused":
      return { ...form, usesTextTools: form.usesTextTools || server.mayUseTextTools };
    case "output-limit-refused":
      return { ...form, limitsOutput: false };
    case "order-refused":
      return { ...form, alternates: true };
    case "cache-refused":
      return { ...form, asksForCache: false };
    case "effort-refused":
      return { ...form, effort: form.effort && NEXT_EFFORT[form.effort] };
    case "stale-thinking":
      return { ...form, staleThinking: form.staleThinking === "sent" ? "dropped-by-server" : "left-out" };
    case "responses-wanted":
      // Chat Completions takes these models' tools only without reasoning.
      return form.responses === "missing" ? { ...form, effort: "none" } : { ...form, responses: "wanted" };
    case "not-found":
    case "bad-request":
      return form.responses === "wanted" && !server.hasAnswered ? { ...form, responses: "missing" } : form;
    default:
      return form;
  }
}
