import { XMLParser } from "fast-xml-parser";
import { z } from "zod";
import { MAX_HITS, type SearchEngine } from "./engine.ts";
import { addressOf, getJson, unavailable } from "./request.ts";

const API = "https://api.stackexchange.com/2.3";
const MAX_HTML_LENGTH = 4000;

const QUESTION = z.object({ question_id: z.int(), title: z.string() });
const ANSWER = z.object({
  question_id: z.int(),
  answer_id: z.int(),
  body: z.string(),
  owner: z.object({ display_name: z.string().optional() }).optional(),
  content_license: z.string().optional(),
});

/** The best-voted answer to each of the most relevant questions. */
export function stackOverflow(base = API): SearchEngine {
  let quietUntil = 0;

  async function items<Item>(
    path: string,
    parameters: object,
    item: z.ZodType<Item>,
    signal: AbortSignal,
  ): Promise<Item[]> {
    const wrapper = z.object({ items: z.array(item), backoff: z.number(), error_message: z.string() }).partial();
    const url = addressOf(base, path, { site: "stackoverflow", order: "desc", ...parameters });
    const { status, body } = await getJson(url, wrapper, signal);
    if (body?.backoff) quietUntil = Math.max(quietUntil, Date.now() + 1000 * body.backoff);
    if (!body?.items) throw unavailable(body?.error_message?.slice(0, 200) ?? `HTTP ${status}`);
    return body.items;
  }

  return async (query, signal) => {
    const secondsLeft = Math.ceil((quietUntil - Date.now()) / 1000);
    if (secondsLeft > 0) throw unavailable(`it asked not to be called for another ${secondsLeft} s`);
    const search = { q: query, sort: "relevance", answers: "1", pagesize: String(MAX_HITS) };
    const questions = await items("/search/advanced", search, QUESTION, signal);
    if (questions.length === 0) return [];

    const ids = questions.map(({ question_id }) => question_id).join(";");
    const answers = await items(
      `/questions/${ids}/answers`,
      { sort: "votes", filter: "withbody", pagesize: "100" },
      ANSWER,
      signal,
    );
    return questions.flatMap(({ question_id, title }) => {
      const answer = answers.find((it) => it.question_id === question_id);
      if (!answer) return [];
      const author = textIn(answer.owner?.display_name ?? "a former user");
      return {
        title: textIn(title),
        link: `https://stackoverflow.com/a/${answer.answer_id}`,
        credit: `${author} on Stack Overflow, ${answer.content_license ?? "CC BY-SA"}`,
        text: textIn(answer.body),
      };
    });
  };
}

function textIn(html: string): string {
  const withoutTags = html.slice(0, MAX_HTML_LENGTH).replace(/<[^<>]*>?/g, "");
  return new XMLParser({ htmlEntities: true, parseTagValue: false }).parse(`<text>${withoutTags}</text>`).text;
}
