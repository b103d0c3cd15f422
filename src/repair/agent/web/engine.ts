/** `credit` names the author and the licence, where the source asks for that. */
export type SearchHit = { title: string; link: string; credit?: string; text: string };

export type SearchEngine = (query: string, signal: AbortSignal) => Promise<SearchHit[]>;

export const MAX_HITS = 3;
