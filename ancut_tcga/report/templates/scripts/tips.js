// Pointing at anything with data-tip names it. A picture adds a function to tipFinders instead,
// which is given the pointer's place as shares of the picture's width and height.
const tipFinders = new Map();
const tip = document.getElementById("tip");

function tipText({ target, clientX, clientY }) {
  if (!tipFinders.has(target)) return target.closest("[data-tip]")?.dataset.tip;
  const box = target.getBoundingClientRect();
  return tipFinders.get(target)((clientX - box.x) / box.width, (clientY - box.y) / box.height);
}

function showTip(text, x, y) {
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = 0;
  const { width, height } = tip.getBoundingClientRect();
  const room = document.documentElement.clientWidth - width - 4;
  tip.style.left = `${Math.max(4, Math.min(x + 12, room))}px`;
  tip.style.top = `${y + height + 20 > innerHeight ? y - height - 12 : y + 16}px`;
}

for (const type of ["pointermove", "pointerdown"]) {
  document.addEventListener(type, (event) => showTip(tipText(event), event.clientX, event.clientY));
}
document.addEventListener("focusin", ({ target }) => {
  const { x, bottom } = target.getBoundingClientRect();
  if (target.matches(":focus-visible")) showTip(target.dataset.tip, x, bottom - 10);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && showTip());
document.addEventListener("scroll", () => showTip(), true);
