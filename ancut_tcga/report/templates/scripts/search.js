// The search box, and the panel that shows its answer.
const search = document.getElementById("search");
const found = document.getElementById("found");
const NOT_FOUND = page.hasEveryGene
  ? "not measured: no gene of the input has this name or alias"
  : "not measured, or not usable; this result keeps no aliases";

// The page knows genes by name alone, so it cannot say whether an ID's gene was measured.
function isId(name) {
  return /^(ENS[GT]|N[MR]_)?[\d.]+$/i.test(name);
}

function standing({ gene, reason, unknown }) {
  if (unknown) return isId(gene) ? "not looked up: search by symbol, not by ID" : NOT_FOUND;
  if (reason) return `not clustered: ${reason}`;
  return coreGenes.has(gene) ? "core gene" : "in the cluster, not core";
}

function drawGene({ hit }) {
  const alias = hit.alias ? element("div", { class: "note" }, `also called ${hit.alias}`) : "";
  const name = hit.cluster && `${hit.reason ? "nearest: " : ""}${page.clusters[hit.cluster].name}`;
  return element(
    "tr",
    {},
    element("td", {}, CELLS.gene(hit.gene), alias),
    element("td", { class: "prose" }, name ? clusterLink(hit.cluster, name) : "–"),
    element("td", { class: "prose" }, standing(hit)),
    element("td", {}, hit.membership == null ? "–" : decimal(hit.membership)),
    element("td", {}, hit.location || "–"),
  );
}

function aboutOne(hit) {
  if (hit.unknown) return `${hit.gene} was ${standing(hit)}.`;
  const name = hit.alias ? `${hit.alias} is an alias of ${hit.gene}, which` : hit.gene;
  const unstable = page.clusters[hit.cluster]?.verdict === "unstable";
  const cluster = `${unstable ? "the unstable " : ""}cluster ${hit.cluster}`;
  if (!hit.reason)
    return `${name} is ${coreGenes.has(hit.gene) ? "a core gene of" : "in"} ${cluster}.`;
  const nearest = hit.cluster ? ` Its nearest is ${cluster} (r = ${decimal(hit.membership)}).` : "";
  return `${name} was not clustered: ${hit.reason}.${nearest}`;
}

function aboutDriving({ gene }) {
  const rows = driverRows(gene).map((x) => `cluster ${x.cluster} (FDR ${small(x.fdr)})`);
  return rows.length ? ` It is a candidate driver of ${rows.join(", ")}.` : "";
}

// Genes share aliases, so whoever types one may mean a gene that was not measured.
function aboutAliases(hits) {
  const names = [...new Set(hits.map((x) => x.alias).filter(Boolean))];
  if (!names.length) return "";
  const some = names.slice(0, 8).join(", ") + (names.length > 8 ? ", …" : "");
  return ` No gene of the input has the symbol ${some}, so check that the alias is the one you mean.`;
}

function aboutMany(hits) {
  const counts = new Map();
  for (const hit of hits) {
    let group = hit.reason ? "not clustered" : `in cluster ${hit.cluster}`;
    if (hit.unknown) group = isId(hit.gene) ? "not looked up" : "not measured";
    counts.set(group, (counts.get(group) ?? 0) + 1);
  }
  const groups = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([group, count]) => `${count} ${group}`);
  const rest = groups.length > 8 ? ", …" : ".";
  return `${counted(hits.length, "gene")}: ${groups.slice(0, 8).join(", ")}${rest}`;
}

function showGenes(hits) {
  const rows = hits.map((hit) => {
    const values = [hit.gene, hit.cluster, standing(hit), hit.membership, hit.location, hit.alias];
    return { hit, cluster: hit.reason ? null : hit.cluster, values: values.map((x) => x ?? null) };
  });
  const columns = ["gene", "cluster", "status", "membership", "location", "searched_as"];
  tables["found-gene-table"].load({ columns, rows, drawRow: drawGene });
  document.getElementById("found-genes").hidden =
    hits.length === 0 || (hits.length === 1 && hits[0].unknown);
}

function showTerms(heading, rows) {
  const section = document.getElementById("found-terms");
  if (!section) return;
  section.hidden = !rows.length;
  section.querySelector("h3").textContent = heading;
  tables["found-term-table"].load({ ...listings.term, rows });
}

function showSimilar(symbols) {
  const button = (symbol) => element("button", {}, symbol);
  const line = document.getElementById("found-similar");
  line.replaceChildren(
    ...(symbols.length ? ["Other genes that begin alike:", ...symbols.map(button)] : []),
  );
  oneTabStop(line);
}

function answer() {
  found.hidden = !search.value.trim();
  if (found.hidden) return;
  const { hits, terms } = lookUp(search.value);
  const only = hits.length === 1 ? hits[0] : null;
  let summary = terms.length
    ? `This is in the name of ${counted(terms.length, "enriched term")}.`
    : "No gene, cluster or enriched term matches.";
  if (hits.length) summary = only ? aboutOne(only) + aboutDriving(only) : aboutMany(hits);
  document.getElementById("found-summary").textContent = summary + aboutAliases(hits);
  showGenes(hits);
  showSimilar(only?.unknown ? symbolsBeginning(only.gene) : []);
  showTerms(
    only?.reason === "" ? `Enriched terms that hold or name ${only.gene}` : "Enriched terms",
    terms,
  );
}

search.addEventListener("input", answer);
search.addEventListener("focus", answer);
search.addEventListener("click", () => found.hidden && answer());
addEventListener("pageshow", answer); // Back refills the box, silently
document.getElementById("found-similar").addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  search.value = target.textContent;
  search.focus();
});
document.addEventListener("click", (event) => {
  const inside = event.composedPath().some((x) => x === found || x === search);
  const leaves = event.target.closest("#close-found, a[href^='#']");
  if (!inside || leaves) found.hidden = true;
});
document.querySelector("main").addEventListener("focusin", () => (found.hidden = true));
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") found.hidden = true;
});
