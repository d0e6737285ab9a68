import { Ambiguous, DaemonError, find as findIn, NotActionable, NotFound, Source } from "selectord";
import { expect, test } from "./site";

const rowOf = (button: Element) => button.closest("tr")?.cells[0].textContent;

test("gives a native locator, and sends only the digest id while the page stands still", async ({
  page,
  site,
  find,
  spy,
}) => {
  await page.goto(site.url("/verbs.html"));
  await expect(await find("Preview button")).toHaveText("Preview");
  await (await find("Preview button")).click();
  await expect(await find("#log")).toHaveText("click;");
  expect(spy.sources).toEqual([Source.LOCAL, Source.CACHE, Source.SELECTOR]);
  expect(spy.forms).toEqual(["patch", "digestId", "patch"]);
});

test("a repeated search notices an element that a style rule has hidden", async ({ page, site, find }) => {
  await page.goto(site.page("<style></style><button>Save</button>"));
  await find("Save button");
  await expect(await find("Save button")).toHaveText("Save");
  await page.evaluate("document.styleSheets[0].insertRule('button { visibility: hidden }')");
  await expect(find("Save button", { timeout: 300 })).rejects.toThrow(NotActionable);
});

test("each outcome has its own error", async ({ page, site, find }) => {
  await page.goto(site.url("/verbs.html"));
  await expect(find("Shopping cart link", { timeout: 0 })).rejects.toThrow(NotFound);
  await expect(find("Publish button", { action: "click", timeout: 0 })).rejects.toThrow(NotActionable);
  await expect(find("a[", { syntax: "css" })).rejects.toThrow(DaemonError);
  const ambiguous = find("Delete button", { timeout: 0 });
  await expect(ambiguous).rejects.toThrow(Ambiguous);
  for (const option of [/\d\. .*Apples/, /\d\. .*Oranges/]) await expect(ambiguous).rejects.toThrow(option);
});

test("findAll, scopes and variables", async ({ page, site, find, findAll }) => {
  await page.goto(site.url("/verbs.html"));
  const buttons = [
    ...(await findAll("Delete buttons")),
    await findIn(page.getByRole("row", { name: "Apples" }), "Delete button"),
    await find("Delete button for %fruit%", { variables: { fruit: "Oranges" } }),
  ];
  const rows = await Promise.all(buttons.map((button) => button.evaluate(rowOf)));
  expect(rows).toEqual(["Apples", "Oranges", "Apples", "Oranges"]);
  expect(await findAll(".absent", { timeout: 0 })).toEqual([]);
});

test("waits through a navigation, for the element to become usable", async ({ page, site, find }) => {
  site.page("<button id=pay disabled>Pay</button><script>setTimeout(() => pay.disabled = false, 200)</script>", "/b");
  await page.goto(site.page("<script>setTimeout(() => location = '/b', 200)</script>"));
  expect(await (await find("Pay button", { action: "click" })).isEnabled()).toBe(true);
});

test("follows shadow roots and a cross-origin frame", async ({ page, site, find }) => {
  await page.goto(site.url("/nested.html"));
  for (const [name, clicked] of Object.entries({ Cancel: "light", Continue: "slotted", Download: "inner" })) {
    await (await find(`${name} button`, { action: "click" })).click();
    expect(await page.evaluate("window.clicked")).toBe(clicked);
  }
  await (await find("Delete button for Pears")).click();
  const frame = page.frames()[1];
  await frame.evaluate("changes.recycle()");
  await (await find("Delete button for Plums")).click();
  expect(await frame.evaluate("deleted")).toEqual(["Pears", "Plums"]);
});

for (const change of ["move", "recycle", "rebuild", "remove"]) {
  test(`the right row or none, if rows ${change} between find and click`, async ({ page, site, find }) => {
    await page.goto(site.url("/rows.html"));
    const button = await find("Delete button for Oranges");
    await page.evaluate(`changes.${change}()`);
    const expected = await button.click({ timeout: 500 }).then(
      () => ["Oranges"],
      () => [],
    );
    expect(await page.evaluate("deleted")).toEqual(expected);
  });
}

test("looks again if rows are recycled while the daemon answers", async ({ page, site, find, spy }) => {
  await page.goto(site.url("/rows.html"));
  spy.beforeNextAnswer = () => page.evaluate("changes.recycle()");
  expect(await (await find("Delete button for Oranges")).evaluate(rowOf)).toBe("Oranges");
});

test("typed text is in no request", async ({ page, site, web, spy }) => {
  await page.goto(site.url("/typed.html"));
  const typed = {
    "Password field": "hunter2-Xq7",
    "Message editor": "behind the Vermeer",
    "Nickname field": "Quetzal",
  };
  for (const [field, text] of Object.entries(typed)) await web.typeText(field, text, { key: field });
  await web.click("Reveal button");
  await web.read();
  await expect(page.locator("#echo")).toHaveText("hunter2-Xq7");
  expect(spy.sent).toContain("Reveal");
  expect(spy.sent).not.toMatch(/hunter2|Vermeer|Quetzal/);
});
