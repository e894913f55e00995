// What a search means: genes by symbol or alias, a place in the genome, a cluster, or a phrase.
const genes = page.genes.gene.map((gene, at) => ({
  gene,
  cluster: page.genes.cluster[at],
  membership: page.genes.membership[at],
  location: page.genes.location[at] ?? "",
  reason: page.reasons[page.genes.reason[at]],
}));
const clustered = page.listings.gene.columns;
const coreGenes = new Set(clustered.gene.filter((_, at) => clustered.core[at]));
const geneNamed = new Map(genes.map((x) => [x.gene, x]));
const [bySymbol, byAlias] = [new Map(), new Map()];
genes.forEach((gene, at) => {
  const add = (index, name) => index.set(name, [...(index.get(name) ?? []), gene]);
  add(bySymbol, gene.gene.toUpperCase());
  for (const alias of new Set(page.genes.aliases[at].toUpperCase().split(", ")))
    add(byAlias, alias);
});

function clusterGenes(number) {
  return clustered.gene.filter((_, at) => clustered.cluster[at] === Number(number));
}

// A symbol always means its own gene, though it may be another's alias too.
function genesCalled(name) {
  const own = bySymbol.get(name.toUpperCase());
  return own ?? (byAlias.get(name.toUpperCase()) ?? []).map((gene) => ({ ...gene, alias: name }));
}

function genesAt(phrase) {
  const place = phrase.match(/^(?:chr(?:omosome)? ?(\d+|X|Y)|(?:chr)?(\d+|X|Y)([pq][\d.]*))$/i);
  if (!place) return null;
  const chromosome = (place[1] ?? place[2]).toUpperCase();
  const starts = (place[3] ? [place[3].toLowerCase()] : ["p", "q"]).map((arm) => chromosome + arm);
  const here = genes.filter((x) => starts.some((start) => x.location.startsWith(start)));
  return [...here.filter((x) => !x.reason), ...here.filter((x) => x.reason)];
}

function termsWhere(column, test) {
  const values = page.listings.term?.columns[column];
  return values ? listings.term.rows.filter((row) => test(values[row.at])) : [];
}

function isTermId(phrase) {
  return Object.keys(page.termPages).some((start) => phrase.toUpperCase().startsWith(start));
}

function termsNamed(phrase) {
  if (isTermId(phrase)) return termsWhere("id", (id) => id.toUpperCase() === phrase.toUpperCase());
  const asSymbol = genesCalled(phrase).length > 0 || /^[A-Z\d-]+$/.test(phrase);
  const pattern = phrasePattern(phrase, asSymbol);
  return termsWhere("term", (term) => pattern.test(term));
}

function termsHolding(gene) {
  return termsWhere("genes", (list) => list.includes(gene) && list.split(/,? /).includes(gene));
}

function isSymbol(word) {
  return bySymbol.has(word.toUpperCase());
}

// "TYR BAP1" is a list of genes, and "T cell" is not.
function looksLikeGenes(words) {
  const likely = words.filter((x) => isSymbol(x) || x === x.toUpperCase() || /\d/.test(x));
  return likely.length > words.length / 2;
}

function genesOrUnknown(name) {
  const known = (!isSymbol(name) && genesAt(name)) || genesCalled(name);
  return known.length ? known : [{ gene: name, unknown: true }];
}

// A phrase that stands `alone` is the whole query. In a list, a symbol is never a term's word.
function lookUpPhrase(phrase, alone) {
  const words = phrase.split(" ");
  if (!isSymbol(phrase)) {
    const cluster = phrase.match(/^(?:cluster ?)?(\d+)$/i)?.[1];
    if (alone && cluster) return { genes: clusterGenes(cluster).map((x) => geneNamed.get(x)) };
    const located = genesAt(phrase);
    if (located) return { genes: located };
  }
  const terms = alone || !looksLikeGenes(words) ? termsNamed(phrase) : [];
  if (genesCalled(phrase).length) return { genes: genesCalled(phrase), terms };
  if (words.every(isTermId)) return { terms: words.flatMap(termsNamed) };
  const isProse =
    phrase.includes("_") || !looksLikeGenes(words) || (words.length > 1 && !words.every(isSymbol));
  if (terms.length && isProse) return { terms };
  if (words.length > 1 && !looksLikeGenes(words)) return {};
  return { genes: words.flatMap(genesOrUnknown), terms };
}

function lookUp(query) {
  const parts = query.replace(/["“”]/g, "").split(/[,;\t\n]/);
  const phrases = [...new Set(parts.map((x) => x.trim().replace(/\s+/g, " ")))].filter(Boolean);
  const answers = phrases.map((phrase) => lookUpPhrase(phrase, phrases.length === 1));
  const hits = [...new Map(answers.flatMap((x) => x.genes ?? []).map((x) => [x.gene, x])).values()];
  const holding = hits.length === 1 ? termsHolding(hits[0].gene) : [];
  return { hits, terms: [...new Set([...answers.flatMap((x) => x.terms ?? []), ...holding])] };
}

function driverRows(gene) {
  const drivers = page.listings.driver?.columns;
  const row = (at) => ({ cluster: drivers.cluster[at], fdr: drivers.fdr[at] });
  return drivers?.gene.flatMap((name, at) => (name === gene ? [row(at)] : [])) ?? [];
}

function symbolsBeginning(start) {
  const alike = genes.filter((x) => x.gene.toUpperCase().startsWith(start.toUpperCase()));
  return alike.slice(0, 12).map((x) => x.gene);
}
