// The record, as report/page_data.py gives it, and its long tables.
const page = JSON.parse(document.getElementById("data").textContent);

function decimal(value) {
  return value.toFixed(2).replace("-0.00", "0.00");
}

// As Python's ".2g" writes it elsewhere on the page.
function small(p) {
  const rounded = Number(p.toPrecision(2));
  if (!rounded || rounded >= 1e-4) return String(rounded);
  return rounded.toExponential().replace(/-(\d)$/, "-0$1");
}

function clusterLink(number, ...after) {
  const { name, colour } = page.clusters[number];
  const chip = element("span", { class: "chip", style: `--c: ${colour}` }, number);
  return element(
    "a",
    { class: "named", href: `#cluster-${number}`, "data-tip": name },
    chip,
    ...after,
  );
}

// How each kind of cell shows its value. `field` gives another value of the same row.
const CELLS = {
  text: String,
  prose: String,
  decimal,
  yesOrNo: (value) => (value ? "yes" : "no"),
  small,
  cluster: (number) => clusterLink(number),
  gene: (name) =>
    element("a", { class: "gene", href: page.genePages + encodeURIComponent(name) }, name),
  list: (names) => element("details", {}, element("summary", {}, "Show"), element("p", {}, names)),
  term(name, field) {
    const id = field("id");
    const site = Object.entries(page.termPages).find(([start]) => id.startsWith(start))?.[1];
    const href = site + encodeURIComponent(id).replace("%3A", ":");
    return site ? element("a", { href, "data-tip": id }, name) : name;
  },
};

// A listing's columns as rows, which a Table can load.
function listing({ columns, kinds, words }) {
  const [names, lists] = [Object.keys(columns), Object.values(columns)];
  const rows = columns.cluster.map((cluster, at) => ({
    at,
    cluster,
    values: lists.map((x) => x[at]),
  }));
  const drawCell = (row, kind, at) => {
    const value = words[names[at]]?.[row.values[at]] ?? row.values[at];
    const content = value === null ? "–" : CELLS[kind](value, (name) => columns[name][row.at]);
    return element("td", { class: { term: "wide", prose: "wide" }[kind] ?? "" }, content);
  };
  const drawRow = (row) =>
    element("tr", {}, ...kinds.map((x, at) => drawCell(row, x, at)));
  return { columns: names, rows, drawRow };
}

const listings = {};
for (const [name, data] of Object.entries(page.listings)) {
  listings[name] = listing(data);
  tables[`${name}-table`].load(listings[name]);
}
