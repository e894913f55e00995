"""Where genes and terms are described in public. A page links to these, and loads nothing."""

from urllib.parse import quote

GENE_PAGES = "https://www.genecards.org/cgi-bin/carddisp.pl?gene="
_MSIGDB = "https://www.gsea-msigdb.org/gsea/msigdb/human/geneset/"
# By the start of a term's ID. A set of the user's own has no page.
TERM_PAGES = {
    "GO:": "https://amigo.geneontology.org/amigo/term/",
    "HALLMARK_": _MSIGDB,
    "REACTOME_": _MSIGDB,
}


def gene_page(gene: str) -> str:
    return GENE_PAGES + quote(gene, safe="")


def term_page(term_id: str) -> str:
    pages = (site for start, site in TERM_PAGES.items() if term_id.startswith(start))
    return site + quote(term_id, safe=":") if (site := next(pages, "")) else ""
