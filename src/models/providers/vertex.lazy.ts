// The other entry points bring Google's own sign-in, which asks the metadata address unbidden and ignores darn's proxy rules.
export { createVertexAnthropic } from "@ai-sdk/google-vertex/anthropic/edge";
export { createVertex } from "@ai-sdk/google-vertex/edge";
