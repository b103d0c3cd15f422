import { type ApprovalRule, hasFlag, operandsOf } from "../concern.ts";
import { gitCall, isLocalRemote } from "./git.ts";

const PUBLISHES =
  /^(npm|pnpm|yarn|cargo|poetry|uv) publish\b|^twine upload\b|^(docker|podman|gem) push\b|^mvn (\S+ )?deploy\b|^(gh|glab) (pr|mr|issue|release|repo) (create|merge|close|comment|delete|edit)\b/;

export const push: ApprovalRule = (call, _, all) => {
  const { program, args } = call;
  const git = gitCall(call);
  if (git?.verb === "push" && !isLocalRemote(git.operands[0], all)) return { kind: "push", what: "push commits" };
  const isPublishing = PUBLISHES.test([program, ...operandsOf(args)].join(" ")) && !hasFlag(args, /^--dry-run$/);
  return isPublishing ? { kind: "push", what: `publish with ${program}` } : null;
};
