// Sorts a table by the heading that is clicked, and gives long tables a filter.
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

// Numbers come before words, and empty cells last in either direction.
function compare(a, b, direction) {
  if (!a.text || !b.text) return !a.text - !b.text;
  if (isNaN(a.order) !== isNaN(b.order)) return isNaN(a.order) - isNaN(b.order);
  return direction * (isNaN(a.order) ? collator.compare(a.text, b.text) : a.order - b.order);
}

function sortBy(table, heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const body = table.tBodies[0];
  const entries = Array.from(body.rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, text: cell.textContent, order: Number(cell.dataset.order) };
  });
  entries.sort((a, b) => compare(a, b, direction));
  body.replaceChildren();
  for (const entry of entries) body.append(entry.row);
  table.classList.add("sorted");
}

function addFilter(table) {
  const input = document.createElement("input");
  input.type = "search";
  input.placeholder = "Show rows with these words";
  input.setAttribute("aria-label", input.placeholder);
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of Array.from(table.tBodies[0].rows)) {
      const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
  table.parentNode.before(input);
}

for (const table of document.querySelectorAll("table")) {
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.textContent = heading.textContent;
    heading.replaceChildren(button);
    heading.addEventListener("click", () => sortBy(table, heading));
  }
  if (table.parentNode.matches(".long")) addFilter(table);
}
