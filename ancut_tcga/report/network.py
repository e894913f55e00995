"""Each cluster's strongest links, in the forms that Cytoscape imports."""

from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import pandas as pd

from ..describe.links import strongest_links
from ..record.record import Record
from ..record.tsv import write_tsv

GENES_PER_CLUSTER, LINKS_PER_GENE = 100, 5
_OF_NODES = {"name": "string", "cluster": "int", "membership": "double", "location": "string"}
_OF_EDGES = {"cluster": "int", "r": "double"}


def write_network(record: Record, path: Path, suffix: str) -> None:
    """Cytoscape goes by a file's ending, so the form does too. The default is a TSV of links."""
    links = strongest_links(record.expression, record.clusters, GENES_PER_CLUSTER, LINKS_PER_GENE)
    links = links[["source", "target", "r", "cluster"]]
    if suffix == ".graphml":
        hubs = record.clusters.groupby("cluster").head(GENES_PER_CLUSTER)
        _write_graphml(hubs.rename(columns={"gene": "name"}), links, path)
    elif suffix == ".sif":
        lines = links.source + "\tcoexpression\t" + links.target + "\n"
        path.write_text("".join(lines), encoding="utf-8")
    else:
        write_tsv(links, path, "," if suffix == ".csv" else "\t")


def _write_graphml(genes: pd.DataFrame, links: pd.DataFrame, path: Path) -> None:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, attributes in (("node", _OF_NODES), ("edge", _OF_EDGES)):
        for name, kind in attributes.items():
            key = {"id": f"{owner}_{name}", "for": owner, "attr.name": name, "attr.type": kind}
            SubElement(root, "key", key)
    graph = SubElement(root, "graph", edgedefault="undirected")
    for gene in genes.to_dict("records"):
        node = SubElement(graph, "node", id=gene["name"])
        for name in _OF_NODES:
            SubElement(node, "data", key=f"node_{name}").text = str(gene[name])
    for link in links.to_dict("records"):
        edge = SubElement(graph, "edge", source=link["source"], target=link["target"])
        for name in _OF_EDGES:
            SubElement(edge, "data", key=f"edge_{name}").text = str(link[name])
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
