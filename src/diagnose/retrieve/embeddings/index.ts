import { SetupError } from "../../../core/errors.ts";
import { compatibleEmbedder } from "./compatible.ts";
import type { Embedder, EmbedderSettings } from "./embedder.ts";
import { localEmbedder } from "./local.ts";

/** Null where the user asked for no embeddings. */
export function chooseEmbedder(settings: EmbedderSettings): Embedder | null {
  const { embeddings } = settings;
  if (!embeddings || embeddings === "none") return null;
  const [source = "", ...model] = embeddings.split("/");
  if (source === "local") return localEmbedder(model.join("/"), settings);
  if (source === "compatible") return compatibleEmbedder(model.join("/"), settings);
  throw new SetupError(
    `darn knows no embeddings called "${embeddings}".`,
    "Use `local`, `local/MODEL`, `compatible/MODEL` or `none`.",
  );
}
