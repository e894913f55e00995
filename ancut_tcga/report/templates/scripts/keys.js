// Whatever has data-arrows is one stop for the Tab key, and the arrow keys move within it.
const CONTROLS = "a[href], button, summary";

function oneTabStop(group, stop = group.querySelector(CONTROLS)) {
  for (const control of group.querySelectorAll(CONTROLS)) {
    control.tabIndex = control === stop ? 0 : -1;
  }
}

// Up and down go by rows in a table, and stay in their column where they can.
function neighbour(group, control, key) {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
  const cell = control.closest("td, th");
  if (cell && (key === "ArrowUp" || key === "ArrowDown")) {
    const row = cell.closest("table").rows[cell.parentNode.rowIndex + step];
    const next =
      row?.cells[cell.cellIndex]?.querySelector(CONTROLS) ?? row?.querySelector(CONTROLS);
    if (next) return next;
  }
  const controls = [...group.querySelectorAll(CONTROLS)];
  return controls[controls.indexOf(control) + step];
}

for (const group of document.querySelectorAll("[data-arrows]")) {
  oneTabStop(group);
  group.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
    const next = neighbour(group, event.target, event.key);
    if (!next) return;
    event.preventDefault();
    oneTabStop(group, next);
    next.focus();
  });
}
