/** What may stand before a tool call that a model writes out: darn's own tag, Qwen's, a code fence, or the marks of Mistral and Llama. */
export const CALL_OPENING =
  /<tool_call>|<function=[\w-]{1,64}>|```(?:json|tool_call)?\n|\[TOOL_CALLS\]|<\|python_tag\|>|^(?=[{[])/gm;
