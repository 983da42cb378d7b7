// Search as you type, and the keyboard. Every view also works without this file.
const form = document.querySelector("form[role=search]");
const box = form.elements.q;
const main = document.querySelector("main");
const results = document.querySelector("#live");
const view = document.querySelector("#view");
const home = location.href;
let request;

async function search() {
  request?.abort();
  if (!box.value.trim()) {
    show([], home);
    return;
  }
  request = new AbortController();
  const url = `${form.action}?${new URLSearchParams({ q: box.value })}`;
  try {
    const response = await fetch(url, { signal: request.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    show([...page.querySelector("#view").children], url);
  } catch (error) {
    if (error.name === "AbortError") return;
    const notice = document.createElement("p");
    notice.className = "empty";
    notice.textContent = "The server does not answer. Run git ctx web again, and open the address that it prints.";
    show([notice], home);
  }
}

// The address follows the results, so that Back from a hit returns to them.
function show(nodes, url) {
  results.replaceChildren(...nodes);
  view.hidden = nodes.length > 0;
  history.replaceState(null, "", url);
  if (view.hidden) scrollTo(0, 0);
}

function step(by) {
  const rows = [...main.querySelectorAll("a.name")].filter((row) => row.offsetParent);
  const next = rows.indexOf(document.activeElement) + by;
  (next < 0 ? box : rows[Math.min(next, rows.length - 1)])?.focus();
}

box.addEventListener("input", search);
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const typing = event.target === box;
  const inList = typing || event.target.matches("a.name");
  if (event.key === "/" && !typing) {
    box.focus();
    box.select();
  } else if (event.key === "Escape") {
    box.value = "";
    box.blur();
    search();
  } else if ((event.key === "ArrowDown" && inList) || (event.key === "j" && !typing)) {
    step(1);
  } else if ((event.key === "ArrowUp" && inList) || (event.key === "k" && !typing)) {
    step(-1);
  } else {
    return;
  }
  event.preventDefault();
});
