// Text goes into the page as text nodes, so no name can become markup.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// Matches a phrase from the start of a word: "6q" is not in "16q", nor "T cell" in "fat cell".
// With `whole`, it must end a word too: MET is not in "metabolic".
function phrasePattern(phrase, whole = false) {
  const literal = phrase.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const [words, letter] = [literal.replace(/[\s_-]+/g, "[\\s_-]+"), "[\\p{L}\\p{N}]"];
  return new RegExp(`(?<!${letter})${words}${whole ? `(?!${letter})` : ""}`, "iu");
}
