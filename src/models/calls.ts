import { messageOf } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import type { Message, ToolCall } from "./model.ts";
import type { RawCall } from "./turn.ts";

const CUT_OFF =
  "This call was cut off by the output limit, so it did not run. Send less at a time, such as several small edits.";

/** What every provider accepts as a call's id, and as a tool's name. */
const VALID = /^[\w-]{1,64}$/;

/** Gives each call arguments that any provider will take back, and an id that the conversation has not used. */
export function checkedCalls(raw: readonly RawCall[], history: readonly Message[], isCutOff: boolean): ToolCall[] {
  const used = new Set(history.flatMap((turn) => (turn.role === "assistant" ? turn.calls.map(({ id }) => id) : [])));
  return raw.map((call, index) => {
    let { id } = call;
    for (let count = used.size + 1; !VALID.test(id) || used.has(id); count++) id = `call_${count}`;
    used.add(id);
    const name = call.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
    // Even JSON that parses may lack arguments that were still to come.
    if (isCutOff && index === raw.length - 1) return { id, name, input: {}, fault: CUT_OFF };
    return { id, name, ...argumentsOf(call.json) };
  });
}

function argumentsOf(json: string): Pick<ToolCall, "input" | "fault"> {
  const refuse = (cause: string): Pick<ToolCall, "input" | "fault"> => ({
    input: {},
    fault: `The arguments ${cause}, so the call did not run. Send it again with one JSON object.`.toWellFormed(),
  });
  try {
    const input: unknown = JSON.parse(json.trim() || "{}", wellFormed);
    return isObject(input) ? { input, fault: null } : refuse("are not an object");
  } catch (error) {
    return refuse(`are not valid JSON (${messageOf(error)})`);
  }
}

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
