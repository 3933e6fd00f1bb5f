// Shows where a page would be cut, and keeps the focus on the button that was pressed.

const cut = document.querySelector("#cut");

cut?.addEventListener("input", () => {
  for (const end of ["x1", "x2"]) document.querySelector("#cut-line").setAttribute(end, `${cut.value}%`);
});

// A redirect keeps the fragment, and a browser focuses what a fragment names.
document.querySelector(".arranging").addEventListener("submit", ({ target, submitter }) => {
  target.action = `${target.action.split("#")[0]}#${submitter.id}`;
});
