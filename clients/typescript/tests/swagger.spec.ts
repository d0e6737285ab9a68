// Swagger UI, a React application, by description and with no model.

import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "./site";

const responses = { 200: { description: "OK" } };
const id = { name: "petId", in: "path", required: true, schema: { type: "integer" } };
const body = { content: { "application/json": { schema: { type: "object", example: { name: "Rex" } } } } };
const spec = {
  openapi: "3.0.3",
  info: { title: "Pet shop", version: "1" },
  paths: {
    "/pets": {
      get: { operationId: "list", summary: "List pets", responses },
      post: { operationId: "add", summary: "Add a pet", requestBody: body, responses },
    },
    "/pets/{petId}": {
      get: {
        operationId: "show",
        summary: "Find a pet by ID",
        parameters: [
          id,
          { name: "fields", in: "query", schema: { type: "string" } },
          { name: "format", in: "query", schema: { type: "string", enum: ["short", "long"] } },
        ],
        responses,
      },
      delete: { operationId: "remove", summary: "Delete a pet", parameters: [id], responses },
    },
  },
};

/** The action, the description, the operation and CSS of the right element, and the value. */
const FLOW = [
  ["click", "GET /pets/{petId} operation", "show", ".opblock-summary, .opblock-summary *"],
  ["click", "Try it out button", "show", ".try-out__btn"],
  ["fill", "petId field", "show", "[data-param-name=petId] input", "7"],
  ["fill", "fields input", "show", "[data-param-name=fields] input", "name"],
  ["select", "format dropdown", "show", "[data-param-name=format] select", "long"],
  ["click", "Execute button", "show", ".execute"],
  ["read", "response body", "show", ".live-responses-table .response-col_description *:not(h5)"],
  ["click", "Add a pet", "add", ".opblock-summary, .opblock-summary *"],
  ["click", "Try it out button for POST /pets", "add", ".try-out__btn"],
  ["fill", "request body", "add", "textarea", '{"name":"Tibbles"}'],
  ["click", "Execute button for POST /pets", "add", ".execute"],
] as const;

test("expands operations, fills them in and runs them", async ({ page, site, find }) => {
  const calls: string[] = [];
  for (const path of ["/pets", "/pets/7"]) {
    site.routes.set(path, async (request, response) => {
      calls.push(`${request.method} ${request.url} ${await text(request)}`.trim());
      response.writeHead(200, { "Content-Type": "application/json" }).end('{"name":"Rex"}');
    });
  }
  site.folders.push(join(__dirname, "../../node_modules/swagger-ui-dist"));
  const options = JSON.stringify({ spec, dom_id: "#ui", validatorUrl: null });
  await page.goto(
    site.page(`<link rel=stylesheet href=/swagger-ui.css><div id=ui></div>
      <script src=/swagger-ui-bundle.js></script><script>SwaggerUIBundle(${options})</script>`),
  );

  for (const [action, description, operation, css, value = ""] of FLOW) {
    const truth = page.locator(`#operations-default-${operation} :is(${css})`);
    await truth.first().waitFor();
    const found = await find(description, { action }).catch((refusal: Error) => {
      expect.soft(refusal.message, "a refusal").toBe("");
      return truth.first();
    });
    expect(await found.and(truth).count(), `"${description}" is the right element`).toBe(1);
    if (action === "click") await found.click();
    else if (action === "fill") await found.fill(value);
    else if (action === "select") await found.selectOption(value);
    else await expect.soft(found).toContainText("Rex");
  }
  await expect.poll(() => calls).toEqual(["GET /pets/7?fields=name&format=long", 'POST /pets {"name":"Tibbles"}']);
});
