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
  for (const alias of new Set(page.genes.aliases[at].toUpperCase().split(", "))) add(byAlias, alias);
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

function looksLikeGene(word) {
  return bySymbol.has(word.toUpperCase()) || word === word.toUpperCase() || /\d/.test(word);
}

function lookUpPhrase(phrase, alone) {
  const [words, cluster] = [phrase.split(" "), phrase.match(/^(?:cluster ?)?(\d+)$/i)?.[1]];
  const named = genesCalled(phrase);
  if (!named.length && alone && cluster in page.clusters) {
    return { genes: clusterGenes(cluster).map((gene) => geneNamed.get(gene)) };
  }
  const located = bySymbol.has(phrase.toUpperCase()) ? null : genesAt(phrase);
  if (located) return { genes: located };
  // "TYR BAP1" is a list, and "T cell" is not.
  const isList = words.filter(looksLikeGene).length > words.length / 2;
  const unknown = (word) => [{ gene: word, unknown: true }];
  const pattern = phrasePattern(phrase);
  const byName = (column) => termsWhere(column, (text) => pattern.test(text));
  const terms = alone || !isList ? byName(/^GO:|_/i.test(phrase) ? "id" : "term") : [];
  if (named.length) return { genes: named, terms };
  if (terms.length && (words.length > 1 || !isList)) return { terms };
  if (words.length === 1) return { genes: unknown(phrase), terms };
  const each = words.map((word) => [word, genesCalled(word)]);
  if (!isList && each.some(([, found]) => !found.length)) return {};
  return { genes: each.flatMap(([word, found]) => (found.length ? found : unknown(word))) };
}

function lookUp(query) {
  const parts = query.replace(/["“”]/g, "").split(/[,;|\t\n]/);
  const phrases = [...new Set(parts.map((x) => x.trim().replace(/\s+/g, " ")))].filter(Boolean);
  const answers = phrases.map((phrase) => lookUpPhrase(phrase, phrases.length === 1));
  const once = (key) => answers.flatMap((answer) => answer[key] ?? []);
  return {
    genes: [...new Map(once("genes").map((x) => [x.gene, x])).values()],
    terms: [...new Set(once("terms"))],
  };
}

function termsHolding(gene) {
  return termsWhere("genes", (list) => list.includes(gene) && list.split(/,? /).includes(gene));
}

function symbolsBeginning(start) {
  const found = genes.filter((x) => x.gene.toUpperCase().startsWith(start.toUpperCase()));
  return found.slice(0, 12).map((x) => x.gene);
}
