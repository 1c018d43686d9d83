// The API takes pattern items, and gives plain words.

/** The item that stands for just this word. */
export const escaped = (word) => word.replace(/[\\*|/?{,\s]|^[XY]$/g, "\\$&");

/** The query that finds this n-gram. In a frame, * stays any word. */
export const ngramQuery = (ngram, isFrame) =>
  ngram
    .split(" ")
    .map((word) => (isFrame && word === "*" ? word : escaped(word)))
    .join(" ");

export const unescaped = (item) => item.replace(/\\(.)/gs, "$1");

/** The items of a list such as war,peace. */
export const itemsOf = (list) =>
  [...new Set(list.match(/(?:\\.|[^,])+/gs)?.map((item) => item.trim()))].filter(Boolean);

export const isPhrase = (item) => /\s/.test(item.replace(/\\./gs, ""));
