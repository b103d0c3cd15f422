import { html } from "hono/html";
import type { Suspect } from "../../core/diagnosis.ts";
import { unique } from "../../core/text.ts";
import type { ExcerptLine, SourceExcerpt } from "../../store/documents.ts";
import type { Html, Markup } from "./page.ts";
import { card, folded } from "./parts.ts";

type Ranked = Suspect & { rank: number };

const SHADES = 4;
const FILES_UNFOLDED = 1;
/** Past the first few, the reasons would drown the source. They are still there on hover. */
const RANKS_EXPLAINED = 3;

export function suspectsCard(suspects: readonly Suspect[], excerpts: readonly SourceExcerpt[]): Markup {
  if (suspects.length === 0) return null;
  const ranked = suspects.map((suspect, index) => ({ ...suspect, rank: index + 1 }));
  const files = unique(suspects.map(({ file }) => file)).map((file) =>
    fileView(
      file,
      ranked.filter((suspect) => suspect.file === file),
      excerpts.find((excerpt) => excerpt.file === file)?.lines ?? [],
    ),
  );
  const rest = files.slice(FILES_UNFOLDED);
  const content = [files.slice(0, FILES_UNFOLDED), rest.length > 0 && folded(`Other files (${rest.length})`, rest)];
  return card("Suspects", content, "stronger shading is likelier");
}

function fileView(file: string, suspects: readonly Ranked[], lines: readonly ExcerptLine[]): Html {
  const unplaced = suspects.filter(({ line }) => !lines.some(({ number }) => number === line));
  const rows = lines.map((line, index) => [
    index > 0 &&
      lines[index - 1]?.number !== line.number - 1 &&
      html`<tr class="hunk"><td class="line">⋯</td><td></td><td></td></tr>`,
    lineRows(
      line,
      suspects.find((suspect) => suspect.line === line.number),
    ),
  ]);
  return html`<figure class="source">
    <figcaption><code>${file}</code></figcaption>
    <table>${unplaced.map(unplacedRow)}${rows}</table>
  </figure>`;
}

function lineRows({ number, text, score }: ExcerptLine, suspect: Ranked | undefined): Markup {
  // The top shade is kept for the first suspect, which has more than coverage behind it.
  const shade = suspect?.rank === 1 ? SHADES : Math.max(Math.round((score ?? 0) ** 2 * (SHADES - 1)), suspect ? 1 : 0);
  const title = [score !== null && `score ${score.toFixed(2)}`, ...(suspect?.why ?? [])].filter(Boolean).join("; ");
  return [
    html`<tr class="shade-${shade}" title="${title}"><td class="line">${number}</td><td class="sign">${suspect && rankOf(suspect)}</td><td>${text}</td></tr>`,
    suspect &&
      suspect.rank <= RANKS_EXPLAINED &&
      html`<tr class="why"><td></td><td></td><td>${suspect.why.join("; ")}</td></tr>`,
  ];
}

function unplacedRow(suspect: Ranked): Html {
  return html`<tr class="why"><td class="line">${suspect.line}</td><td class="sign">${rankOf(suspect)}</td><td>${suspect.why.join("; ")}</td></tr>`;
}

function rankOf({ rank }: Ranked): Html {
  return html`<span class="rank" role="img" aria-label="suspect ${rank}">${rank}</span>`;
}
