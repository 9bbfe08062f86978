/** What `import … from "holm/test"` gives. `types/test.d.ts` describes it. */
export { expect } from "./expect";
export { test } from "./runner";
