// One cluster's view is open at a time, and the address says which.
const views = [...document.querySelectorAll(".view")];

function openView(id) {
  for (const view of views) view.classList.toggle("closed", view.id !== id);
  for (const tab of document.querySelectorAll(".tabs a")) tab.ariaCurrent = tab.hash === `#${id}`;
}

function followAddress() {
  const view = views.find((x) => location.hash === `#${x.id}`);
  if (!view) return;
  openView(view.id);
  document.getElementById("clusters").scrollIntoView();
}

openView(views[0].id);
followAddress();
addEventListener("hashchange", followAddress);

for (const view of views) {
  const { cluster } = view.dataset;
  view.addEventListener("click", ({ target }) => {
    const { take, core, filter } = target.dataset;
    if (filter) tables[filter].choose(cluster);
    if (!take) return;
    const names = clusterGenes(cluster).filter((x) => core === undefined || coreGenes.has(x));
    if (take === "copy") copy(target, names);
    else
      download(
        `${page.cohort}-cluster-${cluster}-core.txt`,
        names.map((name) => [name]),
      );
  });
}

// A report that was taken out of its folder has no batch beside it.
const batch = document.getElementById("batch");
if (batch) {
  const [folder] = location.pathname.split("/").slice(-2);
  batch.hidden = decodeURIComponent(folder) !== batch.dataset.folder;
  oneTabStop(batch.parentNode, batch.hidden ? batch.nextElementSibling : batch);
}
