// Taking things off the page: files and the clipboard.

// As in the result's own tables, an apostrophe keeps a spreadsheet from running text.
function tsvCell(value) {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "string") return value ?? "";
  const text = value.replace(/^[=+\-@\t\r']/, "'$&");
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function tsv(rows) {
  return rows.map((row) => row.map(tsvCell).join("\t")).join("\n");
}

function download(name, rows) {
  const href = URL.createObjectURL(new Blob([tsv(rows), "\n"], { type: "text/plain" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A sandboxed page is refused navigator.clipboard, but may still copy a selection.
function copy(button, lines) {
  const area = element("textarea", { style: "position: fixed; opacity: 0" });
  area.value = tsv(lines.map((line) => [line]));
  button.after(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  button.focus();
  button.dataset.label ??= button.textContent;
  button.textContent = copied ? `Copied ${lines.length}` : "Not allowed here: download instead";
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
}
