import { readFileSync, statSync, writeFileSync } from "node:fs";
import { ExpectationFailed, Handoff, KeyConflict, LoginFailed, Source, type Web, WrongState } from "selectord";
import { expect, test } from "./site";

test.beforeEach(({ web, site }) => web.navigate(site.url("/verbs.html")));

test("pointer verbs", async ({ web, page }) => {
  await web.click("#absent", "Preview button");
  await web.rightClick("Preview button");
  await web.doubleClick("Preview button");
  expect(await web.getText("#log")).toBe("click;right;click;click;double;");
  expect(await web.isVisible("#tip")).toBe(false);
  await web.hover("Help button");
  expect(await web.isVisible("#tip")).toBe(true);
  await web.scrollTo("Imprint link");
  await expect(page.locator("#imprint")).toBeInViewport();
});

test("form verbs", async ({ web, page }, { outputDir }) => {
  await expect(web.submitForm("#profile", { timeout: 0 })).rejects.toThrow(/invalid/);
  await web.typeText("Email field", "a@b");
  await web.press("c");
  await web.selectOption("Country dropdown", "France");
  await web.click("Newsletter checkbox");
  await web.screenshot(test.info().outputPath("me.png"));
  await web.uploadFile(`${outputDir}/me.png`, "Avatar");
  await web.submitForm("Email field");
  expect(await page.evaluate("[email.value, country.value, log.textContent]")).toEqual([
    "a@bc",
    "fr",
    "me.png;submitted;",
  ]);
  expect([await web.isChecked("Newsletter checkbox"), await web.isEnabled("Publish button")]).toEqual([true, false]);
});

test("waitFor", async ({ web, page }) => {
  for (const state of ["visible", "hidden"]) {
    await web.click("Synchronise button");
    await web.waitFor("#done", state);
    expect(await page.evaluate("done.hidden")).toBe(state === "hidden");
  }
  await expect(web.waitFor("Preview button", "hidden", { timeout: 100 })).rejects.toThrow(WrongState);
  await expect(web.isVisible("Delete button")).rejects.toThrow(/ambiguous/);
});

test("elements have the same verbs", async ({ web }) => {
  const [, oranges] = await web.getElements("//tr[td]");
  await oranges.click("Delete button");
  expect([await oranges.getText(".price"), await web.getText("#log")]).toEqual(["4", "Oranges;"]);
  expect(await (await web.getElement("Country dropdown")).getInputType()).toBe("select");
  const [free, team] = await (await web.getElement("fieldset")).getOptions();
  await team.click();
  expect([await free.isChecked(), await team.isChecked()]).toEqual([false, true]);
});

test("read", async ({ web }) => {
  const { title, text, controls } = await web.read();
  expect([title, text.includes("Oranges"), text.includes("help desk")]).toEqual(["Verbs", true, false]);
  expect(controls.find(({ label }) => label === "Email")?.selector).toBe("#email");
});

test("a failure is tried once more, and then handed off", async ({ web, page, spy }) => {
  const handoff: Handoff = await web.click("Delete button", { timeout: 0 }).catch((error) => error);
  expect(handoff).toBeInstanceOf(Handoff);
  expect([handoff.url, handoff.options.length, spy.forms.length]).toEqual([page.url(), 2, 2]);
  expect(handoff.screenshot?.subarray(1, 4).toString()).toBe("PNG");
});

test("a row that is recycled as the click arrives is found again", async ({ web, page, site }) => {
  await page.goto(site.url("/rows.html"));
  await page.evaluate("recycleAt('pointerdown')");
  await web.click("Delete button for Oranges");
  expect(await page.evaluate("deleted")).toEqual(["Oranges"]);
});

test("a key acts once", async ({ web }) => {
  expect(await web.click("Preview button", { key: "once" })).toEqual({ status: "done", recorded: false });
  expect(await web.click("Preview button", { key: "once" })).toEqual({ status: "done", recorded: true });
  await expect(web.click("Help button", { key: "once" })).rejects.toThrow(KeyConflict);
  expect(await web.getText("#log")).toBe("click;");
});

test("a failed expectation is uncertain, is not repeated, and bans nothing", async ({ web, spy }) => {
  const slow = () => web.click("Preview button", { expectUrl: true, key: "slow", timeout: 200 });
  await expect(slow()).rejects.toThrow(ExpectationFailed);
  await expect(slow()).rejects.toMatchObject({ status: "uncertain", recorded: true });
  expect(await web.getText("#log")).toBe("click;");
  await web.click("Preview button");
  expect(spy.sources.at(-1)).toBe(Source.CACHE);
  await web.click("Synchronise button", { expect: "All done heading" });
  await web.click("Orders link", { expectUrl: "/orders" });
});

test("a saved login is used until it expires", async ({ web, page, site }, { outputDir: directory }) => {
  let valid = "first";
  site.routes.set("/app", (request, response) =>
    request.headers.cookie === `id=${valid}`
      ? response.end("<h1>Inbox</h1>")
      : response.writeHead(302, { Location: "/login" }).end(),
  );
  site.routes.set("/enter", (_, response) =>
    response.writeHead(302, { Location: "/app", "Set-Cookie": `id=${valid}; HttpOnly` }).end(),
  );
  site.page(`<a href="/enter" onclick="localStorage.theme = 'dark'">Sign in</a>`, "/login");
  const newRun = async (options = {}, login = (web: Web): Promise<unknown> => web.click("Sign in link")) => {
    await page.context().clearCookies();
    await page.evaluate("localStorage.clear()");
    return web.session("me", site.url("/app"), login, { directory, expected: "Inbox heading", ...options });
  };

  expect([await newRun(), await newRun()]).toEqual(["logged in", "restored"]);
  expect(await page.evaluate("localStorage.theme")).toBe("dark");
  valid = "second";
  expect([await newRun(), await newRun({ fresh: true })]).toEqual(["logged in", "logged in"]);
  expect(statSync(`${directory}/me.json`).mode & 0o777).toBe(0o600);
  expect(readFileSync(`${directory}/.gitignore`, "utf8")).toContain("/me.json");
  writeFileSync(`${directory}/me.json`, "");
  await expect(newRun({ checkTimeout: 600 }, async () => {})).rejects.toThrow(LoginFailed);
});
