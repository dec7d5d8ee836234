import { columnNames, numericColumns, toDataset } from "./data/columns";
import type { Dataset } from "./data/dataset";
import { readTable, seemsToHaveHeader, type Table } from "./data/table";
import { toys } from "./data/toys";
import { count, messageOf, quoted, shortened } from "./format";
import { byId, html } from "./views/dom";

const maxMegabytes = 20;

const source = byId<HTMLSelectElement>("source");
const picker = byId<HTMLInputElement>("file");
const target = byId<HTMLSelectElement>("target");
const header = byId<HTMLInputElement>("header");
const fileOption = html("option", { value: "file" });
const inputBoxes = () => [...byId("inputs").querySelectorAll("input")];

function describe({ train, heldOut, features, target, classes }: Dataset): string {
  const task = classes ? count(classes.length, "class", "classes") : `a regression of ${quoted(target)}`;
  return `${count(train.y.length + heldOut.y.length, "row")}, ${count(features.length, "input")}, ${task}.`;
}

function listColumns(table: Table, chosenTarget: number): void {
  const names = columnNames(table, header.checked).map((name) => shortened(name, 60));
  const numeric = numericColumns(table, header.checked);
  target.replaceChildren(...names.map((name) => html("option", {}, name)));
  target.selectedIndex = chosenTarget;
  const tick = (name: string, column: number) =>
    html(
      "label",
      { class: "tick" },
      Object.assign(html("input", { type: "checkbox" }), { checked: numeric.includes(column) }),
      name,
    );
  byId("inputs").replaceChildren(...names.map(tick));
}

/** Reads the columns that are chosen, and says what of the file goes unused. */
function readChosen(table: Table): { data: Dataset; notes: string[] } {
  const boxes = inputBoxes();
  boxes.forEach((box, column) => box.parentElement?.toggleAttribute("hidden", column === target.selectedIndex));
  const others = [...boxes.keys()].filter((column) => column !== target.selectedIndex);
  const inputs = others.filter((column) => boxes[column].checked);
  const data = toDataset(table, { header: header.checked, target: target.selectedIndex, inputs });

  const names = columnNames(table, header.checked);
  const unused = others.filter((column) => !boxes[column].checked).map((column) => quoted(names[column]));
  if (table.titles > 0) unused.unshift(`${count(table.titles, "line")} above the table`);
  return { data, notes: unused.length > 0 ? [`Not used: ${shortened(unused.join(", "), 200)}.`] : [] };
}

function onFile(open: (file: File) => void): void {
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) open(picker.files[0]);
    picker.value = ""; // so that the same file can be chosen again once it is corrected
  });
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop" && event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
    });
  }
}

/** Calls `use` now and whenever the choice of data changes, with the data or the reason why there are none. */
export function watchData(use: (data: Dataset | Error) => void): void {
  let table: Table | Error = new Error("No file is chosen.");

  function load() {
    if (!fileOption.selected) return { data: toys[source.value](), notes: [] };
    if (table instanceof Error) throw table;
    return readChosen(table);
  }

  function refresh() {
    byId("columns").hidden = !fileOption.selected || table instanceof Error;
    try {
      const { data, notes } = load();
      byId("summary").textContent = [describe(data), ...notes].join(" ");
      use(data);
    } catch (error) {
      byId("summary").textContent = "";
      use(new Error(messageOf(error)));
    }
  }

  onFile(async (file) => {
    try {
      if (file.size > maxMegabytes * 1e6)
        throw new Error(`The file has ${count(file.size, "byte")}; this page takes at most ${maxMegabytes} MB.`);
      table = readTable(new Uint8Array(await file.arrayBuffer()));
      header.checked = seemsToHaveHeader(table);
      listColumns(table, table.rows[0].cells.length - 1);
    } catch (error) {
      table = new Error(messageOf(error));
    }
    fileOption.textContent = file.name;
    source.append(fileOption);
    fileOption.selected = true;
    refresh();
  });
  header.addEventListener("change", () => {
    if (!(table instanceof Error)) listColumns(table, target.selectedIndex);
  });
  for (const control of [source, byId("columns")]) control.addEventListener("change", refresh);
  source.append(...Object.keys(toys).map((name) => html("option", {}, name)));
  refresh();
}
