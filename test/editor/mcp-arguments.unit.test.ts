import { DEFAULT_REQUEST_TIMEOUT_MSEC } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { expect, test } from "vitest";
import { FIX_INPUT, LOCATE_INPUT, VERIFY_INPUT } from "../../src/editor/mcp/schemas.ts";

test.each(Object.entries({ fix: FIX_INPUT, verify: VERIFY_INPUT, locate: LOCATE_INPUT }))(
  "%s answers before the official client gives up",
  (_, input) => {
    for (const given of [{}, { wait: null }]) {
      expect(input.parse(given).wait * 1000).toBeLessThan(DEFAULT_REQUEST_TIMEOUT_MSEC);
    }
  },
);

test("a number or a flag may come in quotes", () => {
  expect(FIX_INPUT.parse({ wait: "0", apply: "false", id: "12345678" })).toMatchObject({
    wait: 0,
    apply: false,
    id: "12345678",
  });
});
