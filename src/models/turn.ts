import type {
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  LanguageModelV3Usage,
  SharedV3ProviderMetadata,
} from "@ai-sdk/provider";

/** `metadata` holds what the provider wants back with the part: a signature, an item's id, encrypted reasoning. */
export type Prose = { type: "text" | "reasoning"; text: string; metadata?: SharedV3ProviderMetadata };
export type RawCall = { type: "call"; id: string; name: string; json: string; metadata?: SharedV3ProviderMetadata };

/** One whole reply, as the model gave it. */
export type Turn = {
  parts: (Prose | RawCall)[];
  finish: LanguageModelV3FinishReason;
  usage: LanguageModelV3Usage;
  metadata: SharedV3ProviderMetadata | undefined;
};

/** Stop reasons with which a provider says that its own reply is unusable. */
const FAILED_STOP = /^(schema_enforcement_failed|error|insufficient_system_resource|UNEXPECTED_TOOL_CALL)$/;

/** Reads a stream to its end. Throws unless the provider said that the reply is whole. */
export async function readTurn(
  stream: ReadableStream<LanguageModelV3StreamPart>,
  onText?: (textSoFar: string) => void,
): Promise<Turn> {
  const parts = new TurnParts();
  let end: Omit<Turn, "parts"> | null = null;
  let text = "";
  for await (const event of stream) {
    if (event.type === "error") throw event.error;
    if (event.type === "finish") {
      end = { finish: event.finishReason, usage: event.usage, metadata: event.providerMetadata };
    }
    parts.add(event);
    if (event.type === "text-delta" && event.delta) {
      text += event.delta;
      onText?.(text);
    }
  }
  if (!end || (end.finish.unified === "other" && end.finish.raw === undefined)) {
    throw new Error("the reply broke off before its end");
  }
  const { unified, raw = "error" } = end.finish;
  if (unified === "error" || FAILED_STOP.test(end.finish.raw ?? "")) throw new Error(`the reply ended with ${raw}`);
  return { ...end, parts: parts.all };
}

class TurnParts {
  readonly all: Turn["parts"] = [];
  private readonly openProse = new Map<string, Prose>();
  private readonly openCalls: RawCall[] = [];

  add(event: LanguageModelV3StreamPart): void {
    switch (event.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = event.type.startsWith("text") ? "text" : "reasoning";
        const prose = this.prose(type, event.id, event.type.endsWith("start"));
        if ("delta" in event) prose.text += event.delta;
        prose.metadata = event.providerMetadata ?? prose.metadata;
        break;
      }
      // A call that is cut off may get no further than this.
      case "tool-input-start":
        this.openCalls.push(this.begin({ type: "call", id: event.id, name: event.toolName, json: "" }));
        break;
      case "tool-call": {
        const { toolCallId: id, toolName: name, input: json, providerMetadata: metadata } = event;
        const whole: RawCall = { type: "call", id, name, json, metadata };
        const at = this.openCalls.findIndex((call) => call.id === id);
        if (at === -1) this.begin(whole);
        else Object.assign(this.openCalls.splice(at, 1)[0] as RawCall, whole);
        break;
      }
    }
  }

  private prose(type: Prose["type"], id: string, isNew: boolean): Prose {
    const key = `${type} ${id}`;
    const prose = (!isNew && this.openProse.get(key)) || this.begin<Prose>({ type, text: "" });
    this.openProse.set(key, prose);
    return prose;
  }

  private begin<Part extends Prose | RawCall>(part: Part): Part {
    this.all.push(part);
    return part;
  }
}
