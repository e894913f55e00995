const MOST_PRINTED = 40; // rows of a long table, unless it is filtered

// Sorts, filters, pages and downloads a table of parts.html.
class Table {
  constructor(box) {
    this.box = box;
    this.table = box.querySelector("table");
    this.headings = [...this.table.tHead.rows[0].cells];
    this.search = box.querySelector("input");
    this.cluster = box.querySelector("select");
    this.more = box.querySelector(".more");
    this.headings.forEach((heading, column) => (heading.onclick = () => this.sort(column)));
    box.querySelector(".tools").oninput = () => this.filter();
    box.querySelector(".download").onclick = () => this.download();
    box.querySelector(".copy").onclick = ({ target }) => {
      copy(
        target,
        this.matching.map((row) => row.values[0]),
      );
    };
    this.more.onclick = () => this.draw(this.limit * 5);
    addEventListener("pageshow", () => this.filter(this.limit)); // Back refills the controls, silently
    addEventListener("beforeprint", () => this.drawForPaper());
    addEventListener("afterprint", () => this.draw(this.limit));
    this.load(this.writtenRows());
  }

  writtenRows() {
    const value = (cell) => {
      const text = (cell.dataset.value ?? cell.textContent).trim();
      if (text === "" || text === "–") return null;
      return /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/.test(text) ? Number(text) : text;
    };
    const rows = [...this.table.tBodies[0].rows].map((node) => {
      return { node, cluster: node.dataset.cluster, values: [...node.cells].map(value) };
    });
    return { columns: this.headings.map((x) => x.textContent), rows, drawRow: (row) => row.node };
  }

  // Each row has `values`, under `columns`; the first of those are the ones under the headings.
  load({ columns, rows, drawRow }) {
    Object.assign(this, { columns, rows: [...rows], drawRow });
    const clusters = [...new Set(rows.map((row) => String(row.cluster ?? "")))].filter(Boolean);
    const options = clusters.sort(inOrder).map((x) => new Option(`Cluster ${x}`, x));
    this.cluster.replaceChildren(new Option("All clusters", ""), ...options);
    this.cluster.hidden = clusters.length < 2;
    this.box.querySelector(".copy").hidden = columns[0] !== "gene";
    this.headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    this.filter();
  }

  filter(limit = Number(this.box.dataset.rows) || Infinity) {
    const cluster = this.cluster.value;
    const phrases = (this.search?.value ?? "").split(/[,;]/).filter((x) => x.trim());
    const patterns = phrases.map((x) => phrasePattern(x));
    const hasPhrase = (row) => patterns.some((x) => x.test(row.values.join(" | ")));
    this.matching = this.rows.filter(
      (row) => (!cluster || String(row.cluster) === cluster) && (!phrases.length || hasPhrase(row)),
    );
    this.draw(limit);
  }

  choose(cluster) {
    this.cluster.value = cluster;
    this.filter();
  }

  sort(column) {
    const rising = this.headings[column].getAttribute("aria-sort") !== "ascending";
    this.headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    this.headings[column].setAttribute("aria-sort", rising ? "ascending" : "descending");
    this.rows.sort((first, second) => {
      const [a, b] = [first.values[column], second.values[column]];
      if (a === null || b === null) return (a === null) - (b === null); // always last
      return rising ? inOrder(a, b) : inOrder(b, a);
    });
    this.filter();
    oneTabStop(this.table, this.headings[column].firstChild);
  }

  draw(limit) {
    this.limit = limit;
    const shown = this.matching.slice(0, limit);
    this.fill(shown);
    this.more.hidden = shown.length === this.matching.length;
    const total = counted(this.matching.length, "row");
    this.box.querySelector("output").value = this.more.hidden ? total : `${limit} of ${total}`;
  }

  drawForPaper() {
    const [shown, all] = [this.matching.length, counted(this.rows.length, "row")];
    const filtered = shown < this.rows.length;
    const leftOut = !filtered && shown > MOST_PRINTED && this.box.matches(".long");
    let note = filtered ? `Filtered: ${shown} of ${all}.` : "";
    if (leftOut) note = `The table's ${all} are too many to print.`;
    this.box.querySelector(".on-paper").textContent = note;
    this.box.classList.toggle("unprinted", leftOut);
    if (!leftOut) this.fill(this.matching);
  }

  fill(rows) {
    this.table.tBodies[0].replaceChildren(...rows.map(this.drawRow));
    oneTabStop(this.table);
  }

  download() {
    const part = this.cluster.value && `-cluster-${this.cluster.value}`;
    download(`${this.table.id}${part}.tsv`, [this.columns, ...this.matching.map((x) => x.values)]);
  }
}

const collator = new Intl.Collator("en", { numeric: true });

function inOrder(a, b) {
  return typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b);
}

const tables = {};
for (const box of document.querySelectorAll(".table")) {
  tables[box.querySelector("table").id] = new Table(box);
}
