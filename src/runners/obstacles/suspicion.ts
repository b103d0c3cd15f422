import type { Copy } from "../../workspace/copy.ts";
import type { RunVariation } from "./experiment.ts";
import type { Obstacle } from "./obstacle.ts";

/** One kind of thing that the user has and commands lack, such as paths or variables. */
export type Suspicion = {
  /** The things of this kind that a failure's text speaks of. */
  namedIn(text: string): string[];
  /** Those that a failure may depend on without naming them. */
  unnamed: readonly string[];
  /** Puts harmless placeholders where they are missing. Null where the sandbox cannot, so that being named must do. */
  placeholdersFor(things: readonly string[]): ((copy: Copy) => RunVariation) | null;
  obstacle(things: readonly string[]): Obstacle;
};
