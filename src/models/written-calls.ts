import { isObject, parseJson } from "../core/json.ts";
import { CALL_OPENING } from "../languages/other/model-markup.ts";
import type { ToolSpec } from "./model.ts";
import type { RawCall, Turn } from "./turn.ts";

type Written = { call: RawCall[]; end: number };

const CLOSING = /\s{0,20}(<\/tool_call>|```)/y;
const FUNCTION = /\s{0,20}<function=([\w-]{1,64})>/y;
const JSON_START = /\s{0,20}(?:```(?:json)?\s{0,20})?(?=[{[])/y;

/** Turns the calls that a model wrote out as text into calls. A turn with native calls is left as it is. */
export function withWrittenCalls(turn: Turn, tools: readonly ToolSpec[]): Turn {
  if (tools.length === 0 || turn.parts.some(({ type }) => type === "call")) return turn;
  const whole = turn.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  const { text, calls } = splitCalls(whole, tools);
  return calls.length === 0 ? turn : { ...turn, parts: [{ type: "text", text }, ...calls] };
}

export function splitCalls(reply: string, tools: readonly ToolSpec[]): { text: string; calls: RawCall[] } {
  const thoughtsEnd = reply.trimStart().startsWith("<think>") ? reply.indexOf("</think>") : -1;
  const source = thoughtsEnd === -1 ? reply : reply.slice(thoughtsEnd + "</think>".length);
  const calls: RawCall[] = [];
  let text = "";
  let copied = 0;
  let scanned = 0;
  for (const { 0: opening, index } of source.matchAll(CALL_OPENING)) {
    if (index < scanned) continue;
    // A model that goes on to invent its call's result is acting on fiction from there.
    if (calls.length > 0 && source.slice(scanned, index).includes("<tool_result")) break;
    const start = opening.startsWith("<function") ? index : index + opening.length;
    const { call, end } = functionAt(source, start, tools) ?? jsonAt(source, start, opening === "<tool_call>", tools);
    scanned = end;
    if (call.length === 0) continue;
    calls.push(...call);
    text += source.slice(copied, index);
    scanned = copied = skip(CLOSING, source, skip(CLOSING, source, end));
  }
  return { text: (text + source.slice(copied).split("<tool_result", 1)[0]).trim(), calls };
}

/** Inside darn's tag anything counts as a call, so that the model hears what was wrong with it. */
function jsonAt(source: string, at: number, isTagged: boolean, tools: readonly ToolSpec[]): Written {
  const start = skip(JSON_START, source, at);
  const end = endOfJson(source, start);
  const json = source.slice(start, end);
  const name = /"name"\s{0,5}:\s{0,5}"([^"]{1,64})"/.exec(json)?.[1] ?? "";
  const isTool = (called: unknown): boolean => tools.some((tool) => tool.name === called);
  try {
    const written = [JSON.parse(json)].flat().map((item) => item.function ?? item);
    const meant = written.filter((item) => isTagged || isTool(item.name));
    return { call: meant.map((item) => rawCall(`${item.name ?? ""}`, item.arguments ?? item.parameters ?? {})), end };
  } catch {
    return { call: (isTagged && json) || isTool(name) ? [rawCall(name, json)] : [], end };
  }
}

/** Where the brackets that open at `start` close, or where the call's tag does. */
function endOfJson(source: string, start: number): number {
  if (source[start] !== "{" && source[start] !== "[") return start;
  let depth = 0;
  let inString = false;
  for (let at = start; at < source.length; at++) {
    const character = source[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === "\\" ? 1 : 0;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return at + 1;
    else if (source.startsWith("</tool_call>", at)) return at;
  }
  return source.length;
}

/** Qwen's form: `<function=NAME><parameter=KEY>VALUE</parameter></function>`, where only the schema gives types. */
function functionAt(source: string, at: number, tools: readonly ToolSpec[]): Written | null {
  FUNCTION.lastIndex = at;
  const name = FUNCTION.exec(source)?.[1];
  if (!name) return null;
  const close = source.indexOf("</function>", at);
  if (close === -1) return { call: [rawCall(name, source.slice(at))], end: source.length };
  const body = source.slice(FUNCTION.lastIndex, close);
  const properties = tools.find((tool) => tool.name === name)?.inputSchema.properties;
  const entries = body
    .split("<parameter=")
    .slice(1)
    .map((piece) => parameterOf(piece, properties));
  const input = entries.length > 0 ? Object.fromEntries(entries) : body;
  return { call: [rawCall(name, input)], end: close + "</function>".length };
}

function parameterOf(piece: string, properties: unknown): [string, unknown] {
  const key = piece.slice(0, piece.indexOf(">"));
  const [raw = ""] = piece.slice(key.length + 1).split("</parameter>", 1);
  const value = raw.replace(/^\n|\n$/g, "");
  const schema = isObject(properties) ? properties[key] : null;
  const { type } = isObject(schema) ? schema : { type: "string" };
  const parsed = type === "string" ? undefined : parseJson(value);
  return [key, parsed === undefined ? value : parsed];
}

function rawCall(name: string, input: unknown): RawCall {
  return { type: "call", id: "", name, json: typeof input === "string" ? input : JSON.stringify(input) };
}

function skip(pattern: RegExp, source: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(source) ? pattern.lastIndex : at;
}
