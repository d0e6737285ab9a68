// Text from entries and pages only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const word = (constant = "") => constant.replace(/^(ENTRY_KIND|OUTCOME|SOURCE)_/, "").replaceAll("_", " ").toLowerCase();
const count = (value = 0) => Number(value).toLocaleString("en");

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function notify(text, className = "") {
  Object.assign(byId("notice"), { textContent: text, className, hidden: !text });
}

/** Makes an event handler that shows its failure. */
const handler = (work) => async (event) => {
  event?.preventDefault();
  notify("");
  await work().catch((error) => notify(error.message, "error"));
};

const button = (label, work) => Object.assign(element("button", "", label), { onclick: handler(work) });

async function call(rpc, request) {
  // A relative address would inherit any credentials in the page's own, which fetch refuses.
  const response = await fetch(location.origin + location.pathname + rpc, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

const namespace = () => byId("namespace").value;
const filter = () => ({ namespace: namespace(), origin: byId("site").value.trim(), search: byId("search").value });

async function showStats() {
  const stats = await call("Stats", { namespace: namespace() });
  const known = [...byId("namespace").options].map((option) => option.value);
  const fresh = (stats.namespaces ?? []).filter((name) => !known.includes(name));
  byId("namespace").append(...fresh.map((name) => new Option(name)));
  const figures = {
    "Entries": count(stats.entries),
    "Pins": count(stats.pins),
    "Hit rate": `${Math.round(100 * (stats.hitRate ?? 0))}%`,
    "Heals": count(stats.heals),
    "Model calls saved": count(stats.modelCallsSaved),
    "Tokens saved": count(stats.tokensSaved),
  };
  const figure = ([name, value]) => element("div", "", element("dt", "", name), element("dd", "", value));
  byId("stats").replaceChildren(...Object.entries(figures).map(figure));
}

const sites = new Set();
/** The ids of the entries whose history shows, which stays so when the list is drawn again. */
const opened = new Set();
let listing = { next: "" };

async function showEntries(pageToken = "") {
  const mine = (listing = { ...listing });
  const { entries = [], nextPageToken = "" } = await call("List", { filter: filter(), pageToken });
  if (mine !== listing) return;
  if (!pageToken) {
    byId("entries").replaceChildren();
    listing.place = undefined;
  }
  const placeOf = (entry) => `${entry.origin ?? ""}${entry.route ?? ""}`;
  for (const entry of entries.toSorted((a, b) => placeOf(a).localeCompare(placeOf(b)))) {
    if (placeOf(entry) !== listing.place) {
      listing.place = placeOf(entry);
      const heading = Object.assign(element("th", "", listing.place || "Pages without a URL"), { colSpan: 5 });
      byId("entries").append(element("tr", "", heading));
    }
    if (entry.origin) sites.add(entry.origin);
    const row = byId("entries").appendChild(entryRow(entry));
    if (opened.has(entry.id)) showHistory(entry, row).catch(() => opened.delete(entry.id));
  }
  listing.next = nextPageToken;
  byId("sites").replaceChildren(...[...sites].map((site) => new Option(site)));
  byId("more").hidden = !nextPageToken;
  byId("empty").hidden = byId("entries").rows.length > 0;
}

const refresh = () => Promise.all([showStats(), showEntries()]);

function entryRow(entry) {
  const { id, namespace } = entry;
  const kind = word(entry.kind);
  const change = (label, rpc, request) => button(label, () => call(rpc, { namespace, ...request }).then(refresh));
  const actions = [button(entry.heals ? `Heals (${entry.heals})` : "History", () => toggleHistory(entry, row))];
  if (kind === "local" || kind === "model") actions.push(change("Pin", "Keep", { id }));
  if (kind === "ban") actions.push(change("Lift", "Lift", { id }));
  else if (kind !== "refusal") actions.push(change("Reject", "Report", { entryId: id, verdict: "VERDICT_WRONG" }));

  const variables = Object.entries(entry.variables ?? {}).map(([name, value]) => `${name} = ${value}`);
  const scope = [...variables, entry.within && `within ${entry.within}`].filter(Boolean).join(", ");
  const row = element(
    "tr",
    "entry",
    element("td", "", entry.description, element("div", "quiet", scope)),
    element("td", "", element("div", "", entry.element ?? word(entry.outcome)), element("code", "quiet", entry.selector ?? "")),
    element("td", "kind", kind),
    element("td", "number", count(entry.hits)),
    element("td", "actions", ...actions),
  );
  return row;
}

async function toggleHistory(entry, row) {
  if (!opened.delete(entry.id)) await showHistory(entry, row);
  else if (row.nextElementSibling?.className === "history") row.nextElementSibling.remove();
}

async function showHistory({ id, namespace }, row) {
  opened.add(id);
  const { history = [] } = await call("Show", { id, namespace });
  const side = (tag, words = "", selector = "") => element("div", "", element(tag, "", words, " ", element("code", "", selector)));
  const lines = history.flatMap(({ time, what, heal }) => [
    element("div", "quiet", `${new Date(time).toLocaleString()} ${what}`),
    ...(heal ? [side("del", heal.before, heal.selectorBefore), side("ins", heal.after, heal.selectorAfter)] : []),
  ]);
  row.after(element("tr", "history", Object.assign(element("td", "", ...lines), { colSpan: 5 })));
}

async function clearEntries() {
  const request = { filter: filter() };
  const { removed } = await call("Clear", { ...request, dryRun: true });
  if (!confirm(`Remove ${count(removed)} entries? Pins and bans stay.`)) return;
  const cleared = await call("Clear", request);
  await refresh();
  notify(`Removed ${count(cleared.removed)} entries.`);
}

const HIGHLIGHTS = `
  [data-selectord-rank] { outline: 2px dashed #d98a00 !important; outline-offset: 2px !important; }
  [data-selectord-rank="match"] { outline: 3px solid #15994d !important; }`;

/** The frame's sandbox stops scripts, and the inherited policy stops loads. Hints to connect escape both. */
function preview(html, candidates, matched) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const nodes = candidates.map(({ selector, path }) => (selector && !path ? page.querySelector(selector) : null));
  nodes.forEach((node, rank) => {
    node?.setAttribute("data-selectord-rank", matched(candidates[rank]) ? "match" : rank + 1);
    node?.setAttribute("title", `Candidate ${rank + 1}`);
  });
  for (const node of page.querySelectorAll("link, meta, base, script, noscript, template, iframe, frame, object, embed")) {
    node.remove();
  }
  for (const link of page.querySelectorAll("a[href], area[href]")) link.setAttribute("href", "about:srcdoc#");
  page.head.append(Object.assign(page.createElement("style"), { textContent: HIGHLIGHTS }));
  const frame = byId("preview");
  frame.onload = () => {
    const best = frame.contentDocument?.querySelector("[data-selectord-rank=match], [data-selectord-rank='1']");
    if (best) frame.contentWindow.scrollTo(0, best.getBoundingClientRect().top - frame.clientHeight / 2);
  };
  Object.assign(frame, { hidden: false, srcdoc: `<!doctype html>${page.documentElement.outerHTML}` });
}

async function tryDescription() {
  const [html, description, url] = ["html", "description", "url"].map((id) => byId(id).value);
  const question = { url, description, page: { html }, namespace: namespace() };
  const chain = byId("models").checked ? undefined : { models: [] };
  const reply = await call("Resolve", { ...question, chain, explain: true, maxCandidates: 5 });
  const { matches = [], candidates = [] } = reply;
  const matched = (candidate) => matches.some((match) => match.selector === candidate.selector);

  const detail = matches.length ? `source: ${word(reply.source)}` : (reply.reason ?? "");
  byId("outcome").replaceChildren(element("strong", matches.length ? "found" : "error", word(reply.outcome)), ` · ${detail}`);
  const item = (candidate) => {
    const { role, tag, name = "", context, selector, reasons = [] } = candidate;
    const pin = async () => {
      await call("Pin", { ...question, selector });
      await refresh();
      notify(`Pinned “${description}” to ${selector}.`);
    };
    const title = element("div", matched(candidate) ? "found" : "", `${role ?? tag} “${name}”`, context ? ` · ${context}` : "");
    return element("li", "", button("Pin this", pin), title, element("code", "", selector), element("div", "quiet", reasons.join(" · ")));
  };
  byId("candidates").replaceChildren(...candidates.map(item));
  preview(html, candidates, matched);
  await refresh();
}

byId("namespace").append(new Option("(all)", ""));
byId("namespace").onchange = handler(refresh);
byId("filter").oninput = byId("filter").onsubmit = handler(showEntries);
byId("more").onclick = handler(() => showEntries(listing.next));
byId("clear").onclick = handler(clearEntries);
byId("try").onsubmit = handler(tryDescription);
handler(refresh)();
