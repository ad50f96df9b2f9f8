// Commands to paste into a shell. analysis/report/commands.py has quoted their parts.

function commandBox(text) {
  const code = el("pre", { tabIndex: 0 }, text);
  const copy = button("Copy", () => {
    getSelection().selectAllChildren(code); // where the clipboard is closed, Ctrl-C remains
    navigator.clipboard?.writeText(text);
  });
  const hint = text.includes("path/to/") && quiet("Put the real directory in place of path/to.");
  return [el("div", { className: "command" }, code, copy), hint];
}

// So few cells are one heat, whatever their problems.
function commandFor(rows) {
  if (rows.length === 1 && rows[0].commands.bench) return rows[0].commands.bench;
  const all = (key) => [...new Set(rows.flatMap((row) => row.commands[key] ?? []))];
  const matrices = [...(rows.every((row) => row.peer) ? all("companion") : []), ...all("matrix")];
  return [
    "cat > side-by-side.yaml <<'END'",
    "summary: rows of the report, side by side",
    "matrices:",
    ...matrices.map((matrix) => `  - ${matrix}`),
    "END",
    ["limbench bench --experiment side-by-side.yaml", ...all("options")].join(" "),
  ].join("\n");
}
