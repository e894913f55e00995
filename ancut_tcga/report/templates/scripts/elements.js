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
function phrasePattern(phrase) {
  const literal = phrase.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![\\p{L}\\p{N}])${literal.replace(/[\s_-]+/g, "[\\s_-]+")}`, "iu");
}
