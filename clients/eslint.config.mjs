// typescript-eslint needs the API of TypeScript 6, so package.json installs that as `typescript`. `tsc` is the latest.
import js from "@eslint/js";
import typescript from "typescript-eslint";

const globals = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

export default typescript.config(
  { ignores: ["**/dist", "**/generated", "**/.venv", "**/.django-4.2", "**/test-results"] },
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.strict] },
  {
    files: ["**/src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  // The capture script calls the DOM's methods with `call`, so that a form's controls cannot shadow them.
  { files: ["**/capture/src/dom.ts"], rules: { "@typescript-eslint/unbound-method": "off" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals("URL", "console", "performance", "process") } },
);
