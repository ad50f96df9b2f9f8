// One row in full, and two rows side by side.

const NO_SUCH_ROW = "This report has no such row. The address may be from another report.";
const problemOf = (row) => `${row.op} on ${row.facts.params}`;
const part = (title, ...children) => el("div", {}, el("h3", {}, title), children);
const bar = (share) => el("meter", { value: share, ariaHidden: "true" });
const percent = (share) => `${Math.round(100 * share)}%`;

// The ratio from the newest heat in which both took turns. Other rows have none.
function contest(a, b) {
  const heat = data.heats.findLast(({ ids }) => ids.includes(a.id) && ids.includes(b.id));
  if (!heat || a === b) return null;
  const [i, j] = [a, b].map((row) => heat.ids.indexOf(row.id)).sort((x, y) => x - y);
  const [ratio, differs] = heat.ratios[i][j - i - 1];
  const [faster, slower] = [i, j].map((place) => rowsById.get(heat.ids[place]));
  return { faster, slower, ratio, differs, run: heat.run, speeds: [heat.speeds[i], heat.speeds[j]] };
}

// A line for each name that any of the rows has.
function across(rows, valuesOf, shown = (value) => value) {
  const columns = rows.map((row) => new Map(valuesOf(row)));
  const names = new Set(columns.flatMap((column) => [...column.keys()]));
  const cell = (column, name) => (column.has(name) ? shown(column.get(name)) : ABSENT);
  return [...names].map((name) => [name, ...columns.map((column) => cell(column, name))]);
}

function factsPart(title, rows, header) {
  const lines = across(rows, (row) => Object.entries(row.facts), breakable);
  const box = grid(title, header, lines.filter(([name]) => name !== "variant"), ["", "long", "long"]);
  return el("div", { className: "facts" }, part(title, box));
}

function pipesPart(rows, header) {
  const lines = across(rows, (row) => Object.entries(row.pipes), (share) => [bar(share), percent(share)]);
  if (!lines.length) return null;
  const note = quiet("The share of the time for which each is busy. Register reads are an estimate, and set no ceiling.");
  return part("Pipes", grid("Pipes", header, lines), note);
}

function mixPart(rows, header) {
  const mixOf = (row) => Object.entries(row.mix ?? {});
  const most = Math.max(...rows.flatMap(mixOf).map(([, count]) => count));
  const lines = across(rows, mixOf, (count) => [bar(count / most), number(count)]);
  if (!lines.length) return null;
  const doubtful = rows.some((row) => row.mix && !row.static);
  const notes = [...new Set(rows.flatMap((row) => row.notes))];
  return part(
    "Instruction mix",
    grid("Instruction mix", header, lines),
    quiet("For one operation, over all its threads."),
    doubtful && quiet("Some branches depend on the data, so this is one way through the code, and no exact count."),
    notes.length > 0 && el("details", {}, el("summary", {}, "What the count assumes"), notes.map((note) => quiet(note))),
  );
}

async function showRow(view, state) {
  const [row] = rowsOf(state.id);
  if (!row) return fill(view, heading("No such row"), paragraph(NO_SUCH_ROW));
  const { op, params, gpu, id } = row;
  const knobs = row.knobs.length > 0 && part("Knobs", grid("Knobs", null, row.knobs, ["", "", "long"]));
  const hasSass = row.commands.sass && row.mix;
  const listing = await listingOf(row);
  if (here().state.id !== state.id) return;
  fill(
    view,
    heading(breakable(nameOf(row)), `, ${problemOf(row)}`),
    row.summary && paragraph(row.summary),
    row.citation && quiet(row.citation),
    el(
      "p",
      { className: "actions" },
      link("/speeds", { op, params, gpu, pick: id }, "Compare with another row"),
      saveButton("row.csv", () => [row]),
    ),
    el(
      "div",
      { className: "columns" },
      factsPart("Measurement", [row]),
      el("div", {}, knobs, pipesPart([row])),
      mixPart([row]),
    ),
    part("Repeat the measurement", commandBox(commandFor([row]))),
    part(
      "SASS",
      listing,
      hasSass && [quiet("This prints the whole listing from today's source, without a GPU:"), commandBox(row.commands.sass)],
    ),
  );
}

function verdictOn(a, b) {
  const found = contest(a, b);
  if (!found) {
    const why = "A ratio needs both to have taken turns in one heat of one run, so there is none.";
    const elsewhere = a.gpu !== b.gpu && " No run spans two GPUs: this command uses the one at hand.";
    return paragraph(el("strong", {}, "Not measured together. "), why, elsewhere);
  }
  const [faster, slower] = found.faster === a ? "AB" : "BA";
  const said = found.differs ? `${faster} is ${found.ratio} as fast as ${slower}.` : "No difference.";
  const words = { op: "operation", params: "modulus", binding: "binding" };
  const unlike = Object.keys(words).filter((key) => a.facts[key] !== b.facts[key]);
  return paragraph(
    el("strong", {}, said),
    !found.differs && ` ${faster} over ${slower} is ${found.ratio}, and that interval includes 1.`,
    ` The two took turns in ${found.run}, at ${found.speeds.join(" and ")}. The brackets hold the 95% interval.`,
    unlike.length > 0 && ` They differ in ${unlike.map((key) => words[key]).join(" and ")}.`,
  );
}

function showComparison(view, state) {
  const rows = [...new Set(rowsOf(state.ids))];
  if (rows.length !== 2) return fill(view, heading("No such pair"), paragraph(NO_SUCH_ROW));
  const header = ["", "A", "B"];
  const knobs = across(rows, (row) => row.knobs);
  fill(
    view,
    heading("Two rows compared"),
    rows.map((row, i) => paragraph(`${"AB"[i]}: `, linkTo(row), `, ${problemOf(row)}`)),
    el("div", { className: "verdict" }, verdictOn(...rows)),
    paragraph(saveButton("comparison.csv", () => rows)),
    part("Measure them together", commandBox(commandFor(rows))),
    el(
      "div",
      { className: "columns" },
      factsPart("Each one's newest measurement", rows, header),
      el("div", {}, knobs.length > 0 && part("Knobs", grid("Knobs", header, knobs)), pipesPart(rows, header)),
      mixPart(rows, header),
    ),
  );
}
