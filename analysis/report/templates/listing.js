// A row's SASS with its source. harness/store/listings.py describes the packed form.

async function unpackListing(index) {
  const bytes = await unpack(`listing_${index}`);
  let next = bytes.indexOf(10);
  const head = parsed(bytes.subarray(0, next));
  let at = 0;
  const code = head.shape.map((shape, i) => ({
    address: (at += head.advance[i]),
    skipped: i > 0 && head.advance[i] > 16,
    times: head.times[i],
    text: head.shapes[shape].replaceAll("R#", () => `R${bytes[++next]}`),
    // Neighbours from one line name it once.
    sources: head.place[i] === head.place[i - 1] ? null : head.places[head.place[i]],
  }));
  return { ...head, code };
}

function sourceCells(lines) {
  if (!lines.length) return [ABSENT, ""];
  const [[file, line, text], ...callers] = lines;
  const calls = callers.map(([file, line, text]) => `   ← ${file}:${line}  ${text}`).join("");
  const place = el("span", { title: file }, `${file.split("/").pop()}:${line}`);
  return [place, [text, el("span", { className: "caller" }, calls)]];
}

function extentOf({ steps, distinct, issued, code }) {
  const work = steps > 1 ? `${steps} operations, which are one trip of the timed loop` : "one operation";
  const said = `One thread's instructions for ${work}. Each stands once, with the times that it is issued.`;
  if (code.length === distinct) return quiet(said);
  const share = Math.floor((100 * code.reduce((sum, each) => sum + each.times, 0)) / issued);
  const cut = `This listing is cut: it has the ${number(code.length)} busiest of ${number(distinct)} instructions`;
  return [quiet(said), paragraph(el("strong", {}, cut), `, which make up ${share}% of those counted.`)];
}

function lackOfListing(row) {
  if (row.peer) return "A peer's code is not stored.";
  if (row.device !== "gpu" || !row.mix) return "The run has no SASS for this row.";
  if (row.has_listing) return "The run has this listing, but the report had no room for it.";
  return "The run of this row stored no listing.";
}

async function listingOf(row) {
  if (row.listing === null) return paragraph(lackOfListing(row));
  const listing = await unpackListing(row.listing);
  const lines = listing.code.map(({ address, times, text, sources }) => [
    address.toString(16).padStart(4, "0"),
    number(times),
    text,
    ...(sources ? sourceCells(sources.map((index) => listing.lines[index])) : ["", ""]),
  ]);
  const box = grid("SASS", ["address", "times", "instruction", "line", "source"], lines, ["", "number"]);
  box.classList.add("listing");
  const shown = box.querySelectorAll("tbody tr");
  listing.code.forEach(({ skipped }, i) => skipped && shown[i].classList.add("skipped"));
  return [extentOf(listing), box];
}
