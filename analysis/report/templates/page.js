// What every view uses: the data, elements, addresses and files.

const ABSENT = "–";
const byId = (id) => document.getElementById(id);

// The bytes of a zlib stream that an element holds in base64.
async function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

const parsed = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
const data = parsed(await unpack("packed_data"));
const rowsById = new Map(data.rows.map((row) => [row.id, row]));
const rowsOf = (ids) => (ids ?? "").split(",").flatMap((id) => rowsById.get(id) ?? []);

// The only way in which data enters the page. A string becomes a text node, never markup.
function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const fill = (element, ...children) => element.replaceChildren(...present(children));
const paragraph = (...children) => el("p", {}, children);
const quiet = (...children) => el("p", { className: "quiet" }, children);
const heading = (...children) => el("h2", { tabIndex: -1 }, children);
const button = (text, onclick) => el("button", { type: "button", onclick }, text);
const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 1 });
const breakable = (text) => text.split(/(?<=[:,])/).map((part) => [part, el("wbr")]);

// `kinds` has a class for each column.
function grid(name, header, rows, kinds = []) {
  const line = (tag, cells) =>
    el("tr", {}, cells.map((cell, i) => el(tag, { className: kinds[i] ?? "" }, cell)));
  const body = el("tbody", {}, rows.map((cells) => line("td", cells)));
  const table = el("table", {}, header && el("thead", {}, line("th", header)), body);
  return el("div", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: name }, table);
}

function distinct(rows, key) {
  const values = new Set(rows.map((row) => String(row[key])));
  return [...values].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

// A chosen value that no row has stays in sight, so that an empty view explains itself.
function offer(select, values, chosen, any) {
  const short = (text) => (text.length > 28 ? `${text.slice(0, 27)}…` : text);
  const options = [...new Set(present([values, chosen]))].map((v) => new Option(short(v), v));
  fill(select, any && new Option(any, ""), options);
  select.value = chosen ?? "";
}

// All that a view shows follows from its address: #/VIEW?NAME=VALUE&…
function address(view, state = {}) {
  const query = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  return `#${view}${query.size ? "?" : ""}${query}`;
}

function here() {
  const [, view, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash);
  const id = new URLSearchParams(`id=${view}`).get("id"); // decodeURIComponent may throw
  return { id: id || "/", state: Object.fromEntries(new URLSearchParams(query)) };
}

const remember = (view, state) => history.replaceState(null, "", address(view, state));
const link = (view, state, ...children) => el("a", { href: address(view, state) }, children);
const nameOf = (row) => row.facts.variant + (row.stale ? "†" : "");
const linkTo = (row) => [link("/row", { id: row.id }, breakable(nameOf(row))), !row.verified && " unverified"];

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  el("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function saveButton(name, rows) {
  const text = () => data.csv_header + rows().map((row) => row.csv).join("");
  return button("Save CSV", () => save(name, text()));
}
