export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export function round(value) {
  return Number(value.toPrecision(3)).toLocaleString("en-US");
}

/** Prints a Markdown table. The first row is its head. */
export function printTable(title, rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column]).length)));
  const line = (row) => `| ${row.map((cell, column) => String(cell).padEnd(widths[column])).join(" | ")} |`;
  const rule = widths.map((width) => "-".repeat(width));
  console.log(`\n${title}\n\n${[rows[0], rule, ...rows.slice(1)].map(line).join("\n")}`);
}
