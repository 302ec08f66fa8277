// The theme leaves a drawer open over the text when an entry leads to the same page.
for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
  drawer.addEventListener("click", (event) => event.target.closest("a") && drawer.close());
}

// Whatever scrolls sideways says so, and the keyboard can reach it.
const mark = ({ target: box }) => {
  box.classList.remove("scrolls"); // The sign changes the measure, and would flicker at the edge.
  const scrolls = box.scrollWidth > box.clientWidth + 1;
  box.classList.toggle("scrolls", scrolls);
  if (scrolls) box.tabIndex = 0;
};
// The sign resizes its box, which an observer may not do before the next frame.
const sizes = new ResizeObserver((changes) => requestAnimationFrame(() => changes.forEach(mark)));
for (const box of document.querySelectorAll("article :is(div, pre)")) {
  if (getComputedStyle(box).overflowX === "auto") sizes.observe(box);
}
