// Drives the page that `npx vite build wasm/demo` leaves in build-wasm/demo.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import * as ort from "onnxruntime-web";
import { launchChromium, serve, visit } from "./demo/browser.js";

ort.env.wasm.numThreads = 1;
let browser, site;

before(async () => {
  site = await serve({ "/some/folder/": "build-wasm/demo" });
  browser = await launchChromium();
});

after(async () => {
  site?.close();
  await browser?.close();
});

async function withPage(url, use) {
  const { page, problems, requests } = await visit(browser, url);
  try {
    await use(page, requests);
  } finally {
    await page.context().close();
    assert.deepEqual(problems, []);
  }
}

const demoTest = (name, use) => test(name, () => withPage(`${site.origin}/some/folder/`, use));
const press = (page, name) => page.getByRole("button", { name }).click();
const textOf = (page, selector) => page.locator(`${selector}:not(:empty)`).textContent();

async function chooseCsv(page, name, text) {
  await page.setInputFiles("#file", { name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await page.locator("#source option", { hasText: name }).waitFor({ state: "attached" });
}

async function train(page) {
  await page.getByLabel("Steps").selectOption("500");
  await press(page, "Train");
  await page.locator("#graph svg, #error:not(:empty)").waitFor();
  assert.equal(await page.textContent("#error"), "");
}

async function download(page, extension) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, `Download .${extension}`)]);
  assert.equal(file.suggestedFilename(), `model.${extension}`);
  return readFile(await file.path());
}

/** Runs the downloaded file here, on the raw rows that the page lists, and expects the page's predictions. */
async function assertFileAgreesWithPage(page) {
  const cells = async (kind) => (await page.locator(`#predictions td.${kind}`).allTextContents()).map(Number);
  const [inputs, expected] = [await cells("input"), await cells("predicted")];
  const rows = await page.locator("#predictions tbody tr").count();
  assert.equal(rows, 6);
  const session = await ort.InferenceSession.create(await download(page, "onnx"));
  const outputs = await session.run({
    features: new ort.Tensor(new Float32Array(inputs), [rows, inputs.length / rows]),
  });
  const actual = outputs[session.outputNames[0]].data;
  await session.release();
  assert.equal(actual.length, expected.length);
  expected.forEach((value, index) =>
    assert.ok(
      Math.abs(actual[index] - value) < 1e-4 * Math.max(1, Math.abs(value)),
      `${actual[index]} is not ${value}`,
    ),
  );
}

const metadataOf = (model) => Object.fromEntries(model.metadataProps.map(({ key, value }) => [key, value]));

demoTest("a toy set trains, and its downloaded files are the trained net", async (page, requests) => {
  await page.getByLabel("Data set").selectOption("Moons");
  await train(page);
  const losses = (await page.locator("#loss .legend span").allTextContents()).map((text) =>
    Number(text.split(" ").at(-1)),
  );
  assert.ok(losses.length === 2 && losses.every((loss) => loss < Math.log(2) / 5), `the losses end at ${losses}`);
  const heights = await page
    .locator("#loss polyline")
    .first()
    .evaluate((line) => Array.from(line.points, ({ y }) => y));
  assert.ok(heights.length > 50 && heights.at(-1) > heights[0] + 50, "the curve goes down");
  assert.ok(parseFloat(await textOf(page, "#score")) > 95);

  await assertFileAgreesWithPage(page);
  const model = JSON.parse(await download(page, "json"));
  const operators = model.graph.node.map(({ opType }) => opType);
  assert.deepEqual(await page.locator("#graph .name").allTextContents(), ["features", ...operators, "probabilities"]);
  assert.deepEqual(metadataOf(model), { csv_columns: '["x","y"]', csv_classes: '["upper","lower"]', target: "class" });

  const fetchedRuntime = () => requests.some((url) => /\/ort[-.]/.test(url));
  assert.ok(!fetchedRuntime());
  await press(page, "Check in ONNX Runtime");
  assert.match(await textOf(page, "#verdict:is(.agrees, .fails)"), /Agrees on 120 rows: largest difference \d/);
  assert.ok(fetchedRuntime());
});

demoTest("a regression on a spreadsheet's CSV takes raw columns and predicts in the target's units", async (page) => {
  const rows = Array.from({ length: 100 }, (_, index) => [
    1000 + 40 * (index % 7) + 3 * index,
    5000 + index,
    (index % 7) + 0.5,
  ]);
  await chooseCsv(
    page,
    "prices.csv",
    `\ufeffprice;area;rooms\r\n${rows.map((row) => row.join(";").replace(".", ",")).join("\r\n")}`,
  );
  await page.getByLabel("Target").selectOption("price");
  assert.equal(await textOf(page, "#summary"), "100 rows, 2 inputs, a regression of “price”.");
  await page.getByLabel("Activation").selectOption("GELU");
  await train(page);
  await assertFileAgreesWithPage(page);
  const [area, rooms, , predicted] = (await page.locator("#predictions tbody tr:first-child td").allTextContents()).map(
    Number,
  );
  assert.ok(Math.abs(predicted - (1000 + 40 * (rooms - 0.5) + 3 * (area - 5000))) < 10);
});

demoTest("markup in a file is shown as text", async (page) => {
  const [feature, target, ...labels] = [
    "<img src=x onerror=alert(1)>",
    "</select><i>kind</i>",
    "<i>a</i>",
    "<script>alert(2)</script>",
  ];
  const rows = Array.from({ length: 40 }, (_, index) => `${index % 2},${index},${index % 3},${labels[index % 2]}`);
  await chooseCsv(page, "<i>.csv", [`${feature},b,c,${target}`, ...rows].join("\n"));
  await train(page);
  assert.deepEqual(await page.locator("#predictions th").allTextContents(), [
    feature,
    "b",
    "c",
    target,
    ...labels.map((label) => `P(${label})`),
  ]);
  for (const text of [target, ...labels]) assert.ok((await page.textContent("#fit")).includes(text));
  assert.equal(await page.locator("main :is(img, i, script)").count(), 0);
  assert.deepEqual(JSON.parse(metadataOf(JSON.parse(await download(page, "json"))).csv_classes), labels);
});

demoTest("a dropped file with a missing cell is refused until its column is left out", async (page) => {
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["a,b,y\n1,2,3\n\n2,,4\n3,4,5\n4,5,6\n5,6,7\n"], "gaps.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  assert.match(await textOf(page, "#error"), /^Row 4, column “b”: the value is missing/);
  assert.ok(await page.locator("#train").isDisabled());
  await page.getByText("Input columns").click();
  await page.getByLabel("b", { exact: true }).uncheck();
  assert.equal(await textOf(page, "#summary"), "5 rows, 1 input, a regression of “y”. Not used: “b”.");
  assert.ok(await page.locator("#train").isEnabled());
});

demoTest("other data end a run, and Stop exports the net as it is", async (page) => {
  // A long run of a wide net, so that it is still going at the next click.
  for (const [id, value] of Object.entries({ steps: "50000", width: "128" })) await page.selectOption(`#${id}`, value);
  await press(page, "Train");
  await textOf(page, "#progress");
  await page.getByLabel("Data set").selectOption("Wave");
  await press(page, "Train");
  await press(page, "Stop");
  await page.locator("#graph svg").waitFor();
  assert.doesNotMatch(await textOf(page, "#progress"), /^step 50,000/);
  assert.match(await textOf(page, "#score"), /RMS error/);
  await assertFileAgreesWithPage(page);
});

test("a plain page trains without a bundler, under a strict Content-Security-Policy", async (t) => {
  const folders = { "/gradcast/": "build-wasm/package", "/page/": "tests/wasm/demo/plain" };
  const plain = await serve(folders, { "Content-Security-Policy": "default-src 'self' 'wasm-unsafe-eval'" });
  t.after(plain.close);
  await withPage(`${plain.origin}/page/`, async (page) => {
    const predictions = JSON.parse(await textOf(page, "output"));
    [0, 1, 1, 0].forEach((value, index) => assert.ok(Math.abs(predictions[index] - value) < 0.05, `${predictions}`));
  });
});
