export { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
export { createBedrockAnthropic } from "@ai-sdk/amazon-bedrock/anthropic";
