// What is under the pointer in each picture, and the order of the heatmap's patients.
function itemAt(list, share) {
  return list[Math.max(0, Math.min(list.length - 1, Math.floor(share * list.length)))];
}

function geneTip(name) {
  const gene = geneNamed.get(name);
  if (!gene) return name;
  return [name, gene.location, gene.reason || `cluster ${gene.cluster}`]
    .filter(Boolean)
    .join(" · ");
}

function nearestSpot({ x, y, names, reach }, across, down) {
  let [nearest, least] = [null, Infinity];
  names.forEach((name, at) => {
    const [dx, dy] = [(x[at] - across) / reach[0], (y[at] - down) / reach[1]];
    const distance = dx * dx + dy * dy;
    if (Math.abs(dx) <= 1 && Math.abs(dy) <= 1 && distance < least)
      [nearest, least] = [name, distance];
  });
  return nearest;
}

for (const image of document.querySelectorAll("[data-spots]")) {
  tipFinders.set(image, (across, down) => {
    const names = (page.spots[image.dataset.spots] ?? []).map((x) => nearestSpot(x, across, down));
    return names.filter(Boolean).map(geneTip).join("\n");
  });
}

document.querySelectorAll(".genome svg").forEach((picture, cluster) => {
  const { names, r } = page.bands;
  tipFinders.set(
    picture,
    (across) => `${itemAt(names, across)}: r = ${decimal(itemAt(r[cluster], across))}`,
  );
});

const orderMenu = document.getElementById("patient-order");

function patientTip(across) {
  const { patients, traits, orders } = page.heatmap;
  const at = itemAt(orders[orderMenu.selectedIndex], across);
  return [patients[at], ...traits.map((x) => `${x.label}: ${x.values[at] || "unknown"}`)].join(
    "\n",
  );
}

for (const bar of document.querySelectorAll(".heatmap .trait")) tipFinders.set(bar, patientTip);
document.querySelectorAll(".heatmap .genes").forEach((block, at) => {
  const names = page.heatmap.genes[at];
  tipFinders.set(block, (across, down) => `${geneTip(itemAt(names, down))}\n${patientTip(across)}`);
});

// Each strip has a column of pixels for each patient, in the first order.
const strips = [...document.querySelectorAll(".heatmap img")].map((x) => [x, x.cloneNode()]);

function orderPatients() {
  const order = page.heatmap.orders[orderMenu.selectedIndex];
  for (const [shown, original] of strips) {
    const height = original.naturalHeight;
    const canvas = element("canvas", { width: order.length, height });
    const pen = canvas.getContext("2d");
    order.forEach((from, to) => pen.drawImage(original, from, 0, 1, height, to, 0, 1, height));
    shown.src = canvas.toDataURL();
  }
}

orderMenu.addEventListener("change", orderPatients);
addEventListener("pageshow", () => orderMenu.selectedIndex && orderPatients());
