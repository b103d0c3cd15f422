import { createHash, createHmac } from "node:crypto";
import { crc32 } from "node:zlib";
import { demand, type Script } from "../model-server/script.ts";
import { asConverseEvents, asMessagesBody } from "./converse.ts";
import { cloudFront, type Incoming, json } from "./front.ts";

export const AWS = {
  region: "eu-west-1",
  keyId: "MADEUPKEYID1",
  secret: "made/up+secret0a1b2c3d4e5f",
  sessionToken: "madeUpSession0a1b2c3d/+==",
  apiKey: "made-up-bedrock-key-42",
};

/** Bedrock's runtime, for temporary credentials and an API key. Claude is served only through an inference profile. */
export function fakeBedrock(script: Script) {
  return cloudFront(script, async (incoming, forward) => {
    const [, id, action] =
      /^\/model\/([^/:]+)\/(invoke-with-response-stream|converse-stream)$/.exec(incoming.url) ?? [];
    demand(id, `no route ${incoming.url}`);
    if (incoming.headers.authorization !== `Bearer ${AWS.apiKey}` && !isSigned(incoming))
      return json(403, {
        message: `The signature does not match. It should have covered ${incoming.headers["x-amz-security-token"]}`,
      });
    const [model, body, isConverse] = [decodeURIComponent(id), JSON.parse(incoming.raw), action === "converse-stream"];
    if (model.startsWith("anthropic."))
      return json(400, { message: `Invocation of model ID ${model} with on-demand throughput isn’t supported.` });
    demand(!("model" in body || "stream" in body), "extraneous key");
    demand(isConverse || body.anthropic_version === "bedrock-2023-05-31", "wrong anthropic_version");

    const reply = await forward("/messages", { ...(isConverse ? asMessagesBody(body) : body), model });
    if (reply.status !== 200) return json(reply.status, { message: JSON.parse(`${reply.body}`).error.message });
    const events = [...`${reply.body}`.matchAll(/^data: (.*)/gm)].map(([, data = ""]) => JSON.parse(data));
    const frames = events.flatMap((event) => {
      if (event.type === "error") return frame("exception", "throttlingException", { message: event.error.message });
      if (isConverse) return asConverseEvents(event).map(([type, payload]) => frame("event", type, payload));
      return frame("event", "chunk", { bytes: Buffer.from(JSON.stringify(event)).toString("base64") });
    });
    return { status: 200, type: "application/vnd.amazon.eventstream", body: Buffer.concat(frames) };
  });
}

/** Signature Version 4, worked out without the library that signs. */
function isSigned({ url, headers, raw }: Incoming): boolean {
  const [, names = "", signature] = /SignedHeaders=(\S+), Signature=(\w+)$/.exec(headers.authorization ?? "") ?? [];
  const time = `${headers["x-amz-date"]}`;
  const scope = [time.slice(0, 8), AWS.region, "bedrock", "aws4_request"];
  const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
  const lines = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  // Outside S3, a path that is encoded already is encoded again.
  const canonical = ["POST", url.replaceAll("%", "%25"), "", lines.join(""), names, sha256(raw)].join("\n");
  const signed = ["AWS4-HMAC-SHA256", time, scope.join("/"), sha256(canonical)].join("\n");
  const hmac = (key: Buffer, text: string) => createHmac("sha256", key).update(text).digest();
  return (
    `${headers.authorization}`.startsWith(`AWS4-HMAC-SHA256 Credential=${AWS.keyId}/${scope.join("/")},`) &&
    names.includes("host") &&
    headers["x-amz-security-token"] === AWS.sessionToken &&
    signature === [...scope, signed].reduce(hmac, Buffer.from(`AWS4${AWS.secret}`)).toString("hex")
  );
}

/** One message of AWS's binary event stream: two lengths, a checksum, headers, a payload and another checksum. */
function frame(kind: "event" | "exception", type: string, payload: object): Buffer {
  const STRING = 7;
  const fields = { ":message-type": kind, [`:${kind}-type`]: type, ":content-type": "application/json" };
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([name, value]) =>
      [[name.length], name, [STRING, 0, value.length], value].map((it) => Buffer.from(it)),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const uint32 = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const withChecksum = (...parts: Buffer[]) => Buffer.concat([...parts, uint32(crc32(Buffer.concat(parts)))]);
  return withChecksum(withChecksum(uint32(16 + headers.length + body.length), uint32(headers.length)), headers, body);
}
