import assert from "node:assert/strict";
import { test } from "node:test";
import { readCsv } from "./demo/read_csv.js";

const plain = "size,mass,kind\n1,0.5,cat\n2,-1.25,dög\n3,1234.5,cat\n4,2e3,dög\n5,.75,cat\n";
const rows = [
  [1, 0.5, "cat"],
  [2, -1.25, "dög"],
  [3, 1234.5, "cat"],
  [4, 2000, "dög"],
  [5, 0.75, "cat"],
];
const german = plain.replaceAll(",", ";").replaceAll(".", ",");
const withoutHeader = (text) => text.slice(text.indexOf("\n") + 1);
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

const alike = {
  "plain text": plain,
  "a byte-order mark and CRLF": `\ufeff${plain.replaceAll("\n", "\r\n")}`,
  "mixed line ends": plain.replace("\n", "\r\n").replace("cat\n", "cat\r"),
  "UTF-16 with tabs": utf16(plain.replaceAll(",", "\t")),
  "big-endian UTF-16": utf16(plain).swap16(),
  "semicolons and decimal commas": german,
  "thousands separators": german.replace("1234,5", "1.234,5"),
  "Excel's sep line and a title": `sep=;\nAnimals;;\n${german}`,
  quotes: plain.replace(/[^,\n]+/g, '"$&"').replace("1234.5", "1,234.5"),
  "spaces before quotes": plain.replace(/,([^,\n]+)/g, ', "$1"'),
  "blank rows and columns": plain.replaceAll("\n", ",\n\n,,,\n"),
  "pandas' row numbers": plain
    .trim()
    .split("\n")
    .map((line, index) => `${index || ""},${line}`)
    .join("\n"),
  "decomposed accents": plain.replace("ö", "o\u0308"),
};
for (const [form, content] of Object.entries(alike)) {
  test(`the demo reads ${form}`, () => assert.deepEqual(readCsv(content), { names: ["size", "mass", "kind"], rows }));
}

test("the demo keeps the first row of a file without a header", () => {
  for (const text of [plain, german])
    assert.deepEqual(readCsv(withoutHeader(text)), { names: ["column 1", "column 2", "column 3"], rows });
});

test("the demo takes a target of numbers as numbers", () => {
  assert.deepEqual(
    readCsv("x,y\n1,10\n2,9\n3,8\n4,7\n5,6").rows.map(([, y]) => y),
    [10, 9, 8, 7, 6],
  );
});

const refused = {
  "an empty file": ["\n \n", /empty/],
  "one column": ["x\n1\n2\n", /one column/],
  "too few rows": ["x,y\n1,2\n", /1 row of data; expected at least 5/],
  "an empty cell": [plain.replace("\n2,-1.25", "\n\n2,"), /^Row 4, column “mass”: the value is missing/],
  "an empty cell in the first row": [withoutHeader(plain).replace("0.5", ""), /^Row 1, column “column 2”/],
  "a missing label": [plain.replace("dög", "NA"), /^Row 3, column “kind”: the value is missing \(“NA”\)/],
  "a unit": [plain.replace("0.5", "0.5 kg"), /^Row 2, column “mass”: expected a number, found “0.5 kg”/],
  hexadecimal: [plain.replace("0.5", "0x10"), /^Row 2, column “mass”: expected a number/],
  "a number too large for float32": [plain.replace("2e3", "2e39"), /^Row 5, column “mass”: expected a number within/],
  "both decimal marks": [german.replace("0,5", "0.5"), /^Row 2, column “mass”: expected a number with “,”/],
  "an undecidable decimal mark": [
    "x;y\n1;2\n1,234;2\n3;2\n4;2\n5;2",
    /^Row 3, column “x”: “1,234” could have decimals or thousands/,
  ],
  "percentages as the target": ["x,y\n1,1%\n2,2%\n3,1%\n4,2%\n5,1%", /^Row 2, column “y”: expected a number/],
  "a short row": [plain.replace(",-1.25", ""), /^Row 3 has 2 cells, but row 1 has 3/],
  "a long row": [plain.replace("-1.25", "-1,25"), /^Row 3 has 4 cells/],
  "an open quote": [plain.replace("dög", '"dög'), /^Row 3 has a quote/],
  "two spellings of a class": [plain.replace("cat", "Cat"), /^Row 4, column “kind”: “cat” is “Cat”/],
  "one class": [plain.replaceAll("dög", "cat"), /always “cat”/],
  "Windows-1252": [Buffer.from(plain, "latin1"), /^Line 3 is not UTF-8/],
};
for (const [form, [content, message]] of Object.entries(refused)) {
  test(`the demo refuses ${form}`, () => assert.throws(() => readCsv(content), { message }));
}
