import { countOf } from "../../core/text.ts";
import type { Reply, ToolSpec } from "../../models/model.ts";
import { costOfPrompt } from "../../models/price.ts";
import { Circles } from "./circles.ts";
import { answerReply } from "./dispatch.ts";
import { tokensIn } from "./history.ts";
import { openingMessage } from "./prompts/opening.ts";
import { NUDGES, systemPrompt } from "./prompts/system.ts";
import type { Session } from "./session.ts";
import { specOf, TOOLS } from "./tools/index.ts";
import type { Ending } from "./tools/tool.ts";

/** Token counts are estimates, so the conversation restarts somewhat before the window is full. */
const FULL = 0.9;
/** What is left of the window, at most, after a provider has called a request too long. */
const SHRINK = 0.7;
const MAX_BARREN_REPLIES = 3;

/** What every request of a session starts with. It never changes, so that the provider can cache it. */
type Prefix = { system: string; tools: ToolSpec[] };

/** Ask, run the calls, append, repeat. Every step is stored, so this also takes up an interrupted session. */
export async function converse(session: Session): Promise<Ending> {
  const { history, role } = session;
  const tools = TOOLS.filter((tool) => tool.isOffered?.(session) ?? true);
  const prefix = { system: systemPrompt(session), tools: tools.map(specOf) };
  const circles = new Circles(session);
  session.window = await role.model.inputWindow();

  let ending = await answerReply(session, { tools, circles, isResumed: true });
  if (!ending && session.pendingAnswer) await session.record({ type: "resume", text: session.pendingAnswer });

  for (let barrenReplies = 0; !ending; ) {
    const stop = history.ending ?? limitReached(session) ?? (await makeRoom(session, prefix));
    if (stop) return stop;

    const reply = await ask(session, prefix);
    if (typeof reply === "string") return { by: "limit", reason: reply };
    barrenReplies = reply.kind === "answer" || reply.kind === "too-long" ? 0 : barrenReplies + 1;
    if (reply.kind === "answer") ending = await answerReply(session, { tools, circles, isResumed: false });
    else await recover(session, prefix, reply, barrenReplies);
  }
  return ending;
}

/** Readies the next request after a reply that held nothing to act on. */
async function recover(
  session: Session,
  prefix: Prefix,
  reply: Exclude<Reply, { kind: "answer" }>,
  inARow: number,
): Promise<void> {
  if (reply.kind === "too-long") {
    session.windowCeiling = Math.min(
      reply.window ?? session.window,
      SHRINK * session.history.tokensWith(tokensIn(prefix)),
    );
    return;
  }
  const fault = reply.kind === "refused" ? "refused" : reply.cause;
  if (inARow < MAX_BARREN_REPLIES) await session.record({ type: "user", text: NUDGES[fault] });
  else await session.record({ type: "end", ending: { by: "limit", reason: BARREN[fault] } });
}

const BARREN = {
  refused: "The model refused to work on this.",
  empty: "The model kept sending empty replies.",
  "output-limit": "The model's replies kept running into its output limit.",
};

function limitReached({ history, role, assignment }: Session): Ending | null {
  const { maxAttempts } = assignment.budget.limits;
  if (history.rejections >= maxAttempts) {
    return { by: "limit", reason: `The verifier rejected ${countOf(maxAttempts, "submission")} (--max-attempts).` };
  }
  if (role.maxSteps !== undefined && history.steps >= role.maxSteps) {
    return { by: "limit", reason: `${role.model.id} used its share of ${countOf(role.maxSteps, "step")}.` };
  }
  return null;
}

/** Begins the conversation, and begins it again from a brief when the window is nearly full. */
async function makeRoom(session: Session, prefix: Prefix): Promise<Ending | null> {
  const { history, role } = session;
  session.window = Math.min(session.windowCeiling, await role.model.inputWindow());
  const room = FULL * session.window - tokensIn(prefix);
  if (history.hasBegun && history.tokensWith(tokensIn(prefix)) <= FULL * session.window) return null;

  const text = await openingMessage(session, room);
  if (tokensIn(text) > room) {
    return { by: "limit", reason: "Even a brief of this bug does not fit in the model's context window." };
  }
  if (history.hasBegun) session.emit({ type: "note", text: "The context is full; going on from a brief." });
  await session.record({ type: "begin", text });
  return null;
}

/** One request, if the budget allows it. Otherwise the reason why it does not. */
async function ask(session: Session, prefix: Prefix): Promise<Reply | string> {
  const { assignment, role, history, workspace } = session;
  const { messages } = history;
  const request = (): Promise<Reply> =>
    role.model.ask(
      { ...prefix, messages },
      {
        signal: workspace.signal,
        onStart: () => session.prepareCopy(),
        onText: (text) => session.emit({ type: "activity", text }),
        onRetry: (text) => session.emit({ type: "warning", text }),
      },
    );
  const lastReply = messages.findLastIndex((message) => message.role === "assistant");
  const addedTokens = tokensIn(messages.slice(Math.max(0, lastReply)));
  // Nothing that came before tells what this model costs, and its cache is cold.
  const least = session.hasAsked ? undefined : await costOfPrompt(role.model, history.tokensWith(tokensIn(prefix)));
  session.hasAsked = true;
  const reply = await assignment.budget.spendOn(request, addedTokens, least);
  if (typeof reply === "string") return reply;
  const message = reply.kind === "answer" ? reply.message : null;
  await session.record({ type: "reply", message, usage: reply.usage });
  session.emit({ type: "reply", text: message?.text ?? "", total: assignment.budget.usage });
  return reply;
}
