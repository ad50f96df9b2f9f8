// The table of all rows. DataTables sorts, searches and pages it; the address holds its state.

const FILTERS = ["op", "bits", "params", "family", "gpu"];
const picked = new Set();
let speedsTable;

// Text reaches DataTables only as a node, since it would take a string for HTML.
function column(name, title, shown, className = "") {
  const render = (_, purpose, row) => {
    if (purpose === "display") return el("span", {}, shown(row) ?? ABSENT);
    return purpose === "filter" ? "" : row[name];
  };
  const isNumber = className === "number";
  const order = { type: isNumber ? "num" : "string", orderSequence: isNumber ? ["desc", "asc"] : ["asc", "desc"] };
  return { name, title, data: null, render, className, ...order };
}

function tickBox(row) {
  const onchange = ({ target }) => {
    target.checked ? picked.add(row.id) : picked.delete(row.id);
    if (picked.size > 2) picked.delete([...picked][0]);
    afterChange();
  };
  const onkeydown = ({ key }) => {
    if (key === "Enter") byId("speeds_actions").querySelector("a")?.click();
  };
  return el("input", { type: "checkbox", value: row.id, ariaLabel: `Compare ${nameOf(row)}`, onchange, onkeydown });
}

const fact = (name) => (row) => row.facts[name];
const COLUMNS = [
  { ...column("id", "tick", tickBox), orderable: false },
  column("variant", "variant", linkTo, "long"),
  column("ops_per_s", "throughput", fact("throughput"), "number"),
  column("op", "operation", fact("op")),
  column("params", "modulus", fact("params")),
  column("bits", "width", (row) => row.bits, "number"),
  column("binding", "binding", fact("binding")),
  column("batch", "batch", fact("batch"), "number"),
  column("latency_s", "latency", fact("latency"), "number"),
  column("share_of_ceiling", "reached", fact("reached"), "number"),
  column("gpu", "GPU", (row) => row.gpu.replace(/^NVIDIA /, "")),
];
const indexOf = (name) => COLUMNS.findIndex((each) => each.name === name);
const BY_PROBLEM = "op,bits,params,-ops_per_s";
const filters = () => Object.fromEntries(new FormData(byId("speeds_form")));

function orderIn(sort) {
  const keys = sort.split(",").map((key) => [indexOf(key.replace(/^-/, "")), key.startsWith("-") ? "desc" : "asc"]);
  return keys.filter(([index]) => index > 0);
}

function afterChange() {
  const sort = speedsTable.order().map(([index, way]) => (way === "desc" ? "-" : "") + COLUMNS[index].name).join();
  const page = speedsTable.page() && speedsTable.page() + 1;
  const ids = [...picked].join();
  if (here().id === "/speeds") remember("/speeds", { ...filters(), sort: sort !== BY_PROBLEM && sort, page, pick: ids });
  for (const box of byId("speeds_table").querySelectorAll("input")) box.checked = picked.has(box.value);
  const hint = picked.size ? `Tick a row to compare with ${nameOf(rowsOf(ids)[0])}.` : "Tick two rows to compare them.";
  fill(
    byId("speeds_actions"),
    saveButton("speeds.csv", () => speedsTable.rows({ search: "applied" }).data().toArray()),
    picked.size === 2 ? link("/compare", { ids }, "Compare the two ticked rows (Enter)") : el("span", {}, hint),
  );
}

function applyFilters() {
  const { q, ...chosen } = filters();
  const words = q.toLowerCase().split(/\s+/);
  const passes = (_, row) =>
    FILTERS.every((key) => !chosen[key] || String(row[key]) === chosen[key]) &&
    words.every((word) => `${nameOf(row)} ${row.op} ${row.params}`.toLowerCase().includes(word));
  return speedsTable.search(passes);
}

// The library is unpacked only now, so that it does not delay the opening view.
async function makeTable() {
  const code = new Blob([await unpack("packed_library")], { type: "text/javascript" });
  const { jQuery } = await import(URL.createObjectURL(code));
  const table = jQuery(byId("speeds_table")).DataTable({
    data: data.rows,
    columns: COLUMNS,
    pageLength: 50,
    autoWidth: false,
    layout: { topStart: null, topEnd: null },
    language: { entries: { _: "rows", 1: "row" }, zeroRecords: "No row passes these filters." },
  });
  Object.assign(byId("speeds_table").parentElement, { tabIndex: 0, role: "region", ariaLabel: "All speeds" });
  byId("speeds_form").oninput = () => applyFilters().draw();
  return table.on("draw", afterChange);
}

let making;

async function showSpeeds(_, state) {
  speedsTable = await (making ??= makeTable());
  const fields = byId("speeds_form").elements;
  for (const key of FILTERS) offer(fields[key], distinct(data.rows, key), state[key], "any");
  fields.q.value = state.q ?? "";
  picked.clear();
  for (const row of rowsOf(state.pick).slice(0, 2)) picked.add(row.id);
  applyFilters().order(orderIn(state.sort ?? BY_PROBLEM)).draw();
  speedsTable.page(Math.max(0, parseInt(state.page) - 1 || 0)).draw("page");
}
