const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "module", globals: globals.browser },
    rules: {
      curly: ["error", "multi-line"],
      eqeqeq: ["error", "smart"],
      "no-shadow": "error",
      "no-var": "error",
      "one-var": ["error", { initialized: "never" }],
      "prefer-const": "error",
    },
  },
];
